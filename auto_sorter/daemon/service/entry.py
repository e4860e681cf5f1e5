"""What the login entries of all systems have in common."""

import hashlib
import os
from pathlib import Path


def entry_name(home: Path) -> str:
    place = os.fsencode(os.path.normcase(home.resolve()))
    return f"auto-sorter-{hashlib.sha256(place).hexdigest()[:8]}"


def start_command(home: Path, python: str) -> list[str]:
    place = str(home.resolve())
    return [python, "-P", "-m", "auto_sorter", "--home", place, "start", "--foreground"]


def write_entry(path: Path, entry: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(entry)
    path.chmod(0o644)  # launchd ignores an agent that others can write to.
