"""All the facts that the inside of a file gives. This runs in the worker."""

from collections.abc import Iterable
from datetime import date

from auto_sorter.senses.facts import IN_METADATA, Fact, Facts
from auto_sorter.senses.facts.doctype import doctype, is_business
from auto_sorter.senses.facts.issue_date import issue_date
from auto_sorter.senses.facts.issuer import issuer, key_of
from auto_sorter.senses.facts.number import number
from auto_sorter.senses.facts.page import Box, Page
from auto_sorter.senses.facts.title import title

_MOST_WORDS_IN_A_SUBJECT = 10


def facts_inside(
    boxes: Iterable[Box], metadata: dict[str, str], heading: str, stated: Facts, today: date
) -> Facts:
    """What the format itself has `stated` comes before what is made out from the page."""
    page = Page(boxes)
    kind = stated.doctype or doctype(page)
    key = kind.value if kind else ""
    is_sent = is_business(page, key)
    made = date.fromisoformat(metadata["date"]) if "date" in metadata else None
    dates = [stated.date] if stated.date else issue_date(page, key, is_sent, made, today)
    if made and not dates:
        dates = [Fact(made.isoformat(), IN_METADATA)]
    sender = stated.issuer or issuer(page, key, is_sent, metadata.get("author", ""))
    headline = stated.title or title(page, heading, metadata.get("title", ""))
    if headline and sender and key_of(headline.value) == key_of(sender.value):
        headline = None
    if headline and is_sent and not (stated.title or heading):
        # The largest letters on a bill are often a slogan or a notice.
        headline = headline if len(headline.value.split()) <= _MOST_WORDS_IN_A_SUBJECT else None
    return Facts(
        date=dates[0] if dates else None,
        other_date=dates[1] if len(dates) > 1 else None,
        issuer=sender,
        doctype=kind,
        number=stated.number or number(page, key),
        title=headline,
    )
