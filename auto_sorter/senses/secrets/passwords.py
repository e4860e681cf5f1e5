"""A password after its label, and tables of logins. Texts are folded already."""

import re

_PASSWORD = (
    r"(?:passwords?|passphrase|passwd|passwort|passwörter|kennwort|kennwörter|mots? de passe"
    r"|contraseñas?|senhas?|palavra-passe|wachtwoord|hasło|lösenord|пароль|密码|密碼|パスワード|비밀번호)"
)
# A piece of each of those words. They are quicker to look for than the pattern.
_SIGNS = (
    "pass",
    "kennw",
    "señ",
    "senha",
    "wachtw",
    "hasł",
    "senord",
    "парол",
    "密",
    "パス",
    "비밀",
)
_USER = (
    r"(?:user|login|log-in|e-?mail|benutzer|nutzer|anmelde|identifiant|utilisateur|usu[aá]rio"
    r"|utente|gebruiker|логин|用户名|账号|ユーザー)"
)
_PLACE = r"(?:site|website|web|url|service|account|app|name|title|dienst|konto|seite|compte|cuenta)"

PASSWORD_WORD = re.compile(_PASSWORD)
_ABBREVIATION = re.compile(r"(?:pwd?|pass|mdp|clave|pin)\b")  # It counts only near a user name.
_VALUE = re.compile(
    r"""(?: ?\([^)\n]{0,30}\))?["'*]{0,2}"""
    r"(?P<joint>[ \t]{0,9}[:=：]|>| is\b| lautet\b| -(?= )):?\*{0,2}\s{0,9}"
    r"(?P<rest>[^\r\n<]{1,100})"
)
_PLACEHOLDER = re.compile(
    rf"[<\[{{(:&\\]|[$%@](?:[{{(]|\D*$)|[*x•._-]+$"
    rf"|\D*(?:{_PASSWORD}$|(?:example|your|env\b|\w[(\[])\D*$)"
    r"|(?:str|string|text|none|null|nil|true|false|yes|no|n/a|required|optional|secret|tbd)$"
)
_NO_WORD = re.compile(r"[^\W\d].*\d|\d.*[^\W\d]|\d{4}|\w[!#$%&*@+]")
_PROSE = re.compile(r"(?:the|a|an|your|you|see|must|at|use|is|to|please|same|ihr|das|votre)\b")
_SIGN_IN_FORM = re.compile(r"forgot|remember me|sign in|vergessen|oublié|olvidado")
_DIVIDER = re.compile(r"[,;\t|]")
_LABEL = "\0"  # Stands for the word "password" in its row.
_NEARBY_CHARACTERS = 200
_MOST_WORDS_IN_A_HEADING = 3


def has_password(text: str) -> bool:
    has_sign = any(sign in text for sign in _SIGNS)
    for label in PASSWORD_WORD.finditer(text) if has_sign else ():
        if _has_value(text, label) or _heads_a_column(text, label, f"{_USER}|{_PLACE}"):
            return True
    for label in _ABBREVIATION.finditer(text):
        before = _before(text, label)
        if not before[-1:].isalpha() and _heads_a_column(text, label, _USER):
            return True
        # Bookings and conference calls have a PIN too.
        is_field = text.startswith(":", label.end()) and label[0] != "pin"
        if is_field and re.search(rf"{_USER}.*\W$", before[-80:], re.S) and _has_value(text, label):
            return True
    return False


def _before(text: str, label: re.Match[str]) -> str:
    return text[max(label.start() - _NEARBY_CHARACTERS, 0) : label.start()]


def _has_value(text: str, label: re.Match[str]) -> bool:
    """As in `Wi-Fi password: tiger12`, and not in a form, a manual or a program."""
    match = _VALUE.match(text, label.end())
    if not match or not (words := match["rest"].split()):
        return False
    value = words[0].strip("\"'`,;")
    if len(value) < 3 or words[0].endswith(":") or _PLACEHOLDER.match(value):
        return False
    if _NO_WORD.search(value):
        return True
    # Plain words are a password only in a field, not in a sentence or as the name of a variable.
    is_quoted = words[0][0] in "\"'"
    if match["joint"] in (" is", " -", " =") and not is_quoted:
        return False
    opening = _before(text, label).rpartition("\n")[2]
    is_field = is_quoted or len(opening.split()) <= 3 or re.search(_USER, opening) is not None
    return is_field and len(words) <= 6 and not _PROSE.match(match["rest"])


def _heads_a_column(text: str, label: re.Match[str], neighbour: str) -> bool:
    """Whether it is one of the headings of a table, beside one that matches `neighbour`."""
    before, after = _before(text, label), text[label.end() : label.end() + _NEARBY_CHARACTERS]
    if before[-1:].isalpha() or after[:1].isalpha() or _SIGN_IN_FORM.search(after[:80]):
        return False
    above, _, start = before.rpartition("\n")
    end, _, below = after.partition("\n")
    row = re.sub(r" \([^()]*\)", "", start + _LABEL + end).strip()
    if re.search(r"[(){}=<]|\w{3}\.$", row) or not below.strip():  # Source code, or a sentence.
        return False
    is_beside = re.compile(rf"\W*(?:login_)?(?:{neighbour})").match
    if row == _LABEL:  # A workbook gives one cell on each line.
        cells = above.split("\n")[-4:] + below.split("\n")[:2]
        values = [cell for cell in below.split("\n")[:-1] if " " not in cell and "@" not in cell]
        if len(label[0]) > 4 and sum(bool(_NO_WORD.search(value)) for value in values) >= 2:
            return True
    elif _DIVIDER.search(row):
        cells = _DIVIDER.split(row)
        is_cell = any(re.fullmatch(rf"\W*(?:login.)?{_LABEL}\W*", cell) for cell in cells)
        if not is_cell or any(len(cell.split()) > _MOST_WORDS_IN_A_HEADING for cell in cells):
            return False
        if len(label[0]) > 4 and len(_DIVIDER.split(below.partition("\n")[0])) == len(cells):
            return True
    else:  # On a printed page only spaces divide the headings, so nearly all must be known.
        words = row.split()
        known = sum(bool(is_beside(word)) or word.startswith("note") for word in words)
        return known >= max(2, len(words) - 2)
    return any(is_beside(cell) and len(cell.split()) <= _MOST_WORDS_IN_A_HEADING for cell in cells)
