"""Which rules may run a program, as the user has allowed on this machine."""

import hashlib
import json
import os
from collections.abc import Iterable

from auto_sorter.rules.rule import Rule, meaning_of
from auto_sorter.storage.home import Home, drafting, read_bytes

FILE_NAME = "allowed.txt"


def is_allowed(home: Home, rule: Rule) -> bool:
    """Leave to run unasked includes leave to run after a question, but not the reverse."""
    digests = _stored(home)
    return any(_digest(home, rule, mode) in digests for mode in {rule.mode, "always"})


def allow(home: Home, rules: Iterable[Rule]) -> None:
    with home.lock:
        digests = _stored(home) | {_digest(home, rule, rule.mode) for rule in rules}
        with drafting(home.file(FILE_NAME)) as file:
            file.write("".join(f"{digest}\n" for digest in sorted(digests)).encode())


def _stored(home: Home) -> set[str]:
    try:
        return set(read_bytes(home.file(FILE_NAME)).decode(errors="replace").split())
    except FileNotFoundError:
        return set()


def _digest(home: Home, rule: Rule, mode: str) -> str:
    # A home that was copied or synced to another machine is another folder there.
    this_home = [home.path, os.stat(home.path).st_ino]
    return hashlib.sha256(json.dumps([this_home, mode, meaning_of(rule.raw)]).encode()).hexdigest()
