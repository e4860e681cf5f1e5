"""The words of each language, as listed in `words/`, and where they stand in a text."""

import functools
import re
import tomllib
import unicodedata
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

# Each character of a script without spaces is a token, so that phrases are found in it too.
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"[^\W\d_{_UNSPACED}]+|[{_UNSPACED}#&£€₹]|\d+")
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")

Meaning = tuple[str, str]  # The table and the key under which a phrase is listed.


class Term(NamedTuple):
    table: str
    key: str
    start: int
    end: int


class _PlainCharacters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letter = chr(code)
        if code < 0x2000:  # Taking Korean and Japanese characters apart would change them.
            letter = unicodedata.normalize("NFD", letter.lower())[0]
        elif code > 0xFF00:
            letter = unicodedata.normalize("NFKC", letter).lower()[0]
        self[code] = letter
        return letter


_PLAIN = _PlainCharacters({ord("º"): "°"} | dict.fromkeys(map(ord, "‐‑‒–—−"), "-"))


def plain(text: str) -> str:
    """In lower case and without accents. Each character keeps its position."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda run: run[0].translate(_PLAIN), text)
        return text.encode("utf-8", "surrogatepass").lower().decode("utf-8", "surrogatepass")
    return text.lower()


def tokens(plain_text: str) -> list[str]:
    return _TOKEN.findall(plain_text)


class Vocabulary:
    def __init__(self) -> None:
        self.months: dict[str, int] = {}
        self.short_months: dict[str, int] = {}  # Also words, such as "out": only in a whole date.
        self._meanings: dict[str, list[Meaning]] = {}  # By a phrase's tokens, joined with spaces.
        self._starts: set[str] = set()  # The first token of each phrase, the first two, and so on.
        self._compounds: dict[str, Meaning] = {}  # By their last part.
        by_language = {
            path.stem: self._add(tomllib.loads(plain(path.read_text("utf-8"))))
            for path in sorted(Path(__file__).with_name("words").glob("*.toml"))
        }
        self.month_starts = {name[:3] for name in self.months | self.short_months}
        english, unspaced = by_language.pop("en"), by_language.pop("cjk")
        others = set().union(*by_language.values())
        self.english_words = english - others
        self.day_first_words = others - english - unspaced
        self._compound_endings = tuple(self._compounds)

    def _add(self, language: dict[str, object]) -> set[str]:
        """Gives the words by which the language can be told."""
        telling = set(str(language.pop("common", "")).split())
        for table, entries in language.items():
            if isinstance(entries, list):
                months = self.months if table == "months" else self.short_months
                months |= {n: i for i, names in enumerate(entries, 1) for n in names.split()}
                continue
            assert isinstance(entries, dict)
            for key, phrases in entries.items():
                for phrase in phrases.split(","):
                    words = tokens(phrase)
                    if "*" in phrase:
                        self._compounds[words[0]] = table, key
                    meanings = self._meanings.setdefault(" ".join(words), [])
                    if (table, key) not in meanings:
                        meanings.append((table, key))
                    self._starts.update(accumulate(words, "{} {}".format))
                    if len(words[0]) > 4:
                        telling.add(words[0])
        return telling

    def terms(self, plain_text: str, words: list[str]) -> list[Term]:
        """Each listed phrase in the text, also inside another. `words` are the text's tokens."""
        hits = []
        for first, phrase in enumerate(words):
            last = first
            while phrase in self._starts:
                if phrase in self._meanings:
                    hits.append((first, last, phrase))
                last += 1
                if last == len(words):
                    break
                phrase = f"{phrase} {words[last]}"
        if not hits:
            return []
        ends = [0]
        for word in words[: max(last for _, last, _ in hits) + 1]:
            ends.append(plain_text.find(word, ends[-1]) + len(word))
        return [
            Term(table, key, ends[first + 1] - len(words[first]), ends[last + 1])
            for first, last, phrase in hits
            for table, key in self._meanings[phrase]
        ]

    def compounds(self, plain_text: str, words: list[str]) -> list[Term]:
        """Words that are not listed themselves but end in one that is, as `Teilrechnung` does."""
        found = []
        for word in words:
            if word.endswith(self._compound_endings) and word not in self._meanings:
                ending = max(filter(word.endswith, self._compound_endings), key=len)
                start = plain_text.find(word)
                found.append(Term(*self._compounds[ending], start, start + len(word)))
        return found

    def is_listed(self, word: str) -> bool:
        return word in self._meanings

    def means(self, word: str, table: str, *keys: str) -> bool:
        """Whether the word is listed in the table; with `keys`, under one of them."""
        meanings = self._meanings.get(word, ())
        return any(listed == table and (not keys or key in keys) for listed, key in meanings)


@functools.cache
def vocabulary() -> Vocabulary:
    return Vocabulary()
