"""A progress bar that appears only once the work has taken a while."""

import threading

_SHOWN_AFTER_SECONDS = 0.6
_REFRESH_SECONDS = 0.2


class Bar:
    """It is drawn by a thread of its own, so that it also moves during one long step."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._count: tuple[int, int | None] = (0, None)
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._draw, daemon=True)
        self._thread.start()

    def advance(self, done: int, total: int) -> None:
        self._count = (done, total)

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _draw(self) -> None:
        if self._closed.wait(_SHOWN_AFTER_SECONDS):
            return
        from rich import progress
        from rich.console import Console

        with progress.Progress(
            progress.SpinnerColumn(),
            progress.TextColumn(self._label, markup=False),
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
                done, total = self._count
                bar.update(task, completed=done, total=total, refresh=True)
