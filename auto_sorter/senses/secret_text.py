"""Secrets under a harmless name, known by their structure in the text of any format."""

import functools
import re
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from auto_sorter.senses.names import fold

_PASSWORD = (
    r"(?:passwords?|passphrase|passwd|passwort|passwörter|kennwort|kennwörter|mots? de passe"
    r"|contraseñas?|senhas?|palavra-passe|wachtwoord|hasło|lösenord|пароль|密码|密碼|パスワード|비밀번호)"
)
_SHORT_PASSWORD = r"(?:pwd?|pass|mdp|clave|pin)"
_USER = (
    r"(?:user|login|log-in|e-?mail|benutzer|nutzer|anmelde|identifiant|utilisateur|usu[aá]rio"
    r"|utente|gebruiker|логин|用户名|账号|ユーザー)"
)
_PLACE = r"(?:site|website|web|url|service|account|app|name|title|dienst|konto|seite|compte|cuenta)"
_CODES = (
    r"(?:backup|recovery|back-up|emergency|scratch)[ -](?:verification )?(?:codes?|keys?|phrase)"
    r"|(?:wiederherstellungs|backup|ersatz|sicherungs)-?(?:codes?|schlüssel)|herstelcodes?"
    r"|codes? de (?:secours|récupération)|códigos? de (?:recuperación|recuperação|respaldo)"
    r"|codici di (?:backup|recupero|ripristino)"
)

_KEYS = re.compile(
    r"-----begin [a-z0-9 ]{0,20}private key|putty-user-key-file-|age-secret-key-1|otpauth://\w"
    r"|<keepassfile|<key>password</key>|secret[ _]access[ _]key|\bxprv\w{100}"
    r'|"(?:private_?key|client_secret|refresh_token|mnemonic)"\s{0,9}:\s{0,9}"[^"]|"kdfparams"'
)
_KEY_SIGNS = ("key", "secret", "otpauth", "xprv", "_token", "mnemonic", "kdfparams")
_PASSWORD_SIGNS = ("pass", "kennw", "senha", "wachtw")
_PASSWORD_WORD = re.compile(_PASSWORD)
_SHORT_PASSWORD_WORD = re.compile(rf"{_SHORT_PASSWORD}\b")
_VALUE = re.compile(
    r"""(?: ?\([^)\n]{0,30}\))?["'*]{0,2}"""
    r"""(?:[ \t]{0,9}[:=：]|>| is\b| lautet\b| -(?= )):?\*{0,2}\s{0,9}"""
    r"([^\r\n<]{1,100})"
)
_PLACEHOLDER = re.compile(
    rf"[<\[{{(:&\\]|[$%@](?:[{{(]|\D*$)|[*x•._-]+$|.*(?:{_PASSWORD}$|example|your|env\b|\w\(|\w\[)"
    r"|(?:str|string|text|none|null|nil|true|false|yes|no|n/a|required|optional|secret|tbd)$"
)
_SENTENCE_START = re.compile(
    r"(?:the|a|an|your|you|see|must|at|use|is|to|please|same|ihr|das|votre)\b"
)
_FORM_WORDS = re.compile(r"forgot|remember me|sign in|vergessen|oublié|olvidado")
_CODES_HEADING = re.compile(_CODES)
_CODE_SIGNS = ("code", "código", "codici", "key", "phrase", "schlüssel")
_CODE = re.compile(r"(?<![\w/.-])(?:\d{3,5} \d{3,5}|[a-z0-9]{4,}(?:-[a-z0-9]{4,})*)(?![\w/-]|\.\w)")
_BARE_CODE = re.compile(r"\w{4,6}(?:[- ]\w{4,6})+|[a-z0-9]{8,12}")
_LIST_NUMBER = re.compile(r"(?m)^\W*\d\d?[.)]? +(?=\w{4})")
_WORD = re.compile(r"[^\W\d_]+")

_WALLET_LANGUAGES = ("english", "french", "italian", "portuguese", "spanish")
_WALLET_LENGTHS = frozenset({12, 13, 15, 18, 20, 21, 24, 25, 33})
_SHORTEST_WALLET = 12
_FEWEST_CODES = 5


def is_secret_text(text: str) -> bool:
    """Whether a text holds a key, a password, a table of logins, backup codes or a wallet."""
    text = fold(text)
    return (
        # Looking for a few signs first is twenty times quicker than the pattern.
        (any(sign in text for sign in _KEY_SIGNS) and _KEYS.search(text) is not None)
        or _has_password(text)
        or _has_codes(text)
        or _has_wallet(text)
    )


def are_secret_words(words: Sequence[str]) -> bool:
    """A generous guess for when only a text's words are left, in order and without repeats."""
    text = " ".join(words)
    return bool(
        _PASSWORD_WORD.search(text)
        or _CODES_HEADING.search(text)
        or _has_wallet_run(words, _SHORTEST_WALLET - 3)
    )


def _has_password(text: str) -> bool:
    has_sign = not text.isascii() or any(sign in text for sign in _PASSWORD_SIGNS)
    for match in _PASSWORD_WORD.finditer(text) if has_sign else ():
        if _is_followed_by_value(text, match) or _heads_a_column(text, match, _USER, _PLACE):
            return True
    return any(
        _heads_a_column(text, match, _USER) or _is_short_field(text, match)
        for match in _SHORT_PASSWORD_WORD.finditer(text)
    )


def _is_followed_by_value(text: str, label: re.Match[str]) -> bool:
    """As in `Wi-Fi password: tiger12`, and not in a form, a manual or a program."""
    match = _VALUE.match(text, label.end())
    if not match or not (words := match[1].split()):
        return False
    value = words[0].strip("\"'`,;")
    if len(value) < 3 or words[0].endswith(":") or _PLACEHOLDER.match(value):
        return False
    if re.search(r"[^\W\d].*\d|\d.*[^\W\d]|\d{4}|\w[!#$%&*@+]", value):
        return True
    is_variable = match[0].startswith(" = ") and words[0][0] not in "\"'"
    if is_variable or match[0].startswith((" is", " -")):
        return False
    before = text[text.rfind("\n", 0, label.start()) + 1 : label.start()]
    is_field = len(before.split()) <= 3 or re.search(_USER, before) or '"' in match[0][:1]
    return bool(is_field) and len(words) <= 6 and not _SENTENCE_START.match(match[1])


def _is_short_field(text: str, label: re.Match[str]) -> bool:
    """As `pw: tiger12` is next to a user name."""
    nearby = text[max(label.start() - 80, 0) : label.start()]
    return (
        not nearby[-1:].isalpha()
        and label[0] != "pin"  # Bookings and conference calls have one too.
        and text[label.end() : label.end() + 1] == ":"
        and re.search(_USER, nearby) is not None
        and _is_followed_by_value(text, label)
    )


def _heads_a_column(text: str, label: re.Match[str], *neighbours: str) -> bool:
    """Whether it is one of the headings of a table. A workbook gives one cell on each line."""
    before = text[max(label.start() - 200, 0) : label.start()]
    after = text[label.end() : label.end() + 200]
    if before[-1:].isalpha() or after[:1].isalpha() or _FORM_WORDS.search(after[:80]):
        return False
    row_before, (row_after, _, below) = before.rpartition("\n")[2], after.partition("\n")
    if re.search(r"[(){}=.:<]", row_before[-30:] + row_after[:30]) or not below.strip():
        return False
    if row_before.strip() or row_after.strip():
        row = f"{row_before}\0{row_after}"
        is_divided = re.search(r"[,;\t|]", row)
        cells = re.split(r"[,;\t|]", row) if is_divided else row.split()
        if any(len(cell.split()) > 3 for cell in cells) or (not is_divided and len(cells) > 6):
            return False
        if not is_divided:  # Columns on a printed page, or a sentence.
            return sum(bool(re.match(rf"{_USER}|{_PLACE}|notes?$", c)) for c in cells) >= max(
                2, len(cells) - 2
            )
        if not any(re.fullmatch(r"\W*(?:login.)?\0\W*", cell) for cell in cells):
            return False
        if "\n" not in before and _PLACE in neighbours:
            return True
    else:
        cells = before.split("\n")[-4:] + below.split("\n")[:2]
    return any(
        re.match(rf"\W*(?:login_)?(?:{'|'.join(neighbours)})", cell) and len(cell.split()) <= 3
        for cell in cells
    )


def _has_codes(text: str) -> bool:
    """A heading such as "backup codes" above some codes, or nothing but codes of one shape."""
    if any(sign in text for sign in _CODE_SIGNS) and (heading := _CODES_HEADING.search(text)):
        codes = _codes(text[heading.end() : heading.end() + 1500])
        if text[: heading.start()].endswith("your ") and codes:
            return True
        if len(codes) >= 3 or any(len(code) >= 20 for code in codes):
            return True
    if len(text) > 600:
        return False
    lines = [line.strip() for line in _LIST_NUMBER.sub("", text).split("\n")]
    codes = [line for line in lines if _BARE_CODE.fullmatch(line)]
    # Random codes start differently, unlike years or the numbers of invoices.
    is_random = len({code[:3] for code in codes}) >= max(_FEWEST_CODES, len(codes) - 1)
    is_uniform = len(set(map(len, codes))) == 1 and len(_codes("\n".join(codes))) >= len(codes) / 2
    return is_random and is_uniform and len(codes) >= len(lines) - 4


def _codes(text: str) -> list[str]:
    return [code for code in _CODE.findall(text) if len(code) >= 6 and re.search(r"\d", code)]


def _has_wallet(text: str) -> bool:
    words = _WORD.findall(text)
    if _has_wallet_run(words, _SHORTEST_WALLET):
        return True
    # Other wallets have lists of their own, and a word may be mistyped.
    known = len(_wallet_words().intersection(words)) if len(words) in _WALLET_LENGTHS else 0
    is_bare = known and not re.search(r"[^\w\s.),]", text) and min(map(len, words)) >= 3
    return (
        bool(is_bare) and known >= (len(words) - 2 if len(words) < 20 else 5) and "the" not in words
    )


def _has_wallet_run(words: Sequence[str], length: int) -> bool:
    """The lists leave out the small words of a language, so prose has no long run of theirs."""
    marks = bytes(map(_wallet_words().__contains__, words))
    for run in re.finditer(rb"\x01{%d,}" % length, marks):
        different = len(set(words[run.start() : run.end()]))
        if different >= length - 3 or (len(run[0]) in _WALLET_LENGTHS and different == 2):
            return True
    return False


@functools.cache
def _wallet_words() -> frozenset[str]:
    """The lists of BIP 39."""
    package = find_spec("mnemonic")  # Importing it would take longer than reading a file.
    if not (package and package.origin):
        raise ImportError(name="mnemonic")
    lists = (Path(package.origin).parent / f"wordlist/{name}.txt" for name in _WALLET_LANGUAGES)
    return frozenset(word for path in lists for word in fold(path.read_text("utf-8")).split())
