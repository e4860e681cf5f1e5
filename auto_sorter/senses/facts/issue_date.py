"""Which of the dates printed in a document is the day that it is from."""

import re
from collections import Counter
from collections.abc import Container
from datetime import date, timedelta
from typing import NamedTuple

from auto_sorter.senses.facts import END_OF_PERIOD, IN_TEXT, MONTH_IN_TEXT, Fact
from auto_sorter.senses.facts.day_order import is_day_first
from auto_sorter.senses.facts.doctype import PERIODIC
from auto_sorter.senses.facts.page import Line, Page
from auto_sorter.senses.facts.vocabulary import Term, tokens, vocabulary
from auto_sorter.senses.facts.written_dates import WrittenDate, written_dates, written_month

# A candidate's score is the sum of these. One below zero is not believed.
_LABEL_SCORES = {"issue": 7, "plain": 4, "weak": 0, "period": -9, "other": -9}
_BESIDE_THE_HEADING = 6  # "Invoice 7 of 5 May 2025"
_AT_THE_TOP = 2
_ALONE = 2  # Little else is on its line.
_IN_A_SENTENCE = -2.5
_AMONG_A_FEW_WORDS = 1  # On a business paper, as in "Signed in Leeds on 5 May 2025".
_IN_A_TRANSACTION = -3
_WITH_A_TIME = 1
_TERSE = -1.5
_SAME_AS_METADATA = 0.3
_REPEATED = 0.2
_IN_THE_FUTURE = -3
_PER_ROW = -0.03
_PER_EARLIER_DATE = -0.4
_UNLABELLED = -1.2  # Business papers rarely lack a date, so they are spared this.

_TOP_ROWS = 8
_MOST_WORDS_AFTER_LABEL = 3
_FARTHEST_AHEAD = timedelta(days=366)
_CLOCK_SLACK = timedelta(days=2)
_ADDRESS_BEFORE = re.compile(r"(?:https?://|www\.|\]\()[^\s)]*$")


class _Candidate(NamedTuple):
    line: Line
    written: WrittenDate
    label: str = ""  # A key of the table `date`.
    where: str = IN_TEXT
    ends_period: bool = False


def issue_date(
    page: Page, doctype: str, is_sent: bool, made: date | None, today: date
) -> list[Fact]:
    """No date, one, or its two readings. `made` is the date in the file's metadata."""
    found = {line: dates for line in page.lines if (dates := _dates_in(line, today))}
    candidates = [
        _labelled(page, line, dates, number, is_sent)
        for line, dates in found.items()
        for number in range(len(dates))
    ]
    counts = Counter(candidate.written.readings for candidate in candidates)
    scores = []
    for rank, candidate in enumerate(candidates):
        readings = candidate.written.readings
        score = _score(page, candidate, doctype, is_sent) + _PER_EARLIER_DATE * min(rank, 3)
        score += _REPEATED * min(counts[readings] - 1, 2)
        score += _SAME_AS_METADATA if made in readings else 0
        score += _IN_THE_FUTURE if min(readings) > today + _CLOCK_SLACK else 0
        scores.append(score)
    best = candidates[scores.index(max(scores))] if scores and max(scores) >= 0 else None
    if doctype in PERIODIC and (best is None or (not best.label and max(scores) < _ALONE)):
        ends = (c._replace(where=END_OF_PERIOD) for c in candidates if c.ends_period)
        best = next(ends, best)
    if best is None:
        month = _month(page, doctype, found, today)
        is_made_then = month and made and made.replace(day=1) == month and doctype not in PERIODIC
        return [Fact(month.isoformat(), MONTH_IN_TEXT)] if month and not is_made_then else []
    all_written = [candidate.written for candidate in candidates]
    days = _readings(page, best.written, all_written, made, today)
    return [Fact(day.isoformat(), best.where) for day in days]


def _dates_in(line: Line, today: date) -> list[WrittenDate]:
    return [
        written
        for written in written_dates(line.plain)
        if min(written.readings) <= today + _FARTHEST_AHEAD
        and not _ADDRESS_BEFORE.search(line.plain, 0, written.start)
    ]


def _labelled(
    page: Page, line: Line, dates: list[WrittenDate], number: int, is_sent: bool
) -> _Candidate:
    written = dates[number]
    start = dates[number - 1].end if number else 0
    if _closes_range(line.plain[start : written.start], follows_date=number > 0):
        label = "period" if is_sent or line.row > 2 else ""
        return _Candidate(line, written, label, ends_period=True)
    if number + 1 < len(dates) and (is_sent or line.row > 2):
        between = line.plain[written.end : dates[number + 1].start]
        if _closes_range(between, follows_date=True):
            return _Candidate(line, written, "period")
    holder, term = line, _label_in(line, start, written.start)
    if term is None and len(line.words_besides(*(d[:2] for d in dates))) <= 2:
        holder, term = _label_nearby(page, line, len(dates), number)
    if term is None:
        return _Candidate(line, written)
    where = f'after "{holder.quote(term)}"' if term.key in ("issue", "plain") else IN_TEXT
    return _Candidate(line, written, term.key, where, ends_period=term.key == "period")


def _closes_range(before: str, *, follows_date: bool) -> bool:
    """Whether the text before a date makes it the end of a span, as in `1 Nov to 30 Nov 2026`."""
    match = re.search(r"(?:[-~〜]|\b[a-z]{1,7}|t/m|bis zum|[至到]|から) ?$", before)
    if not match:
        return False
    joint, opening = match[0].strip(), tokens(before[: match.start()])
    if joint.isalpha() and not vocabulary().means(joint, "date", "until"):
        return False
    if not opening or opening == ["日"]:
        return follows_date
    is_day = opening[-1].isdigit() and len(opening[-1]) <= 2 and opening[-2:-1] != ["#"]
    return is_day or opening[-1] in vocabulary().months


def _label_in(line: Line, start: int, end: int) -> Term | None:
    """The label that ends shortly before `end`. In "date of delivery" the narrower word counts."""
    terms = [t for t in line.find("date", *_LABEL_SCORES) if start <= t.start and t.end <= end]
    near = {}
    for term in terms:
        gap = [word for word in tokens(line.plain[term.end : end]) if not word.isdigit()]
        if len(gap) <= (1 if term.key == "plain" else _MOST_WORDS_AFTER_LABEL):
            near[term] = term.key != "plain", term.end
    return max(near, key=near.__getitem__, default=None)


def _label_nearby(page: Page, line: Line, count: int, number: int) -> tuple[Line, Term | None]:
    """The label in the cell to the left or above, for the `number`th of `count` dates."""
    left = page.before(line)
    for holder in (left, next(page.above(line), None)):
        if holder is None or written_dates(holder.plain) or len(holder.words) > 12:
            continue
        terms = holder.find("date", *_LABEL_SCORES)
        if holder is not left and count > 1:
            terms = [term for term in terms if term.key != "plain"] or terms
            if len(terms) == count:
                return holder, terms[number]
        elif len(holder.words) <= 6 and (term := _label_in(holder, 0, len(holder.plain))):
            if holder is not left and term.key == "plain" and _is_transaction(page, line):
                continue  # The heading of a column of transactions.
            return holder, term
    return line, None


def _score(page: Page, candidate: _Candidate, doctype: str, is_sent: bool) -> float:
    line, written = candidate.line, candidate.written
    score = _PER_ROW * min(line.row, 25 if is_sent else 60) + (_TERSE if written.is_terse else 0)
    if any(other.has_time for other in page.row(line.row)):
        score += _WITH_A_TIME
    if candidate.label:
        score += _LABEL_SCORES[candidate.label]
        if candidate.label != "weak":
            return score
    elif is_sent:
        headings = [term.key for term in line.find("heading") if term.end <= written.start]
        if headings and len(line.words_besides(written[:2])) <= 6:
            return score + (_BESIDE_THE_HEADING if _is_own(headings[-1], doctype) else 0)
    words = len(line.words_besides(written[:2]))
    is_at_top = line.row < _TOP_ROWS
    score += _AT_THE_TOP if is_at_top else 0
    score += 0 if is_sent else _UNLABELLED
    if is_sent and doctype != "receipt" and _is_transaction(page, line):
        return score + _IN_A_TRANSACTION
    if words <= 3:
        return score + _ALONE
    is_heading = line.row < 3 and not line.text.endswith((".", ","))
    if words > (18 if is_heading else 10):
        return score + _IN_A_SENTENCE
    return score + (_AMONG_A_FEW_WORDS if is_sent and words <= 5 else 0)


def _is_own(heading: str, doctype: str) -> bool:
    return heading == doctype or (heading == "invoice" and doctype in ("bill", "receipt"))


def _is_transaction(page: Page, line: Line) -> bool:
    return any(other.has_amount for other in page.row(line.row)[page.row(line.row).index(line) :])


def _readings(
    page: Page, chosen: WrittenDate, others: list[WrittenDate], made: date | None, today: date
) -> tuple[date, ...]:
    """Tell day from month by the document's other dates, then by its language."""
    if len(chosen.readings) == 1:
        return chosen.readings
    day_first, month_first = chosen.readings
    certain = [other for other in others if len(other.readings) == 1]
    orders = {o.is_month_first for o in certain if o.gap == chosen.gap and o.readings[0].day > 12}
    if len(orders) == 1:
        return (month_first if orders.pop() else day_first,)
    if chosen.gap == ".":  # Nobody who writes the month first puts dots between the numbers.
        return (day_first,)
    spelled_out = {other.readings[0] for other in certain}
    for days in (
        [day for day in chosen.readings if day in spelled_out],
        [day for day in chosen.readings if made and abs(day - made) <= _CLOCK_SLACK],
    ):
        if len(days) == 1:
            return (days[0],)
    order = is_day_first(page)
    if order is not None:
        return (day_first if order else month_first,)
    return tuple(day for day in chosen.readings if day <= today + _CLOCK_SLACK) or chosen.readings


def _month(page: Page, doctype: str, dated: Container[Line], today: date) -> date | None:
    """The month that a payslip or a statement is for, or that stands on a title page."""
    for line in page.lines:
        if line in dated or (line.row >= _TOP_ROWS and doctype not in PERIODIC):
            continue
        month = written_month(line.plain)
        if month is None or month.readings[0] > today or line.find("date", "other"):
            continue
        if doctype in PERIODIC:
            labels = line.find("heading") + line.find("hint") + line.find("date", "period")
            if left := page.before(line):
                labels += left.find("date", "period")
            if labels or line.row < _TOP_ROWS:
                return month.readings[0]
        elif (
            line.plain[month.end :].lstrip()[:1] != "-" and len(line.words_besides(month[:2])) <= 3
        ):
            return month.readings[0]
    return None
