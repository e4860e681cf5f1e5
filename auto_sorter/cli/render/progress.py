"""A progress bar that appears only once the work has taken a while."""

import threading
from typing import NamedTuple

_SHOWN_AFTER_SECONDS = 0.6
_REFRESH_SECONDS = 0.2
_LABEL_COLUMNS = 40


class _State(NamedTuple):
    label: str
    done: int
    total: int | None


class Bar:
    """It is drawn by a thread of its own, so that it also moves during one long step."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._whole = _State(label, 0, None)
        self._piece: _State | None = None
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._draw, daemon=True)
        self._thread.start()

    def advance(self, done: int, total: int) -> None:
        self._whole, self._piece = _State(self._label, done, total), None

    def advance_piece(self, label: str, done: int, total: int) -> None:
        """A long piece of the work, such as one large copy, takes the bar until it is done."""
        self._piece = _State(label, done, total) if done < total else None

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _draw(self) -> None:
        if self._closed.wait(_SHOWN_AFTER_SECONDS):
            return
        from rich import progress
        from rich.console import Console

        from auto_sorter.cli.render.cells import cut

        with progress.Progress(
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        ) as bar:
            task = bar.add_task("", total=None)
            while not self._closed.wait(_REFRESH_SECONDS):
                label, done, total = self._piece or self._whole
                if total:  # A full bar would stand still, although the work goes on.
                    done = min(done, total - 1)
                bar.update(
                    task,
                    description=cut(label, _LABEL_COLUMNS),
                    completed=done,
                    total=total,
                    refresh=True,
                )
