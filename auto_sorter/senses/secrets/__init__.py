"""Keys, password stores and the like, by their names. `secret_text` knows them by structure."""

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


def is_secret_path(path: str) -> bool:
    *folders, name = fold(path).split(os.sep)
    return not _SECRET_FOLDERS.isdisjoint(folders) or re.search(_SECRET_NAME, name) is not None
