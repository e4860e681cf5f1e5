"""`auto-sorter completion`."""

import click
from click.shell_completion import shell_complete

from auto_sorter.cli.options import command


@command(
    "completion bash >> ~/.bashrc", "completion fish > ~/.config/fish/completions/auto-sorter.fish"
)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that lets a shell complete commands."""
    group = click.get_current_context().find_root().command
    shell_complete(group, {}, "auto-sorter", "_AUTO_SORTER_COMPLETE", f"{shell}_source")
