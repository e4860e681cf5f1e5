"""Secrets under a harmless name, known by their structure in the text of any format."""

import re
from collections.abc import Sequence

from auto_sorter.senses.names import fold
from auto_sorter.senses.secrets import wallets
from auto_sorter.senses.secrets.codes import CODES_HEADING, has_codes
from auto_sorter.senses.secrets.passwords import PASSWORD_WORD, has_password

_KEYS = re.compile(
    r"-----begin [a-z0-9 ]{0,20}private key|putty-user-key-file-|age-secret-key-1|otpauth://\w"
    r"|<keepassfile|<key>password</key>|secret[ _]access[ _]key|\bxprv\w{100}"
    r'|"(?:private_?key|client_secret|refresh_token|mnemonic)"\s{0,9}:\s{0,9}"[^"]|"kdfparams"'
)
_KEY_SIGNS = ("key", "secret", "otpauth", "xprv", "_token", "mnemonic", "kdfparams")


def is_secret_text(text: str) -> bool:
    """Whether a text holds a key, a password, a table of logins, backup codes or a wallet."""
    text = fold(text)
    # Looking for a few signs first is twenty times quicker than the pattern.
    has_key = any(sign in text for sign in _KEY_SIGNS) and _KEYS.search(text) is not None
    return has_key or has_password(text) or has_codes(text) or wallets.has_wallet(text)


def are_secret_words(words: Sequence[str]) -> bool:
    """A generous guess for when only a text's words are left, in order and without repeats."""
    text = " ".join(words)
    is_headed = PASSWORD_WORD.search(text) or CODES_HEADING.search(text)
    return bool(is_headed) or wallets.has_run(words, wallets.SHORTEST_PHRASE - 3)
