"""Series of dated folders, such as Pay/2026 and Pay/2027, or Photos/2026/2026-12."""

import os
import re

_YEAR = r"(?:19|20)\d\d"
_MONTH = r"(?:0[1-9]|1[0-2])"
_SEP = re.escape(os.sep)
# A year that begins or ends a part of the path, and a month that ends one.
_PERIOD = rf"(?:(?<={_SEP})|(?<=[^\W\d][ _-])){_YEAR}(?:((?:[-_.]|{_SEP})?){_MONTH})?(?={_SEP}|$)"


def for_date(folder: str, root: str, date: str) -> str | None:
    """The member of the folder's series for an ISO date; None if there is no such series."""
    start = len(root) if folder.startswith(os.path.join(root, "")) else 0
    found = list(re.finditer(_PERIOD, folder[start:]))
    if not found or (len(date) < 7 and any(period[1] is not None for period in found)):
        return None

    def redate(period: re.Match[str]) -> str:
        return date[:4] if period[1] is None else date[:4] + period[1] + date[5:7]

    return folder[:start] + re.sub(_PERIOD, redate, folder[start:])
