"""Whether `05/03/2024` starts with the day: by a text's language, or by the user's locale."""

import os
import re
import sys

from auto_sorter.senses.facts.page import Page
from auto_sorter.senses.facts.vocabulary import vocabulary

_MONTH_FIRST_REGIONS = frozenset({"US", "PH", "PR", "GU", "VI", "AS", "MP", "FM", "MH"})
_UNDECIDED_REGIONS = frozenset({"CA", "CN", "JP", "KR", "TW"})  # Both, or the year first.
_US_ADDRESS = re.compile(r"[A-Za-z],? (?!DE|FR|IT|ES|FI|SE|MY)[A-Z]{2},? \d{5}(?:-\d{4})?(?!\d)")
_UK_POSTCODE = re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b")


def is_day_first(page: Page) -> bool | None:
    if words_are_day_first({word for line in page.lines for word in line.words}):
        return True
    text = "\n".join(line.text for line in page.lines)
    signs = page.keys("order")
    day_first = len(signs.get("day_first", ())) + bool(_UK_POSTCODE.search(text))
    month_first = len(signs.get("month_first", ())) + bool(_US_ADDRESS.search(text))
    return None if day_first == month_first else day_first > month_first


def words_are_day_first(words: set[str]) -> bool:
    """Whether they are of a language whose speakers all put the day first."""
    return len(words & vocabulary().day_first_words) > len(words & vocabulary().english_words)


def locale_is_day_first() -> bool | None:
    match = re.match(r"[a-z]{2,3}(?:[-_][A-Z][a-z]+)?[-_]([A-Z]{2})", _locale_name())
    if not match or match[1] in _UNDECIDED_REGIONS:
        return None
    return match[1] not in _MONTH_FIRST_REGIONS


def _locale_name() -> str:
    for variable in ("LC_ALL", "LC_TIME", "LANG"):
        if name := os.environ.get(variable):
            return name
    return _system_locale_name()


if sys.platform == "win32":

    def _system_locale_name() -> str:
        import ctypes

        name = ctypes.create_unicode_buffer(85)
        ctypes.WinDLL("kernel32").GetUserDefaultLocaleName(name, len(name))
        return name.value

else:

    def _system_locale_name() -> str:
        """On macOS, a program that starts at login has no `LANG`."""
        import plistlib

        path = os.path.expanduser("~/Library/Preferences/.GlobalPreferences.plist")
        try:
            with open(path, "rb") as file:
                name = str(plistlib.load(file).get("AppleLocale", ""))
        except OSError, ValueError:
            return ""
        region = re.search(r"@rg=([a-z]{2})", name)  # A region that differs from the language's.
        return f"en_{region[1].upper()}" if region else name
