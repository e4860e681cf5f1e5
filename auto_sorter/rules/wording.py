"""A condition in plain words, for someone who has not read rules.json."""

from auto_sorter.rules.condition import Condition

_PHRASES = {
    "keyword": 'with "{}" in the name',
    "name": 'named like "{}"',
    "content": 'that say "{}"',
    "issuer": 'from "{}"',
    "sender": 'sent by "{}"',
    "origin": "downloaded from {}",
    "author": 'written by "{}"',
    "camera": 'taken with "{}"',
}
_COUNTABLE = ("invoice", "credit note", "receipt", "bill", "reminder", "quote", "order", "payslip")


def in_words(condition: Condition) -> str:
    """Such as 'invoices from "Acme"' or '.pdf files with "lease" in the name'."""
    parts = [condition, *condition.required]
    if any(part.alternatives or part.excluded for part in parts) or any(
        part.required for part in condition.required
    ):
        return f"files with {condition}"
    noun, phrases = "", []
    for part in parts:
        if not noun and (noun := _noun(part)):
            continue
        phrase = _PHRASES.get(part.type, f'with {part.type} "{{}}"')
        phrases.append(phrase.format(part.pattern))
    return " ".join([noun or "files", *phrases])


def _noun(part: Condition) -> str:
    if part.type == "extension":
        return f"{' or '.join(part.test.needles)} files"
    if part.type == "kind":
        return "folders" if part.pattern == "folder" else f"{part.pattern} files"
    if part.type == "doctype":
        is_countable = part.pattern in (*_COUNTABLE, "bank statement", "contract", "ticket")
        return f"{part.pattern}s" if is_countable else f"{part.pattern} documents"
    return ""
