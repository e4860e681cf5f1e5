"""A subfolder that a folder lacks and its siblings have: `Quizzes`, or one for its pictures."""

import os
from collections import Counter

from auto_sorter.learner.groups.analogy.library import Analogy, Library, agreement_of, siblings
from auto_sorter.learner.groups.analogy.sheets import Sheet
from auto_sorter.learner.groups.roles import role_in

_LEAST_SIBLINGS = 2


def missing_subfolder(library: Library, sheet: Sheet, folder: str) -> Analogy | None:
    """Below the folder for pictures; below it or beside it for a role."""
    if sheet.kind == "picture":
        own = library.examples(folder)
        if own and not any(example.kind == "picture" for example in own):
            return _as_siblings_have(library, sheet, folder)
        return None
    if not sheet.role or sheet.role in map(role_in, folder.split(os.sep)[-2:]):
        return None
    if any(example.role == sheet.role for example in library.examples(folder)):
        return None
    found = _as_siblings_have(library, sheet, folder)
    return found or _as_siblings_have(library, sheet, os.path.dirname(folder))


def _as_siblings_have(library: Library, sheet: Sheet, folder: str) -> Analogy | None:
    def suits(subject: str, child: str) -> bool:
        if sheet.kind != "picture":
            return role_in(child) == sheet.role
        examples = library.examples(os.path.join(subject, child))
        return bool(examples) and all(example.kind == "picture" for example in examples)

    parent, name = os.path.split(folder)
    if role_in(name):
        return None
    others = [os.path.join(parent, other) for other in siblings(library, parent, name)]
    shared = Counter(child for other in others for child in library.children(other))
    for child, count in shared.most_common(6):
        holders = (other for other in others if child in library.children(other))
        if count >= _LEAST_SIBLINGS and suits(next(holders), child):
            if any(suits(folder, own) for own in library.children(folder)[:10]):
                return None
            reason = f"{count} folders beside {name} keep such files in {child}"
            return Analogy(os.path.join(folder, child), agreement_of([1] * count), reason)
    return None
