"""Keys, password stores and the like, whose words must never reach the history."""

import os
import re

from auto_sorter.senses.names import fold

_SECRET_FOLDERS = frozenset(
    {".ssh", ".gnupg", ".aws", ".password-store", "keychains", "passwords", "passwörter", "secrets"}
    | {"recovery codes", "backup codes", "2fa"}
)
# Patterns are kept as text and compiled on first use, which spares start-up time.
_SECRET_NAME = r"""(?x)
    \.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keychain|keychain-db|kdbx?|psafe3|1pux|1pif|opvault
        |agilekeychain|gpg|pgp|asc|age|ovpn|tfvars|tfstate|wallet|kubeconfig|env|har)(?:\.|$)
  | ^\.(?:envrc|netrc|npmrc|pypirc|pgpass|htpasswd|ssh|gnupg|aws)\b
  | ^id_(?:rsa|dsa|ecdsa|ed25519)
  | ^(?:shadow|kubeconfig|logins|cookies|tokens?|wallet)(?:\ ?\(\d+\))?(?:\.\w+)?$
  | passw(?:or|ör)[dt] | passwd | passphrase | kennw[oö]rt | contraseña | mots?.de.passe
  | парол | 密码 | パスワード | bitwarden | lastpass | keepass | dashlane | nordpass
  | (?<![a-z])(?:secrets?|credentials|mnemonic|2fa|totp)(?![a-z])
  | (?:recovery|backup)[\W_]?(?:code|key|phrase) | seed[\W_]?phrase | emergency[\W_]?kit
  | (?:private|api|access|root|licen[cs]e)[\W_]?keys?(?![a-z]) | (?:access|auth|api)[\W_]?token
"""
_SECRET_TEXT = r"""(?imx)
    -----BEGIN\ [A-Z0-9\ ]{0,20}PRIVATE\ KEY | PuTTY-User-Key-File- | AGE-SECRET-KEY- | otpauth://
  # The heading of a table of logins.
  | \A(?:[^\n]{0,300}[,;\t])?"?(?:login_)?password"?(?:[,;\t]|\r?$)
  | "(?:password|private_key|client_secret|refresh_token)"\s{0,9}:\s{0,9}"[^"]
  | (?:aws_)?secret[\ _]access[\ _]key
  | \byour\ (?:backup|recovery)\ (?:verification\ )?(?:codes|phrase)\b
"""


def is_secret_path(path: str) -> bool:
    *folders, name = fold(path).split(os.sep)
    return not _SECRET_FOLDERS.isdisjoint(folders) or re.search(_SECRET_NAME, name) is not None


def is_secret_text(text: str) -> bool:
    """Whether text under a harmless name is a private key or an export of passwords."""
    # Looking for the telling words first is twenty times quicker than the pattern.
    lowered = text.lower()
    telling = ("key", "password", "secret", "_token", "otpauth", "your backup", "your recovery")
    return any(word in lowered for word in telling) and re.search(_SECRET_TEXT, text) is not None
