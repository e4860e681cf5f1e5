"""A file name as a person types it."""

from auto_sorter.errors import SorterError
from auto_sorter.files.item import Item
from auto_sorter.files.paths import MAX_NAME_BYTES
from auto_sorter.senses.kinds import kind_of
from auto_sorter.senses.names import fold, split_name


def checked_name(typed: str, item: Item) -> str:
    """The file keeps its ending, unless the name has that of a known type."""
    if not typed.strip(". ") or any(mark in typed for mark in "/\\\0"):
        raise SorterError(f"{typed!r} is no name for a file. Give one without a slash.")
    ending = "" if item.is_folder else split_name(item.name)[1]
    has_ending = fold(typed).endswith(fold(ending)) or kind_of(fold(split_name(typed)[1][1:]))
    name = typed if has_ending else typed.strip() + ending
    if len(name.encode(errors="surrogatepass")) > MAX_NAME_BYTES:
        raise SorterError(f"That name is over {MAX_NAME_BYTES} bytes long. Give a shorter one.")
    if name != item.name and item.keeps_name:
        raise SorterError(
            f"{item.name} and its companions refer to each other by name. Keep the name."
        )
    return name
