"""What a document is: by its heading, and by the words that documents of each type use."""

import re

from auto_sorter.senses.facts import DOCTYPES, Fact
from auto_sorter.senses.facts.page import Line, Page
from auto_sorter.senses.facts.vocabulary import Term, vocabulary
from auto_sorter.senses.facts.written_dates import written_dates

# The types that a firm or an office sends, and among them those that cover a period.
SENT = frozenset(DOCTYPES) - {"cv", "manual", "minutes", "agenda", "paper", "exam"}
PERIODIC = frozenset({"bank statement", "payslip", "bill"})

_ENOUGH = 4
_HEADING = 4  # A line that says nothing else.
_HEADING_AMONG_WORDS = 2.5
_HINT = 2
_LOW_ON_THE_PAGE = -1.5
_IN_LARGE_LETTERS = 0.5
_MOST_CUES = 5
_CUE_WEIGHTS = {"letter": 2, "cv": 1.4, "paper": 1.2}  # These have no heading. Other cues count 1.
_TOP_ROWS = 25
_TOP_LINES = 8
_LONGEST_CUE_LINE = 16  # In words. In prose, "change" and "bank" say nothing.
_PROSE_TYPES = frozenset({"contract", "letter", "paper", "certificate", "medical"})
_MONEY_TYPES = frozenset({"invoice", "receipt", "bill", "bank statement", "payslip", "order"})
# A heading that is also a common word needs a cue or an amount, unless it opens the page.
_OPENING_ROWS = 3


def doctype(page: Page) -> Fact | None:
    headings = _headings(page)
    cues = _cues(page)
    has_amounts = any(line.has_amount for line in page.lines)
    scores: dict[str, float] = {}
    for key in DOCTYPES:
        heading, line, _ = headings.get(key, (0, None, None))
        count = min(len(cues.get(key, ())), _MOST_CUES)
        if line is None and key in _MONEY_TYPES and not has_amounts:
            continue
        if line and line.row >= _OPENING_ROWS and not (count or has_amounts or page.is_large(line)):
            heading -= 1
        scores[key] = heading + count * _CUE_WEIGHTS.get(key, 1)
    if (
        "receipt" in scores
        and "receipt" not in headings
        and any(line.has_time for line in page.lines)
    ):
        scores["receipt"] += _HINT  # Tills print the time of day, and often no heading.
    if "bank statement" in headings and "bank statement" in cues and "bill" not in cues:
        scores["bank statement"] += 1  # A statement with a balance, and nothing that is metered.
    is_letter = scores.pop("letter") >= _ENOUGH  # Most other types can come as a letter.
    best = max(scores, key=scores.__getitem__)
    if scores[best] < _ENOUGH:
        return Fact("letter", "its greeting and closing") if is_letter else None
    if best == "invoice":
        best = _kind_of_invoice(headings, cues)
    if best in headings:
        _, line, term = headings[best]
        return Fact(best, f'the heading "{line.quote(term)}"')
    return Fact(best, "its wording")


def is_business(page: Page, key: str) -> bool:
    """Whether a firm or an office sent it, also if its type is not known."""
    if key:
        return key in SENT
    if any(
        line.find("hint", *_MONEY_TYPES) and len(line.words) <= 2
        for line in page.lines[:_TOP_LINES]
    ):
        return any(line.has_amount for line in page.lines)
    is_terse = sum(len(line.words) for line in page.lines) < 8 * len(page.lines)
    if not is_terse or sum(line.has_amount for line in page.lines) < 2:
        return False
    cues = page.keys("cue")
    signs = {phrase for money_type in _MONEY_TYPES for phrase in cues.get(money_type, ())}
    return len(signs | page.keys("party").get("contact", set())) >= 2


def _kind_of_invoice(
    headings: dict[str, tuple[float, Line, Term]], cues: dict[str, set[str]]
) -> str:
    """These share an invoice's wording, so their own heading or cues come first."""
    invoice = headings["invoice"][0] if "invoice" in headings else 0
    for key in ("credit note", "reminder", "quote", "bill", "receipt", "order", "delivery note"):
        heading = headings[key][0] if key in headings else 0
        if heading >= _HEADING_AMONG_WORDS and heading > invoice:
            return key
    return next((key for key in ("bill", "receipt") if len(cues.get(key, ())) >= 3), "invoice")


def _headings(page: Page) -> dict[str, tuple[float, Line, Term]]:
    """For each type, the line that names it best."""
    best: dict[str, tuple[float, Line, Term]] = {}
    for line in page.lines:
        if len(line.words) > 24 or not line.terms:
            continue
        for term in line.find("heading") + line.find("hint"):
            score = _heading_score(page, line, term)
            if score > (best[term.key][0] if term.key in best else 0):
                best[term.key] = score, line, term
    return best


def _heading_score(page: Page, line: Line, term: Term) -> float:
    is_in_label = any(
        other.table in ("date", "party") and other.start <= term.start < term.end < other.end
        for other in line.terms
    )
    if is_in_label or line.text[:2] in ("* ", "- ", "• "):  # As "bill" is in "bill to".
        return 0
    if line.plain[term.end : term.end + 1].isdigit() and term.end - term.start < 4:
        return 0  # The start of a code.
    spans = [(term.start, term.end), *(written[:2] for written in written_dates(line.plain))]
    spans += [
        aside.span() for aside in re.finditer(r"\([^()]*\)", line.plain) if aside.start() > term.end
    ]
    besides = line.words_besides(*spans)
    others = [word for word in besides if not _is_filler(word)]
    if len(besides) > 2 and not others and not any(map(str.isdigit, line.words)):
        others = besides  # "Quote of the day"
    if len(others) > (4 if line.plain.isascii() else 8):
        return 0
    is_distinct = " " in line.quote(term) or len(line.quote(term)) > 11 or not line.plain.isascii()
    if term.table == "hint":
        score = float(_HINT)
    elif not others or (is_distinct and line.row < _OPENING_ROWS) or _is_numbered(line, term):
        score = _HEADING
    else:
        score = _HEADING_AMONG_WORDS
    if (
        term.table == "heading"
        and ":" in line.plain[term.end : term.end + 6]
        and line.row >= _OPENING_ROWS
    ):
        score -= 1.5  # The label of a field, such as "Contract: 77".
    if page.is_large(line):
        return score + _IN_LARGE_LETTERS
    return score + (_LOW_ON_THE_PAGE if line.row > _TOP_ROWS else 0)


def _is_numbered(line: Line, term: Term) -> bool:
    """As in `Invoice for repairs no. 7`."""
    numbers = line.find("number", "word")
    return term.start == 0 and any(
        re.match(r"\W{0,3}\w{0,4}\d", line.plain[n.end :]) for n in numbers
    )


def _is_filler(word: str) -> bool:
    words = vocabulary()
    return (
        (len(word) <= 2 and word.isascii())
        or word.isdigit()
        or word in words.months
        or words.means(word, "party", "plain")
        or words.means(word, "number", "word")
    )


def _is_section_heading(page: Page, line: Line) -> bool:
    return len(line.words) <= 3 and not (line.text.endswith(":") and page.after(line))


def _cues(page: Page) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for line in page.lines:
        is_prose = len(line.words) > _LONGEST_CUE_LINE and not line.has_amount
        for term in line.terms:
            if term.table == "cue" and (term.key != "cv" or _is_section_heading(page, line)):
                phrase = line.plain[term.start : term.end]
                if not is_prose or " " in phrase or term.key in _PROSE_TYPES:
                    found.setdefault(term.key, set()).add(phrase)
    return found
