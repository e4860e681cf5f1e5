from auto_sorter.sorter.status import *  # noqa: F403
