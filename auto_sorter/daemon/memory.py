"""Keeping the daemon small while it has nothing to do."""

import functools
import gc
import sys

from auto_sorter.files import system

_Cached = type(functools.cache(print))


def prepare() -> None:
    """Call it before anything large is loaded. It may start the process again."""
    system.native.use_releasable_memory()
    # OpenSSL takes 5 MB. Python has its own hashes, and the daemon never uses the network.
    for name in ("_hashlib", "_ssl"):
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]


def release() -> None:
    """Empty every cache, since what a burst leaves in them pins many pages, and hand those back."""
    for found in gc.get_objects():
        if type(found) is _Cached:
            found.cache_clear()
    sys._clear_internal_caches()
    gc.collect()  # It also empties Python's lists of spare objects.
    system.native.release_memory()
