"""What an analogy needs of a file."""

import re
from typing import NamedTuple

from auto_sorter.learner.groups.phrases import headings
from auto_sorter.learner.groups.roles import role_in
from auto_sorter.learner.words import plain
from auto_sorter.senses.content import Content
from auto_sorter.senses.facts import Facts
from auto_sorter.senses.kinds import kind_of
from auto_sorter.senses.names import ending_of, is_meaningless, split_name

HEADING_LINES = 8
WORD = re.compile(r"[^\W_]+")


class Sheet(NamedTuple):
    lines: list[str]  # Its name, then its headings.
    facts: Facts
    kind: str
    role: str
    letters: str  # Of its lines and its sender.

    @classmethod
    def of(cls, name: str, content: Content, facts: Facts) -> Sheet:
        stem = "" if is_meaningless(name) and content.text else split_name(name)[0]
        lines = [stem, *(line[:200] for line in headings(content.text[:1200], HEADING_LINES))]
        kind = kind_of(ending_of(name) or content.extension) or ""
        issuer = facts.issuer.value if facts.issuer else ""
        return cls(lines, facts, kind, role_in(stem), letters(" ".join([*lines, issuer])))

    def mentions(self, name: str) -> bool:
        """Short names turn up inside other words by chance, so they are not looked for."""
        wanted = letters(name)
        return len(wanted) > 3 and wanted in self.letters


def letters(text: str) -> str:
    """The form in which `ACME-Energy` and `Acme energy` are the same."""
    return "".join(WORD.findall(plain(text)))
