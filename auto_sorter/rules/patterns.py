"""The globs and regular expressions in rules, within limits on time and memory."""

import fnmatch
import math
import re

from auto_sorter.rules.file_view import Undecided
from auto_sorter.rules.jsontext import Mistake

MAX_REGEX_CHARACTERS = 4000
MAX_REGEX_REPEATS = 100_000
_TIMEOUTS_BEFORE_GIVING_UP = 3
_BRACKETS = r"\[!?+\]?+[^\]]*+\]"
_DIGIT = "\uf8f0"  # A private-use stand-in for `#`, which fnmatch passes through.


def compile_glob(glob: str) -> re.Pattern[str]:
    marked = re.sub(f"{_BRACKETS}|#", lambda found: _DIGIT if found[0] == "#" else found[0], glob)
    translated = fnmatch.translate(marked)
    return re.compile(re.sub(f"{_DIGIT}+", lambda run: rf"\d{{{len(run[0])},}}?", translated))


def longest_literal(glob: str) -> str:
    """Text that every name matching the glob contains."""
    return max(re.split(f"{_BRACKETS}|[*?#]", glob), key=len)


class Regex:
    def __init__(self, pattern: str, limit_seconds: float) -> None:
        import unicodedata

        import regex

        # The regex package unrolls counted repeats as it compiles.
        counts = re.findall(r"(\))?\{(\d{1,12})", pattern)
        on_groups = math.prod(int(count) or 1 for group, count in counts if group)
        on_others = max((int(count) or 1 for group, count in counts if not group), default=1)
        if len(pattern) > MAX_REGEX_CHARACTERS or on_groups * on_others > MAX_REGEX_REPEATS:
            raise Mistake("this regex is too long or repeats too often; split or simplify it")
        if "\b" in pattern:
            raise Mistake("in JSON, \\b is a backspace; write \\\\b for a word boundary")
        try:
            self._compiled = regex.compile(unicodedata.normalize("NFC", pattern), regex.IGNORECASE)
        except (regex.error, RecursionError, ValueError, OverflowError, KeyError) as error:
            raise Mistake(f"the regex does not compile ({error}); mend or escape it") from None
        self._limit_seconds = limit_seconds
        self._timeouts = 0
        self.groups = tuple(self._compiled.groupindex)
        start = re.match(r"\^?([A-Za-z0-9_ -]*)(?![?*{])", pattern)
        self.literal_start = start[1].lower() if start and "|" not in pattern else ""

    def search(self, text: str) -> dict[str, str] | None:
        """What the named groups matched, if the regex is found."""
        import unicodedata

        if self._timeouts < _TIMEOUTS_BEFORE_GIVING_UP:
            try:
                text = unicodedata.normalize("NFC", text)
                found = self._compiled.search(text, timeout=self._limit_seconds)
            except TimeoutError:
                self._timeouts += 1
            else:
                return found.groupdict("") if found else None
        raise Undecided(f"its regex takes over {self._limit_seconds} s; simplify it")
