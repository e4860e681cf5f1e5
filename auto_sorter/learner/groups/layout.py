"""From groups to a tree of folders with names."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from auto_sorter.learner.groups.description import Description, Place
from auto_sorter.learner.groups.grouping import Progress
from auto_sorter.learner.groups.naming import FILES_TO_RECUR, Name, Naming, by_rival_subjects
from auto_sorter.learner.groups.phrases import Wording, course_in, headings, phrases_of
from auto_sorter.learner.groups.roles import LEADING_ROLES, ROLES, STUDY_ROLES, with_role
from auto_sorter.learner.words import plain
from auto_sorter.senses.facts.issuer import key_of

MOST_LEVELS = 3
_GOOD_NAME = 0.4
_NEARLY_BEST = 0.6
_FURTHER_FOR_ONE_FILE = 0.6  # A few files share a word by chance, so their name must be better.
_MOST_STRAYS = 0.2
_LARGE_GROUP = 6
_UNDIVIDED_FILES = 16  # So many fit on a screen, and need no folders below.

T = TypeVar("T")


class Placing(NamedTuple):
    place: Place
    reason: str  # Empty if only the kind of the file speaks for it.
    proper_names: tuple[str, ...] = ()  # Parts that a folder elsewhere may have already.


@dataclass
class _Group:
    files: list[int]
    names: list[Name]
    general: Place
    role: str
    year: str
    form: str


class Layout:
    def __init__(self, files: Sequence[Description], documents: str) -> None:
        self._files = files
        self._documents = documents
        self._naming = Naming()
        # A larger pile gets larger folders, and not only more of them.
        self._least = max(FILES_TO_RECUR, round(math.sqrt(len(files)) / 10))
        self._placings: dict[int, Placing] = {}
        self._subjects: dict[str, Placing] = {}

    def plan(
        self, groups: Sequence[Sequence[int]], progress: Progress = lambda done, total: None
    ) -> dict[int, Placing]:
        """The place of each file of these groups, except for loose files of no known kind."""
        candidates: dict[int, Description] = {}
        sampled, loose = [], list[int]()
        for done, files in enumerate(groups, 1):
            progress(done, len(groups))
            if found := self._as_special(files):
                candidates |= found
            elif len(files) < FILES_TO_RECUR:
                loose += files
            else:
                wordings = [self._files[file].wording for file in files]
                for part in by_rival_subjects(wordings):
                    sample = self._naming.sample([wordings[number] for number in part])
                    sampled.append(([files[number] for number in part], sample))
        named = []
        for files, sample in sampled:
            names = self._naming.names(sample)
            strays = self._strays(self._group(files, names))
            loose += sorted(strays)
            if kept := [file for file in files if file not in strays]:
                named.append(self._group(kept, names))
        loose += self._place_groups(named)
        candidates = {file: self._files[file] for file in loose} | candidates
        self._place_special({file: found for file, found in candidates.items() if found.special})
        self._place_loose([file for file, found in candidates.items() if not found.special])
        return _without_only_children(self._placings)

    def name_parts(self, parts: Sequence[Sequence[int]], parent: Place) -> list[str]:
        """Names that tell the parts of one folder apart; empty for a part that nothing does."""
        naming = Naming()
        samples = [naming.sample([self._files[f].wording for f in files[:200]]) for files in parts]
        groups = [
            self._group(f[:200], naming.names(s)) for f, s in zip(parts, samples, strict=True)
        ]
        return _telling_labels(groups, parent)

    def _group(self, files: Sequence[int], names: list[Name]) -> _Group:
        members = [self._files[file] for file in files]
        general = _usual([file.general for file in members], 0) or (self._documents,)
        role = _usual([file.role for file in members], 0.4) or ""
        year = _usual([file.year for file in members], 0.7) or ""
        form = _usual([file.form for file in members], 0.7) or ""
        return _Group(
            list(files), names, general, role or (form if form in LEADING_ROLES else ""), year, form
        )

    # Paperwork, photos and music go by their facts. Likeness only fills in those that are missing.

    def _as_special(self, files: Sequence[int]) -> dict[int, Description]:
        members = {file: self._files[file] for file in files}
        if sum(bool(member.special) for member in members.values()) < len(files) / 2:
            return {}
        special = _usual([member.special for member in members.values()], 0.6)
        sender = _usual([member.sender for member in members.values()], 0.6) or ""
        general = _usual([member.general for member in members.values()], 0)
        if not special or len(files) < FILES_TO_RECUR:
            return members
        for file, member in members.items():
            is_alike = member.special or not sender or key_of(sender) in _letters(member.wording)
            if is_alike and member.special in ((), special) and member.general == general:
                members[file] = member._replace(special=special, sender=member.sender or sender)
        return members

    def _strays(self, group: _Group) -> set[int]:
        """Files that have neither the group's role nor its best names, and do not belong in it.

        Either nearly all the others have them, or the file has a place of its own, as a contract.
        """
        keys = [name.key.split()[0] for name in group.names[:3] if name.aptness >= _GOOD_NAME / 2]
        lacking = []
        for file in group.files:
            member = self._files[file]
            if not (group.role and member.role == group.role):
                text = f"{member.wording.name} {member.wording.title} {member.wording.text}"
                if not any(map(plain(text).__contains__, keys)):
                    lacking.append(file)
        special = {file for file in lacking if self._files[file].special}
        if len(lacking) - len(special) > _MOST_STRAYS * len(group.files):
            return special
        members = ((file, self._files[file]) for file in lacking)
        return special | {
            file for file, member in members if member.wording.text and not member.role
        }

    def _place_special(self, files: dict[int, Description]) -> None:
        spellings: dict[str, str] = {}
        senders = Counter((file.special, key_of(file.sender)) for file in files.values())
        places = {}
        for number, file in files.items():
            if file.sender and senders[file.special, key_of(file.sender)] >= self._least:
                sender = spellings.setdefault(key_of(file.sender), file.sender)
                places[number] = Placing(
                    (*file.special, sender), f"from {sender}", (sender, *file.special[1:][-1:])
                )
            else:
                places[number] = Placing(file.special, "by what it is", file.special[1:][-1:])
        sizes = Counter(placing.place for placing in places.values())
        for number, placing in places.items():
            place, period = placing.place, files[number].period
            if period and sizes[place] > _UNDIVIDED_FILES * 3 // 4 and len(place) <= MOST_LEVELS:
                placing = placing._replace(place=(*place, period))
            self._placings[number] = placing

    # Other groups go by the phrases that they share.

    def _place_groups(self, groups: list[_Group]) -> list[int]:
        """Returns the files of those groups that are too small or vague for a folder."""
        loose: list[int] = []
        # A few recipes need no folders below Recipes.
        sizes = Counter(group.role for group in groups for _ in group.files)
        for group in groups:
            if group.role in LEADING_ROLES and sizes[group.role] <= _UNDIVIDED_FILES:
                group.names = []
        subjects, nameless = _by_subject(groups)
        for subject, family in subjects:
            files = [file for group in family for file in group.files]
            if len(files) < self._least:
                loose += files
                continue
            text = self._with_title(subject, files)
            placing = Placing((*self._above(family), text), f'about "{subject.text}"', (text,))
            self._subjects[subject.key] = placing
            self._divide(family, placing)
        by_place: defaultdict[Place, list[_Group]] = defaultdict(list)
        for group in nameless:
            if group.role and len(group.files) >= self._least:
                by_place[self._for_role(group.role, group.general)].append(group)
            elif len(group.files) >= max(_LARGE_GROUP, self._least):
                by_place[group.general].append(group)
            else:
                loose += group.files
        for place, family in by_place.items():
            self._divide(family, Placing(place, "alike"), is_shared=place == family[0].general)
        return loose

    def _with_title(self, subject: Name, files: list[int]) -> str:
        """A course's code says little, so it gets the title that any of its files gives it."""
        if not _is_code(subject):
            return subject.text
        wordings = (self._files[file].wording for file in files[:_UNDIVIDED_FILES])
        found = (course_in(headings(wording.text, _UNDIVIDED_FILES)) for wording in wordings)
        title = _usual([title for code, title in found if code == subject.text], 0)
        return f"{subject.text} {title}" if title else subject.text

    def _above(self, family: list[_Group]) -> Place:
        """Where the folder for a subject goes."""
        members = [self._files[file] for group in family for file in group.files]
        general = _usual([member.general for member in members], 0.5) or (self._documents,)
        if sum(member.role in STUDY_ROLES for member in members) >= 0.3 * len(members):
            return self._documents, "Courses"
        role = _usual([group.role for group in family for _ in group.files], 0.5)
        return self._for_role(role, general) if role and role in LEADING_ROLES else general

    def _for_role(self, role: str, general: Place) -> Place:
        return general[0] if role == "Wallpapers" else self._documents, role

    def _divide(self, groups: list[_Group], placing: Placing, is_shared: bool = False) -> None:
        """Put groups in a folder, or in folders below it. Loose files are in one that is shared."""
        place, labels = placing.place, [""] * len(groups)
        count = sum(len(group.files) for group in groups)
        if len(place) <= MOST_LEVELS:
            if is_shared or (count > _UNDIVIDED_FILES and len(groups) > 1):
                labels = _telling_labels(groups, place)
            elif self._have_one_role(groups) and groups[0].role not in place:
                labels = [groups[0].role] * len(groups)
        by_label = defaultdict(list)
        for group, label in zip(groups, labels, strict=True):
            by_label[label].append(group)
        for label, alike in by_label.items():
            if label and sum(len(group.files) for group in alike) >= self._least:
                self._divide(alike, placing._replace(place=(*place, label)))
            else:
                self._placings |= {file: placing for group in alike for file in group.files}

    def _have_one_role(self, groups: list[_Group]) -> bool:
        roles = [self._files[file].role for group in groups for file in group.files]
        return len(roles) >= _LARGE_GROUP and bool(_usual(roles, 0.7))

    def _place_loose(self, files: list[int]) -> None:
        """With a subject that it names, else with others of its role, else under its kind."""
        by_role = defaultdict(list)
        for file in files:
            member = self._files[file]
            if subjects := phrases_of(member.wording).keys() & self._subjects.keys():
                self._placings[file] = self._subjects[max(sorted(subjects), key=len)]
            elif member.general:
                self._placings[file] = Placing(member.general, "")
                if member.role:
                    by_role[self._for_role(member.role, member.general)].append(file)
        taken = {placing.place[:2] for placing in self._placings.values()}
        for place, alike in by_role.items():
            if len(alike) >= self._least or place in taken:
                self._placings |= dict.fromkeys(alike, Placing(place, "by what it is"))


def _without_only_children(placings: dict[int, Placing]) -> dict[int, Placing]:
    """`Choir meetings` for a `Choir/Meetings` that is all there is in `Choir`."""
    places = {placing.place for placing in placings.values()}
    of_subjects = {placing.place for placing in placings.values() if placing.proper_names}
    branches = Counter(place[:depth] for place in places for depth in range(2, len(place) + 1))
    shorter = {}
    for place in of_subjects:
        if len(place) > 2 and branches[place[:-1]] == 1 and place[-1] in ROLES:
            *above, subject, role = place
            shorter[place] = (*above, with_role(subject, role))
    return {
        file: placing._replace(place=shorter.get(placing.place, placing.place))
        for file, placing in placings.items()
    }


def _letters(wording: Wording) -> str:
    return "".join(filter(str.isalnum, plain(wording.name + wording.text)))


def _usual(values: Sequence[T], share: float) -> T | None:
    """The commonest value that is not empty, if at least this share of all are it."""
    for value, count in Counter(filter(None, values)).most_common(1):
        if count >= share * len(values):
            return value
    return None


def _by_subject(groups: list[_Group]) -> tuple[list[tuple[Name, list[_Group]]], list[_Group]]:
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
        if not best or best.aptness < _GOOD_NAME + _FURTHER_FOR_ONE_FILE / files:
            continue
        # A course's code stands for the course, also in groups that have only the code.
        names = (name for number, _ in takers for name in groups[number].names[:6])
        codes = [name.key for name in names if _is_code(name) and name.aptness >= _GOOD_NAME]
        family = free & {number for alias in (key, *codes) for number, _ in suited[alias]}
        subjects.append((best, [groups[number] for number in sorted(family)]))
        free -= family
    return subjects, [groups[number] for number in sorted(free)]


def _is_code(name: Name) -> bool:
    return name.key[-3:].isdigit()


def _telling_labels(groups: list[_Group], parent: Place) -> list[str]:
    """A label for each group, all of one sort as far as can be: that which tells most apart."""
    said = set(plain(" ".join(parent[1:])).split())
    holders = Counter(n.key for group in groups for n in group.names if n.aptness >= _GOOD_NAME)
    said.update(word for key, count in holders.items() if count > 1 for word in key.split())
    sorts = [
        [group.role for group in groups],
        [_own_name(group, said) for group in groups],
        [group.year for group in groups],
        [_keywords(group, said) for group in groups],
        [group.form if group.general != parent else "" for group in groups],
    ]
    sorts = [[label if label not in parent else "" for label in labels] for labels in sorts]
    if len(groups) > 1:
        sorts = [labels for labels in sorts if len(set(labels)) > 1]
        sorts.sort(key=lambda labels: -min(len(set(labels) - {""}), 2))
    return [next((labels[n] for labels in sorts if labels[n]), "") for n in range(len(groups))]


def _unsaid(group: _Group, said: set[str], least: float) -> list[Name]:
    """Its names that say nothing that the folders above it say."""
    names = (name for name in group.names if name.aptness >= least and not _is_code(name))
    return [name for name in names if said.isdisjoint(name.key.split())]


def _own_name(group: _Group, said: set[str]) -> str:
    return next((name.text for name in _unsaid(group, said, 1.5 * _GOOD_NAME)), "")


def _keywords(group: _Group, said: set[str]) -> str:
    """For a group that no one phrase sums up: `Roots & powers`."""
    if len(group.files) < _LARGE_GROUP or not (names := _unsaid(group, said, 0)):
        return ""
    best = names[0]
    for name in names[1:]:
        is_other = name.key[:4] not in best.key and best.key[:4] not in name.key
        if is_other and " " not in best.key + name.key and name.aptness > best.aptness * 0.6:
            return f"{best.text} & {name.text}"
    return best.text
