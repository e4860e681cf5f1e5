from auto_sorter.cli.prompt.keyboard import *  # noqa: F403
