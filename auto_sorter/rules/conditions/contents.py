"""Conditions on what is inside a file. Absence counts only in what was read."""

import functools
import re
from typing import TYPE_CHECKING

from auto_sorter.rules.conditions.base import Test, listed_words, search_and_capture
from auto_sorter.rules.file_view import FileView, Reads, Textless, Undecided
from auto_sorter.rules.jsontext import unknown
from auto_sorter.rules.patterns import Regex
from auto_sorter.senses.facts import DOCTYPES
from auto_sorter.senses.names import has_phrase, searchable

if TYPE_CHECKING:
    from auto_sorter.senses.content import Content

REGEX_SECONDS = 1.0
_KINDS_WITH_FACTS = ("document", "spreadsheet", "presentation", "ebook", "mail", "picture")
_DOCTYPE_SYNONYMS = {"statement": "bank statement", "resume": "cv", "pay slip": "payslip"}

# One file meets many rules in a row.
_searchable_text = functools.lru_cache(maxsize=2)(searchable)


def content(pattern: str) -> Test:
    phrases = _phrases(pattern)

    def holds(file: FileView) -> bool:
        return _has_any(file.whole_content.text, phrases) or _false_if_all_was_read(file)

    return Test(holds, Reads.WHOLE)


def content_regex(pattern: str) -> Test:
    regex = Regex(pattern, REGEX_SECONDS)

    def holds(file: FileView) -> bool:
        whole = file.whole_content
        if whole.text.strip() or whole.is_whole:
            return search_and_capture(regex, whole.text, file) or _false_if_all_was_read(file)
        raise _unread(file, whole)

    return Test(holds, Reads.WHOLE, groups=regex.groups)


def metadata(key: str, pattern: str) -> Test:
    phrases = _phrases(pattern)

    def value(file: FileView) -> str:
        return file.content.metadata.get(key, "")

    def holds(file: FileView) -> bool:
        if file.content.problem or (not file.content.metadata and _is_unread(file, file.content)):
            raise _unread(file, file.content)
        return _has_any(value(file), phrases)

    return Test(holds, Reads.OPENING, found=value)


def listed_doctypes(pattern: str) -> set[str]:
    return {_doctype_key(word) for word in listed_words(pattern)}


def doctype(pattern: str) -> Test:
    wanted = listed_doctypes(pattern)
    return Test(
        lambda file: _fact(file, "doctype") in wanted,
        Reads.OPENING,
        found=lambda file: _fact(file, "doctype"),
    )


def issuer(pattern: str) -> Test:
    """By whole words, since `ING` and `EE` are in many a name."""
    from auto_sorter.senses.facts.issuer import key_of  # It loads the words of every language.

    names = _phrases(pattern)
    letter = r"[^\W\u0e00-\u0eff\u2e80-\ud7af]"  # Some scripts put no spaces between words.
    in_words = re.compile(f"(?<!{letter})(?:{'|'.join(map(re.escape, names))})(?!{letter})")

    def is_named(value: str) -> bool:
        if in_words.search(searchable(value)):
            return True
        return (key := key_of(value)) != "" and key in map(key_of, names)

    def holds(file: FileView) -> bool:
        if value := _fact(file, "issuer"):
            # The issuer is spelt as in the user's folders, which may be shorter than in print.
            printed = file.content.facts.issuer
            return is_named(value) or bool(printed and is_named(printed.value))
        if in_words.search(_searchable_text(file.content.text)):
            raise Undecided("that is in the text, but it is unclear who sent the document")
        return False

    return Test(holds, Reads.OPENING, found=lambda file: _fact(file, "issuer"))


def number(pattern: str) -> Test:
    phrases = _phrases(pattern)

    def holds(file: FileView) -> bool:
        if value := _fact(file, "number"):
            return _has_any(value, phrases)
        if _has_any(file.content.text, phrases):
            raise Undecided("that is in the text, but the document's number is unclear")
        return False

    return Test(holds, Reads.OPENING, found=lambda file: _fact(file, "number"))


def _doctype_key(word: str) -> str:
    spaced = word.replace("_", " ").replace("-", " ")
    for spelling in (spaced, spaced.removesuffix("s")):
        if (key := _DOCTYPE_SYNONYMS.get(spelling, spelling)) in DOCTYPES:
            return key
    raise unknown("doctype", word, DOCTYPES)


def _fact(file: FileView, key: str) -> str:
    """Empty if the file was read and has no such fact."""
    # Asking for the whole content lets OCR, where it is on, read a scan.
    is_unread = _is_unread(file, file.content) and _is_unread(file, file.whole_content)
    if fact := getattr(file.facts, key):
        return str(fact.value)
    if is_unread:
        raise _unread(file, file.whole_content)
    return ""


def _phrases(pattern: str) -> list[str]:
    return [searchable(phrase) for phrase in listed_words(pattern)]


def _has_any(text: str, phrases: list[str]) -> bool:
    plain = _searchable_text(text)
    return any(has_phrase(plain, phrase) for phrase in phrases)


def _is_unread(file: FileView, read: Content) -> bool:
    return file.kind in _KINDS_WITH_FACTS and not read.is_whole and not read.text.strip()


def _false_if_all_was_read(file: FileView) -> bool:
    if not file.whole_content.is_whole:
        raise _unread(file, file.whole_content)
    return False


def _unread(file: FileView, read: Content) -> Undecided:
    is_textless = file.item.is_folder or file.kind in ("picture", "archive")
    return (Textless if is_textless and not read.problem else Undecided)(_why_unread(file, read))


def _why_unread(file: FileView, read: Content) -> str:
    if read.problem:
        return read.problem
    if read.is_private:
        return "it seems to hold secrets, so it is not read"
    if file.item.is_folder:
        return "the files in a folder are not read"
    if read.text.strip():
        return "only part of its text could be read"
    if file.extension == "pdf" or file.kind == "picture":
        return "no text in it; for scans, run `auto-sorter senses ocr on`"
    return f"no text could be read from this {file.extension or 'kind of'} file"
