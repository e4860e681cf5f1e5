"""Auto-Sorter keeps a Downloads folder tidy. `Sorter` is the way in for programs."""

__version__ = "0.2.0"
__all__ = ["Option", "Proposal", "Sorter", "SorterError"]

# Imported on first use, so that `--help` and `status` start quickly.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from auto_sorter.sorter.core import Option, Proposal, Sorter, SorterError


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from auto_sorter.sorter import core

    return getattr(core, name)
