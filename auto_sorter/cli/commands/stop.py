"""`auto-sorter stop`."""

from auto_sorter.cli.context import control, report
from auto_sorter.cli.options import command
from auto_sorter.cli.render import output


@command("stop")
def stop() -> None:
    """Stop the daemon, after the move in hand."""
    daemon = control()
    was_running = daemon.daemon.is_taken()
    if was_running:
        with output.progress("Finishing the move in hand"):
            daemon.stop()
    report({"running": False}, "Stopped." if was_running else "The daemon is not running.")
