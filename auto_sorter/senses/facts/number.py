"""A document's own number, as opposed to a customer's or an account's."""

import re

from auto_sorter.senses.facts import Fact
from auto_sorter.senses.facts.doctype import SENT
from auto_sorter.senses.facts.page import Line, Page
from auto_sorter.senses.facts.vocabulary import Term
from auto_sorter.senses.facts.written_dates import written_dates, written_month

_NUMBER = re.compile(r"[\s.:#°*]*((?:[A-Z]{1,3} (?=\d))?[A-Za-z0-9][A-Za-z0-9/_.-]{0,39})")
_BOOKING_CODE = re.compile(r"[A-Z]{6}")


def number(page: Page, doctype: str) -> Fact | None:
    if doctype not in SENT:
        return None
    for table, key in (("number", doctype), ("number", "own"), ("heading", doctype)):
        for line in page.lines:
            for term in line.find(table, key):
                find = _after_label if table == "number" else _after_heading
                if value := find(page, line, term):
                    return Fact(value, f'after "{line.quote(term)}"')
    return None


def _after_label(page: Page, line: Line, term: Term) -> str | None:
    if any(map(str.isalnum, line.text[term.end :])):
        return _number_at(line, term.end, term.key)
    for holder in (page.after(line), next(page.below(line), None)):
        if holder and len(holder.text.split()) <= 3 and (value := _number_at(holder, 0, term.key)):
            return value
    return None


def _after_heading(page: Page, line: Line, term: Term) -> str | None:
    """As in `Invoice 2041` and `Credit note no. 7`."""
    for word in line.find("number", "word"):
        if word.start >= term.end and (term.start == 0 or word.start <= term.end + 2):
            return _after_label(page, line, term._replace(end=word.end))
    value = _number_at(line, term.end, term.key)
    is_year = value and term.key != "invoice" and re.fullmatch(r"(19|20)\d\d([/-]\d+)?", value)
    return value if term.start < 12 and not (is_year or written_month(line.plain)) else None


def _number_at(line: Line, start: int, key: str) -> str | None:
    match = _NUMBER.match(line.text, start)
    if not match:
        return None
    value = match[1].rstrip("./_-")
    dates = [written for written in written_dates(line.plain) if not written.is_terse]
    if any(d.start == match.start(1) and d.end >= d.start + len(value) for d in dates):
        return None
    if re.match(r"\d+[.,]\d\d(?![\d.])", line.text[match.start(1) :]):  # An amount.
        return None
    is_code = key in ("ticket", "booking") and _BOOKING_CODE.fullmatch(value)
    return value if is_code or any(map(str.isdigit, value)) else None
