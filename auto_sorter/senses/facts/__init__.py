"""What a person would say of a document: its date, who sent it, what it is."""

from typing import NamedTuple

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")

DOCTYPES = (
    *("invoice", "credit note", "receipt", "bill", "reminder", "quote", "order", "delivery note"),
    *("bank statement", "payslip", "tax", "insurance", "contract", "medical", "certificate"),
    *("ticket", "booking", "letter", "cv", "manual", "minutes", "agenda", "paper", "exam"),
)

# The places that callers act on. Others are only shown, such as 'after "Invoice date"'.
IN_NAME = "in the name"
MONTH_IN_NAME = "the month in the name"
YEAR_IN_NAME = "the year in the name"
IN_TEXT = "printed in it"
MONTH_IN_TEXT = "the month printed in it"
END_OF_PERIOD = "the end of the period that it covers"
IN_METADATA = "in the metadata"
FIRST_LINE = "its first line"
CAPTURED = "when it was taken"
FILE_TIME = "the file's own time, as no date was found in it"


class Fact(NamedTuple):
    value: str
    where: str  # Reads well in brackets after the value.

    @property
    def has_day(self) -> bool:
        """False for a date of which only the month or the year is known: its value is the 1st."""
        return self.where not in (MONTH_IN_NAME, MONTH_IN_TEXT, YEAR_IN_NAME)


class Facts(NamedTuple):
    """A fact that is unsure is None. Dates are ISO text, such as `2026-11-07`."""

    date: Fact | None = None
    other_date: Fact | None = None  # The second reading, if day and month cannot be told apart.
    issuer: Fact | None = None
    doctype: Fact | None = None  # An English key, such as `invoice` or `bank statement`.
    number: Fact | None = None
    title: Fact | None = None

    def summary(self) -> str:
        """Such as `Invoice · Acme Ltd · 7 Nov 2026`; empty if nothing is known."""
        parts = []
        doctype = self.doctype.value if self.doctype else ""
        title = self.title.value if self.title and not (doctype and self.issuer) else ""
        if doctype not in title.lower():
            parts.append("CV" if doctype == "cv" else doctype.capitalize())
        if title:
            parts.append(title[0].upper() + title[1:])
        if self.issuer:
            parts.append(self.issuer.value)
        if self.date:
            parts.append(" or ".join(_spoken(day) for day in (self.date, self.other_date) if day))
        return " · ".join(parts)


def _spoken(date: Fact) -> str:
    year, month, day = date.value.split("-")
    if date.where == YEAR_IN_NAME:
        return year
    if not date.has_day:
        return f"{_MONTHS[int(month) - 1]} {year}"
    return f"{int(day)} {_MONTHS[int(month) - 1]} {year}"
