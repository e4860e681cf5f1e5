"""The condition on a file's size."""

from auto_sorter.rules import quantities
from auto_sorter.rules.conditions.base import Test
from auto_sorter.rules.file_view import FileView


def size_limits(pattern: str) -> list[quantities.Limit]:
    if pattern.strip().lower() in ("0", "empty"):
        pattern = "= 0 B"
    return quantities.limits(pattern, quantities.BYTES, '"> 5 MB"')


def size(pattern: str) -> Test:
    limits = size_limits(pattern)

    def holds(file: FileView) -> bool:
        return not file.item.is_folder and quantities.fits(file.item.stamp.size, limits)

    return Test(holds, found=lambda file: f"{file.item.stamp.size:,} bytes")
