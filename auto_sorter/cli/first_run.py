from auto_sorter.sorter import setup
from auto_sorter.storage.home import Home


def set_up(home: Home, given: setup.RawSettings, may_ask: bool) -> None:
    setup.set_up(home.path, given, print)
