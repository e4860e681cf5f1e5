from auto_sorter.cli.render.output import *  # noqa: F403
