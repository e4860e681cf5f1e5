"""The subject that groups have in common, and the labels that tell them apart below it."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from auto_sorter.learner.groups.naming import Name
from auto_sorter.learner.groups.placing import Place
from auto_sorter.learner.words import plain

GOOD_NAME = 0.4
LARGE_GROUP = 6
_NEARLY_BEST = 0.6
_SECOND_KEYWORD = 0.4
_FURTHER_FOR_ONE_FILE = 0.6  # A few files share a word by chance, so their name must be better.


@dataclass
class Group:
    files: list[int]
    names: list[Name]
    general: Place
    role: str
    year: str
    form: str


def by_subject(groups: list[Group]) -> tuple[list[tuple[Name, list[Group]]], list[Group]]:
    """Each subject with its groups, and the groups with none. A name that suits many goes first."""
    suited: defaultdict[str, list[tuple[int, Name]]] = defaultdict(list)
    for number, group in enumerate(groups):
        for name in group.names[:6]:
            if name.aptness >= _NEARLY_BEST * group.names[0].aptness:
                suited[name.key].append((number, name))

    def worth(key: str) -> float:
        return sum(name.aptness**2 * len(groups[number].files) for number, name in suited[key])

    subjects, free = [], set(range(len(groups)))
    for key in sorted(suited, key=worth, reverse=True):
        takers = [(number, name) for number, name in suited[key] if number in free]
        files = sum(len(groups[number].files) for number, _ in takers)
        whole = (name for _, name in takers if not name.is_part)
        best = max(whole, key=lambda name: name.aptness, default=None)
        if not best or best.aptness < GOOD_NAME + _FURTHER_FOR_ONE_FILE / files:
            continue
        # A course's code stands for the course, also in groups that have only the code.
        names = (name for number, _ in takers for name in groups[number].names[:6])
        codes = [name.key for name in names if is_code(name) and name.aptness >= GOOD_NAME]
        family = free & {number for alias in (key, *codes) for number, _ in suited[alias]}
        subjects.append((best, [groups[number] for number in sorted(family)]))
        free -= family
    return subjects, [groups[number] for number in sorted(free)]


def is_code(name: Name) -> bool:
    return name.key[-3:].isdigit()


def telling_labels(groups: list[Group], parent: Place) -> list[str]:
    """A label for each group, all of one sort as far as can be: that which tells most apart."""
    said = set(plain(" ".join(parent[1:])).split())
    holders = Counter(n.key for group in groups for n in group.names if n.aptness >= GOOD_NAME)
    said.update(word for key, count in holders.items() if count > 1 for word in key.split())
    sorts = [
        [group.role for group in groups],
        [_own_name(group, said) for group in groups],
        [group.year for group in groups],
        [keywords(group, said) for group in groups],
        [group.form if group.general != parent else "" for group in groups],
    ]
    sorts = [[label if label not in parent else "" for label in labels] for labels in sorts]
    if len(groups) > 1:
        sorts = [labels for labels in sorts if len(set(labels)) > 1]
        sorts.sort(key=lambda labels: -min(len(set(labels) - {""}), 2))
    return [next((labels[n] for labels in sorts if labels[n]), "") for n in range(len(groups))]


def _unsaid(group: Group, said: set[str], least: float) -> list[Name]:
    """Its names that say nothing that the folders above it say."""
    names = (name for name in group.names if name.aptness >= least and not is_code(name))
    return [name for name in names if said.isdisjoint(name.key.split())]


def _own_name(group: Group, said: set[str]) -> str:
    return next((name.text for name in _unsaid(group, said, 1.5 * GOOD_NAME)), "")


def keywords(group: Group, said: set[str]) -> str:
    """For a group that no one phrase sums up: `Roots & Powers`."""
    if len(group.files) < LARGE_GROUP or not (names := _unsaid(group, said, 0)):
        return ""
    best = names[0]
    for name in names[1:]:
        is_other = name.key[:4] not in best.key and best.key[:4] not in name.key
        if (
            is_other
            and " " not in best.key + name.key
            and name.aptness > best.aptness * _SECOND_KEYWORD
        ):
            return f"{best.text} & {name.text}"
    return best.text
