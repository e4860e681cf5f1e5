"""XML files, and the fields of those that are e-invoices: CII, UBL or FatturaPA."""

import contextlib
import re
from datetime import date
from typing import IO
from xml.parsers import expat

from auto_sorter.senses.facts import Fact, Facts
from auto_sorter.senses.formats import Reading
from auto_sorter.senses.formats.xml_parser import local_name, xml_parser

MOST_BYTES = 16 * 2**20
_CHUNK_BYTES = 1024
_MOST_BYTES_BEFORE_ROOT = 16384
_WHERE = "in the e-invoice"
_ROOT = re.compile(
    rb"<(?:\w+:)?(?:CrossIndustry(?:Invoice|Document)|Invoice|CreditNote|FatturaElettronica)\s"
)
# By the names of the two innermost elements. Only the first of each field counts.
_FIELDS = {
    ("ExchangedDocument", "ID"): "number",
    ("ExchangedDocument", "TypeCode"): "type",
    ("HeaderExchangedDocument", "ID"): "number",
    ("HeaderExchangedDocument", "TypeCode"): "type",
    ("HeaderExchangedDocument", "IssueDateTime"): "date",
    ("IssueDateTime", "DateTimeString"): "date",
    ("SellerTradeParty", "Name"): "seller",
    ("Invoice", "ID"): "number",
    ("Invoice", "IssueDate"): "date",
    ("Invoice", "InvoiceTypeCode"): "type",
    ("CreditNote", "ID"): "number",
    ("CreditNote", "IssueDate"): "date",
    ("CreditNote", "CreditNoteTypeCode"): "type",
    ("PartyLegalEntity", "RegistrationName"): "party",
    ("PartyName", "Name"): "trading name",
    ("DatiGeneraliDocumento", "Numero"): "number",
    ("DatiGeneraliDocumento", "Data"): "date",
    ("DatiGeneraliDocumento", "TipoDocumento"): "type",
    ("Anagrafica", "Denominazione"): "party",
}
_SELLER_ELEMENTS = frozenset({"AccountingSupplierParty", "CedentePrestatore"})
_ITEM_ELEMENTS = frozenset({"InvoiceLine", "CreditNoteLine", "DatiBeniServizi"})
_CREDIT_NOTE_CODES = frozenset({"381", "261", "396", "TD04"})


def read(file: IO[bytes], limit: int) -> Reading:
    from auto_sorter.senses.formats.decoding import opening_text  # A PDF has no need of it.

    text = opening_text(file, limit)
    file.seek(0)
    is_invoice = _ROOT.search(file.read(_MOST_BYTES_BEFORE_ROOT))
    file.seek(0)
    stated = invoice_facts(file.read(MOST_BYTES)) if is_invoice else Facts()
    return Reading(text, {}, boxes=(), stated=stated)


def invoice_facts(xml: bytes) -> Facts:
    """Empty for other XML. Of damaged XML, what came before the damage is used."""
    fields = _Fields()
    parser = xml_parser(fields.start, fields.pieces.append, fields.end)
    with contextlib.suppress(expat.ExpatError, ValueError, LookupError):
        for start in range(0, len(xml), _CHUNK_BYTES):
            parser.Parse(xml[start : start + _CHUNK_BYTES])
            if fields.is_complete:
                break
    found = fields.values
    if "date" not in found:
        return Facts()
    try:
        day = date.fromisoformat(found["date"][:10].replace("-", "")[:8]).isoformat()
    except ValueError:
        day = ""
    seller = found.get("seller") or found.get("party") or found.get("trading name")
    doctype = "credit note" if found.get("type") in _CREDIT_NOTE_CODES else "invoice"
    values = {"date": day, "issuer": seller, "doctype": doctype, "number": found.get("number")}
    return Facts(**{name: Fact(value, _WHERE) for name, value in values.items() if value})


class _Fields:
    def __init__(self) -> None:
        self.values: dict[str, str] = {}
        self.pieces: list[str] = []
        self.is_complete = False
        self._open = [""]

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self._open.append(local_name(name))
        self.pieces.clear()
        self.is_complete |= self._open[-1] in _ITEM_ELEMENTS

    def end(self, name: str) -> None:
        field = _FIELDS.get((self._open[-2], self._open[-1]))
        if field in ("party", "trading name") and _SELLER_ELEMENTS.isdisjoint(self._open):
            field = None
        if field and (value := " ".join("".join(self.pieces).split())):
            self.values.setdefault(field, value)
            self.is_complete |= field == "seller"
        self._open.pop()
