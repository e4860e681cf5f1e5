from auto_sorter.senses.optional.meaning import *  # noqa: F403
