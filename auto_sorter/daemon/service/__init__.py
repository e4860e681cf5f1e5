"""Starting the daemon at login. Each home has an entry of its own."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from auto_sorter.daemon.service import linux, macos, windows
from auto_sorter.errors import SorterError


class _System(Protocol):
    def install(self, home: Path) -> str:
        """Make the entry, and describe it."""

    def uninstall(self, home: Path) -> None: ...
    def is_installed(self, home: Path) -> bool: ...


def _system() -> _System:
    others: dict[str, _System] = {"darwin": macos, "win32": windows}
    return others.get(sys.platform, linux)


def install(home: str | Path) -> str:
    """Have the daemon started from the next login on. Gives a sentence for the user."""
    with _explained("set up"):
        return f"Auto-Sorter will start at login, through {_system().install(Path(home))}."


def uninstall(home: str | Path) -> str:
    """Remove what `install` made. A running daemon is left running."""
    if not installed(home):
        return "Auto-Sorter was not set to start at login."
    with _explained("remove"):
        _system().uninstall(Path(home))
    return "Auto-Sorter will no longer start at login."


def installed(home: str | Path) -> bool:
    return _system().is_installed(Path(home))


@contextlib.contextmanager
def _explained(verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SorterError(f"Cannot {verb} the start at login: {error}; check access.") from error
    except ValueError as error:
        raise SorterError(
            "A login entry cannot hold a character in the path of the home or of Python;"
            " choose a plainer path."
        ) from error
