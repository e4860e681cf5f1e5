"""Who sent a document: by labels, legal forms, position, and the addresses printed on it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from auto_sorter.senses.facts import Fact
from auto_sorter.senses.facts.firm_names import (
    DIVIDER,
    could_be_name,
    first_part,
    name_with_legal_form,
    without_heading,
)
from auto_sorter.senses.facts.page import Line, Page
from auto_sorter.senses.facts.vocabulary import Term, plain, tokens, vocabulary

# A candidate's score is the sum of these.
_ENOUGH = 2.5
_LABELLED = 7
_LEGAL_FORM = 3.7
_TRADE_WORD = 1.5  # "Bank", "Energy", "Store"
_FIRST_NAMES = (2.6, 1, 0.5)  # At the top of the page.
_IN_LARGE_LETTERS = 1.5
_OWNS_THE_DOMAIN = 3
_IS_THE_AUTHOR = 1.5
_REPEATED = 0.7
_BEFORE_ITS_ADDRESS = 1.5  # On one line, as above the window of an envelope or in a footer.
_ABOVE_CONTACT_DETAILS = 1
_RECIPIENT = -7
_IN_THE_WINDOW = -2.5  # Above a bare address, on a page that labels no recipient.
_IN_A_TABLE = -4
_ONLY_ITS_BANK = -4
_PER_ROW = -0.02

_TOP_ROWS = 8
_DOMAIN = re.compile(
    r"(?:@|www\.|https?://)(?:[a-z0-9-]+\.)*?([a-z0-9-]{3,})"
    r"\.(?:(?:co|com|org|gov|ac|net)\.)?[a-z]{2,7}(?![a-z0-9-]|\.[a-z])"
)
_MAIL_PROVIDERS = frozenset(
    {"gmail", "googlemail", "hotmail", "outlook", "yahoo", "icloud", "gmx", "web", "proton", "live"}
)
_POSTCODE_AND_TOWN = re.compile(r"(?:[A-Z]{1,2}[- ])?\d{4,5} \w")


class _Candidate(NamedTuple):
    name: str
    line: Line
    score: float
    where: str


def issuer(page: Page, doctype: str, is_sent: bool, author: str) -> Fact | None:
    """`author` is the one in the file's metadata."""
    if doctype and not is_sent:
        return None
    # Of a text of no known type, only a letterhead is believed.
    lines = page.lines if is_sent else [line for line in page.lines[:2] if len(line.words) <= 8]
    candidates = [found for line in lines for found in _candidates(page, line, is_sent)]
    if not candidates and not is_sent:
        return None
    text = "\n".join(line.plain for line in page.lines)
    domains = [name for name in _DOMAIN.findall(text) if name not in _MAIL_PROVIDERS]
    domains = list(dict.fromkeys(domains))
    candidates += _spelled_out(page, domains) if is_sent else []
    recipients = {key_of(c.name) for c in candidates if _is_recipient(page, c.line)}
    recipients -= {key_of(c.name) for c in candidates if c.score >= _LABELLED}
    squeezed = [" ".join(line.words) for line in page.lines]

    top_rows = sorted({c.line.row for c in candidates if c.line.row < _TOP_ROWS})
    for_being_first = dict(zip(top_rows, _FIRST_NAMES, strict=False))

    def total(candidate: _Candidate) -> float:
        key = key_of(candidate.name)
        phrase = " ".join(tokens(plain(candidate.name)))
        score = candidate.score + _by_position(page, candidate)
        score += for_being_first.get(candidate.line.row, 0)
        score += _REPEATED * min(sum(phrase in line for line in squeezed) - 1, 2)
        score += _OWNS_THE_DOMAIN if any(_owns(candidate.name, name) for name in domains) else 0
        score += _IS_THE_AUTHOR if author and key == key_of(author) else 0
        score += _RECIPIENT if key in recipients else 0
        if not (recipients or doctype in ("receipt", "")) and _is_in_window(page, candidate):
            score += _IN_THE_WINDOW
        if doctype != "bank statement" and _is_bank_detail(page, candidate.line):
            score += _ONLY_ITS_BANK
        return score

    candidates = _without_mere_starts(candidates)
    scores = list(map(total, candidates))
    if not scores or max(scores) < _ENOUGH:
        return None
    best = candidates[scores.index(max(scores))]
    return Fact(best.name, best.where)


def core_words(name: str) -> list[str]:
    """A name's words without its legal form."""
    text = plain(name)
    terms = vocabulary().terms(text, tokens(text))
    ends = [term.start for term in terms if term.key == "legal_form" and term.start]
    return tokens(text[: min(ends, default=None)])


def key_of(name: str) -> str:
    """The same for `ACME Energy Ltd.` and `AcmeEnergy`."""
    return "".join(core_words(name))


def _owns(name: str, domain: str) -> bool:
    """Whether a domain, given without its ending, is made from the name's first words."""
    words, domain = core_words(name), domain.replace("-", "")
    starts = ["".join(words[:count]) for count in range(1, len(words) + 1)]
    return bool(starts) and (domain in starts or (len(starts[-1]) > 3 and starts[-1] in domain))


def _without_mere_starts(candidates: list[_Candidate]) -> list[_Candidate]:
    """`Acme` in the letterhead gives way to `Acme Energy Ltd` below it."""
    full_names = [plain(found.name) for found in candidates if found.score >= _LEGAL_FORM]
    return [
        found
        for found in candidates
        if found.score >= _LEGAL_FORM
        or not any(name.startswith(plain(found.name) + " ") for name in full_names)
    ]


def _candidates(page: Page, line: Line, is_sent: bool) -> Iterator[_Candidate]:
    label = _issuer_label(line) if is_sent else None
    if label and (value := _value(page, line, label)):
        yield _Candidate(*value, _LABELLED, f'after "{line.quote(label)}"')
    for term in line.find("party", "legal_form"):
        if name := name_with_legal_form(page, line, term):
            yield _Candidate(name, line, _LEGAL_FORM, "a firm's name in it")
            return
    signs_off = line.text.isupper() and any(o.find("party", "contact") for o in page.below(line, 1))
    is_prominent = line.row < _TOP_ROWS or page.is_large(line) or signs_off
    if is_sent and (is_prominent or line.find("party", "trade")):
        name = without_heading(line)
        if name.endswith("&") and (rest := next(page.below(line), None)):
            name += f" {first_part(rest.text)}"
        if could_be_name(name):
            is_trade = any(term.start < len(name) for term in line.find("party", "trade"))
            is_footer = signs_off and line.row > 2 * _TOP_ROWS
            score = _TRADE_WORD if is_trade or is_footer else 0
            yield _Candidate(name, line, score, "its letterhead")


def _issuer_label(line: Line) -> Term | None:
    """Such as `Seller:`, or the `from` in `Your receipt from Acme`."""
    after_headings = {heading.end + 1 for heading in line.find("heading")}
    following = (term for term in line.find("party") if term.start in after_headings)
    return line.label("party", "issuer") or next((t for t in following if t.key == "issuer"), None)


def _value(page: Page, line: Line, label: Term) -> tuple[str, Line] | None:
    """The name after a label, beside it, or among the fields below it."""
    places = [(line, label.end)]
    if not tokens(line.plain[label.end :]):
        places = [(other, 0) for other in (page.after(line), *page.below(line, 6)) if other]
    for holder, start in places:
        if field := holder.label("party", "name"):
            start = field.end
            if not tokens(holder.plain[start:]) and (beside := page.after(holder)):
                holder, start = beside, 0
        elif holder is not line and (":" in holder.text or holder.label("party", "recipient")):
            continue
        elif holder.row == line.row and holder is not line and not line.text.endswith(":"):
            continue  # The heading of the next column.
        name = first_part(holder.text[start:].lstrip(" :*"))
        if could_be_name(name) or (name and holder.find("party", "legal_form")):
            rest = next(page.below(holder, 1), holder)
            if rest.find("party", "legal_form") and not holder.find("party", "legal_form"):
                name += f" {first_part(rest.text)}"  # It was too long for one line.
            return name, holder
    return None


def _spelled_out(page: Page, domains: list[str]) -> Iterator[_Candidate]:
    """`British Gas`, wherever it stands, for a page that mentions britishgas.co.uk."""
    for domain in domains[:3]:
        spaced = "[ -]?".join(domain.replace("-", ""))
        for line in page.lines:
            if domain[:3] in line.plain:
                match = re.search(rf"(?<![\w@./-]){spaced}(?![\w@-]|\.\w)", line.plain)
                if match and not (name := line.text[slice(*match.span())]).islower():
                    yield _Candidate(name, line, -0.2, "the owner of its web address")
                    break


def _by_position(page: Page, candidate: _Candidate) -> float:
    line = candidate.line
    score = _PER_ROW * min(line.row, 25)
    score += _IN_LARGE_LETTERS if page.is_large(line) else 0
    row = page.row(line.row)
    if len(row) > 3 or (len(row) == 3 and any(other.has_amount for other in row)):
        score += _IN_A_TABLE
    rest = line.text.partition(candidate.name)[2]
    if len(DIVIDER.findall(rest)) >= 2 and re.search(r"\d", rest):
        score += _BEFORE_ITS_ADDRESS
    if any(other.find("party", "contact") for other in page.below(line, 6)):
        score += _ABOVE_CONTACT_DETAILS
    return score


def _is_in_window(page: Page, candidate: _Candidate) -> bool:
    """Whether it heads the address that shows through the window of the envelope."""
    line = candidate.line
    if candidate.score >= _LABELLED or page.is_large(line) or line.row >= 2 * _TOP_ROWS:
        return False
    below = list(page.below(line, 7))
    has_postcode = any(_POSTCODE_AND_TOWN.match(other.text) for other in below[:4])
    return has_postcode and not any(
        other.find("party", "contact") or "@" in other.text for other in below
    )


def _is_recipient(page: Page, line: Line) -> bool:
    if line.find("party", "addressed"):
        return True
    beside = page.before(line)
    nearby = [line, *([beside] if beside and beside.text.endswith(":") else [])]
    for distance, other in enumerate([*nearby, *page.above(line, 5)]):
        if other.label("party", "issuer"):
            return False
        if other.label("party", "recipient"):
            is_filled = other not in nearby and tokens(other.plain.partition(":")[2])
            return not is_filled
        if other not in nearby and (distance > 3 or other.find("party", "legal_form", "address")):
            return False
    return False


def _is_bank_detail(page: Page, line: Line) -> bool:
    """Whether the line only tells where to pay."""
    if line.row < _TOP_ROWS or not ("bank" in line.plain or line.find("party", "bank")):
        return False
    around = (line, *page.above(line), *page.below(line))
    return any(re.search(r"iban|bic\b|swift|sort code|account|konto", o.plain) for o in around)
