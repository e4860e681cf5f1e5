"""A progress bar that appears only once the work has taken a while."""

import threading

_SHOWN_AFTER_SECONDS = 0.6
_REFRESH_SECONDS = 0.2
_LABEL_COLUMNS = 40


class Bar:
    """It is drawn by a thread of its own, so that it also moves during one long step."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._state: tuple[str, int, int | None] = (label, 0, None)
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._draw, daemon=True)
        self._thread.start()

    def advance(self, done: int, total: int, label: str = "") -> None:
        self._state = (label or self._label, done, total)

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
                label, done, total = self._state
                bar.update(
                    task,
                    description=cut(label, _LABEL_COLUMNS),
                    completed=done,
                    total=total,
                    refresh=True,
                )
