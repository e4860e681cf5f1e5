"""Where on a line the name of a firm starts and ends."""

import re

from auto_sorter.senses.facts.page import Line, Page
from auto_sorter.senses.facts.vocabulary import Term, plain, tokens, vocabulary
from auto_sorter.senses.facts.written_dates import written_dates, written_month

_MOST_WORDS = 9
DIVIDER = re.compile(
    r" [-–—/] |[|•●·▪:;*©]|, (?!(?:inc|llc|ltd|s\.?[al]|n\.a|lda)\b)", re.IGNORECASE
)
_JOINING_WORDS = frozenset(
    {"&", "and", "of", "und", "für", "de", "du", "des", "la", "et", "y", "van"}
)
_REGISTER_NUMBER = re.compile(r"\s*\([^()]*\d{4}[^()]*\)?\s*$")


def name_with_legal_form(page: Page, line: Line, term: Term) -> str | None:
    form = line.quote(term)
    if re.search(r"[\d_$\\]", form):  # Letters in a formula.
        return None
    if not form.isascii() and not form.startswith("&"):
        return _unspaced_name(line, term)
    letters = "".join(filter(str.isalpha, form))
    if len(letters) <= 2 and line.text[term.start - 1 : term.start] != " ":
        return None
    # Short forms are also words and codes, as "sa" and "SE" are.
    if (
        len(letters) <= 2
        and (form.islower() or form.istitle() or line.has_amount)
        and "." not in form
    ):
        return None
    if len(letters) <= 2 and re.match(
        r"\.?(?:[-/]?\w| \d{5}\b(?!-)| [A-Z]{2})", line.text[term.end :]
    ):
        return None
    end = term.end + (line.text[term.end :].startswith(".") and "." in form)
    before = DIVIDER.split(line.text[:end])[-1][: -(end - term.start)]
    words = _last_capitalised(before.split()) if len(line.words) > 6 else before.split()
    if len(words) == len(line.text[: term.start].split()):
        words = _rows_above(page, line, words) + words
    if not any(map(str.isalpha, "".join(words))) or len(words) > _MOST_WORDS:
        return None
    joint = " " if before[-1:] in ("", " ") else ""
    return " ".join(words) + joint + line.text[term.start : end]


def _last_capitalised(words: list[str]) -> list[str]:
    """The name that ends a sentence such as `All services are sold by Acme Cloud`."""
    start = len(words)
    while start and (not words[start - 1].islower() or words[start - 1] in _JOINING_WORDS):
        if start < len(words) and re.fullmatch(
            r"[a-zA-Z][a-z]{3,}\.|\(c\)|\d{4,}", words[start - 1]
        ):
            break
        start -= 1
    kept = words[start:]
    if start and start <= 3 and words[0][0].isupper() and not kept:
        return words  # "Au bon moulin"
    while kept and kept[0] in _JOINING_WORDS:
        kept = kept[1:]
    return kept or (words if len(words) == 1 else [])


def _rows_above(page: Page, line: Line, words: list[str]) -> list[str]:
    """The start of a name that was too long for one line."""
    start: list[str] = []
    for above in page.above(line):
        text = " ".join(start + words)
        telling = [word for word in tokens(plain(re.sub(r"\(.*?\)", "", text))) if len(word) > 1]
        is_complete = any(not vocabulary().means(word, "party", "trade") for word in telling)
        is_open = text.count(")") > text.count("(") or text.startswith("&") or above.text[-1] == "&"
        if (is_complete and not is_open) or above.find("heading") or len(above.words) > 6:
            break
        start = above.text.split() + start
    return start


def _unspaced_name(line: Line, term: Term) -> str | None:
    """In Japanese and Korean, the legal form may also come first."""
    before = re.split(r"[\s:]", line.text[: term.start].rstrip())[-1]
    if before:
        return before + line.quote(term)
    after = re.match(r" ?[^\s:]+", line.text[term.end :])
    return line.quote(term) + after[0] if after else None


def without_heading(line: Line) -> str:
    """`Acme Energy` from `Acme Energy statement`, and from `Acme Energy · 5 High Street`."""
    headings = line.find("heading") + line.find("hint")
    end = min((term.start for term in headings), default=None)
    return first_part(line.text[:end])


def first_part(text: str) -> str:
    return _REGISTER_NUMBER.sub("", DIVIDER.split(text.lstrip("#* "))[0]).strip(" ,-–")


def could_be_name(name: str) -> bool:
    text = plain(name)
    words = tokens(text)
    letters = sum(map(str.isalpha, name))
    if re.search(r"[\\{}$=<>]", name):  # Markup
        return False
    if not 0 < len(name.split()) <= 7 or letters < max(2, 0.6 * len(name)) or "@" in name:
        return False
    if sum(word.islower() for word in name.split()) > 2 or re.search(r"\d{3}|www\.|[!?]$", text):
        return False
    if written_dates(text) or written_month(text):
        return False
    known = vocabulary()
    terms = known.terms(text, words)
    keys = {term.key for term in terms if term.table == "party"}
    if "contact" in keys or ("address" in keys and any(map(str.isdigit, words))):
        return False
    if any(term.key == "person" and term.start == 0 for term in terms):
        return False
    for term in terms:  # Labels and plain words name nobody.
        if term.key not in ("trade", "address") or len(words) == 1:
            text = text[: term.start] + " " * (term.end - term.start) + text[term.end :]
    return any(len(word) > 1 or not word.isascii() for word in tokens(text) if word.isalpha())
