"""Between the places of a layout and the user's real folders."""

import functools
import os
import re
from collections import defaultdict
from typing import TYPE_CHECKING

from auto_sorter.files.item import Item
from auto_sorter.files.paths import canonical, is_within, safe_name
from auto_sorter.filing.proposal import Proposal
from auto_sorter.learner.groups.placing import Place, Placing
from auto_sorter.learner.words import plain
from auto_sorter.rules.rule import Rule

if TYPE_CHECKING:
    from auto_sorter.filing.parts import Parts

_GENERAL_CONDITIONS = ("extension", "kind")


class Places:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._root = parts.store.settings.root
        self._hidden = parts.store.database.hidden_folders()
        hints = [rule for rule in parts.store.rules_file.document.rules if rule.is_hint]
        general = [rule for rule in hints if rule.destination and _is_general(rule)]
        self._general = {self._fixed(rule) for rule in general}
        for_pdfs = (self._fixed(rule) for rule in general if rule.condition.pattern == "pdf")
        self.documents = next(for_pdfs, None) or canonical(os.path.join(self._root, "Documents"))
        self._of_rule = functools.cache(self._place_of_rule)
        self.folder = functools.cache(self._folder)

    def is_general(self, folder: str) -> bool:
        """Whether it takes any file of a kind, as Documents and Pictures do."""
        return folder == self.documents or folder in self._general

    def is_refused(self, folder: str, item: Item) -> bool:
        if item.is_folder and is_within(folder, item.path):
            return True
        is_excluded = self._parts.store.settings.exclude.match(folder)
        return bool(is_excluded) or folder in self._hidden

    def of_hints(self, proposal: Proposal) -> tuple[Place, Place]:
        """What the starter rules say: the place for the file's kind, and that for what it is."""
        general: Place = ()
        special: Place = ()
        for option in proposal.options:
            for rule in option.rules:
                if rule.is_hint and rule.destination and not option.is_trash:
                    if _is_general(rule):
                        general = general or self._of_rule(rule)
                    else:
                        special = special or self._of_rule(rule)
        return general, special

    def _fixed(self, rule: Rule) -> str:
        assert rule.destination
        return canonical(rule.destination.fixed(self._root))

    def _place_of_rule(self, rule: Rule) -> Place:
        folder = self._fixed(rule)
        if folder != self.documents and is_within(folder, self.documents):
            return self.documents, *os.path.relpath(folder, self.documents).split(os.sep)
        return (folder,)

    def _folder(self, placing: Placing) -> str:
        """A folder that the user has for this subject or sender is used, wherever it lies."""
        top, *names = placing.place
        names = list(map(safe_name, names))
        for own in map(safe_name, placing.proper_names):
            # The subject's own part may have a role added, as in `Choir meetings`.
            depths = (n for n, name in enumerate(names, 1) if f"{name} ".startswith(f"{own} "))
            depth = next(depths, len(names))
            if os.path.isdir(canonical(os.path.join(top, *names[:depth]))):
                break
            if found := self._namesake(own, top):
                top, names = found, names[depth:]
                break
        return canonical(os.path.join(top, *names))

    def _namesake(self, name: str, top: str) -> str | None:
        """`Uni/MATH 201 Linear Algebra` will do for `Linear algebra`, but not for `Algebra`."""
        words = _words(name)
        candidates = self._by_word.get(words[0], []) if words else []
        found = [
            folder
            for folder, own in candidates
            if is_within(folder, top)
            and (own == words or (len(words) > 1 and " ".join(words) in " ".join(own)))
        ]
        return found[0] if len(found) == 1 else None

    @functools.cached_property
    def _by_word(self) -> dict[str, list[tuple[str, list[str]]]]:
        folders = defaultdict(list)
        for folder in self._parts.folders.existing - self._hidden:
            words = _words(os.path.basename(folder))
            for word in set(words):
                folders[word].append((folder, words))
        return folders


def _is_general(rule: Rule) -> bool:
    return rule.condition.type in _GENERAL_CONDITIONS


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", plain(name))
