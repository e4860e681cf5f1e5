"""Sheets of backup codes, and recovery keys. Texts are folded already."""

import re

CODES_HEADING = re.compile(
    r"(?:backup|recovery|back-up|emergency|scratch)[ -](?:verification )?(?:codes?|keys?|phrase)"
    r"|(?:wiederherstellungs|backup|ersatz|sicherungs)-?(?:codes?|schlüssel)|herstelcodes?"
    r"|codes? de (?:secours|récupération)|códigos? de (?:recuperación|recuperação|respaldo)"
    r"|codici di (?:backup|recupero|ripristino)"
)
_SIGNS = ("code", "código", "codici", "key", "phrase", "schlüssel")  # Quicker than the pattern.
_CODE = re.compile(r"(?<![\w/.-])(?:\d{3,5} \d{3,5}|[a-z0-9]{4,}(?:-[a-z0-9]{4,})*)(?![\w/-]|\.\w)")
_BARE_CODE = re.compile(r"\w{4,6}(?:[- ]\w{4,6})+|[a-z0-9]{8,12}")
_LIST_NUMBER = re.compile(r"^[^\w\n]*\d\d?[.)]? +(?=\w{4})", re.MULTILINE)
_SHEET_CHARACTERS = 1500
_LONGEST_BARE_SHEET = 600
_FEWEST_HEADED_CODES = 3
_FEWEST_BARE_CODES = 5
_MOST_OTHER_LINES = 4
_SHORTEST_KEY = 20


def has_codes(text: str) -> bool:
    return _has_headed_codes(text) or _is_only_codes(text)


def _has_headed_codes(text: str) -> bool:
    heading = CODES_HEADING.search(text) if any(sign in text for sign in _SIGNS) else None
    if heading is None:
        return False
    codes = _codes(text[heading.end() : heading.end() + _SHEET_CHARACTERS])
    enough = 1 if text.endswith("your ", 0, heading.start()) else _FEWEST_HEADED_CODES
    return len(codes) >= enough or any(len(code) >= _SHORTEST_KEY for code in codes)


def _is_only_codes(text: str) -> bool:
    if len(text) > _LONGEST_BARE_SHEET:
        return False
    lines = [line.strip() for line in _LIST_NUMBER.sub("", text).split("\n") if line.strip()]
    codes = [line for line in lines if _BARE_CODE.fullmatch(line)]
    # Random codes start differently, unlike years or the numbers of invoices.
    is_random = len({code[:3] for code in codes}) >= max(_FEWEST_BARE_CODES, len(codes) - 1)
    is_uniform = len(set(map(len, codes))) == 1 and len(_codes("\n".join(codes))) >= len(codes) / 2
    return is_random and is_uniform and len(codes) >= len(lines) - _MOST_OTHER_LINES


def _codes(text: str) -> list[str]:
    return [code for code in _CODE.findall(text) if len(code) >= 6 and re.search(r"\d", code)]
