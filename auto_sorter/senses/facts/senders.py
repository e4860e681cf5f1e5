"""What the user's own folders call a sender."""

import functools
from collections.abc import Iterable

from auto_sorter.senses.facts import Fact, Facts
from auto_sorter.senses.facts.doctype import SENT
from auto_sorter.senses.facts.issuer import core_words
from auto_sorter.senses.facts.vocabulary import plain, tokens, vocabulary

_LETTERHEAD_LINES = 3
_MOST_FOLDERS = 20_000


@functools.lru_cache(_MOST_FOLDERS)  # The folders are listed again whenever one is added.
def _squeezed(name: str) -> str:
    return "".join(tokens(plain(name)))


class Senders:
    def __init__(self, folder_names: Iterable[str]) -> None:
        self._spellings: dict[str, str] = {}
        for name in sorted(folder_names, reverse=True):
            self._spellings[_squeezed(name)] = name

    def issuer(self, inside: Facts, text: str, origin: str | None) -> Fact | None:
        """The issuer as a folder spells it; or a folder that is named in the letterhead."""
        if inside.issuer:
            name = self._folder_for(inside.issuer.value)
            if name and name != inside.issuer.value:
                return Fact(name, f"{inside.issuer.where}, as your folder spells it")
            return inside.issuer
        if inside.doctype and inside.doctype.value in SENT:
            for line in text.split("\n", _LETTERHEAD_LINES)[:_LETTERHEAD_LINES]:
                if name := self._folder_for(line[:100]):
                    return Fact(name, "its letterhead, and your folder of that name")
            for part in (origin or "").split(".")[:-1]:
                if len(part) > 3 and (name := self._folder_for(part)):
                    return Fact(name, "the site that it came from, and your folder of that name")
        return None

    def _folder_for(self, name: str) -> str | None:
        """`Acme` for `ACME Energy Ltd`, but not `Home` for `Home Insurance Ltd`."""
        known = vocabulary()
        words = core_words(name)
        choices = [tokens(plain(name)), words]
        while len(words) > 1 and known.means(words[-1], "party", "trade"):
            words = words[:-1]
            choices.append(words)
        for words in choices:
            is_telling = any(word.isalpha() and not known.is_listed(word) for word in words)
            if is_telling and (spelling := self._spellings.get("".join(words))):
                return spelling
        return None
