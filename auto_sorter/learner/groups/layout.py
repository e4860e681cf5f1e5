"""From groups to a tree of folders with names."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from auto_sorter.learner.groups.description import Description, usual
from auto_sorter.learner.groups.grouping import Progress
from auto_sorter.learner.groups.naming import FILES_TO_RECUR, Name, Naming, by_rival_subjects
from auto_sorter.learner.groups.phrases import course_in, headings, phrases_of
from auto_sorter.learner.groups.placing import MOST_LEVELS, Place, Placing
from auto_sorter.learner.groups.roles import LEADING_ROLES, ROLES, STUDY_ROLES, with_role
from auto_sorter.learner.groups.special import as_special, place_special
from auto_sorter.learner.groups.subjects import (
    GOOD_NAME,
    LARGE_GROUP,
    Group,
    by_subject,
    is_code,
    keywords,
    telling_labels,
)
from auto_sorter.learner.words import plain

_NAME_ENOUGH = 0.7  # A weaker word gets a second beside it.
_MOST_STRAYS = 0.2
_UNDIVIDED_FILES = 16  # So many fit on a screen, and need no folders below.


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
            if found := as_special({file: self._files[file] for file in files}):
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
        special = {file: found for file, found in candidates.items() if found.special}
        self._placings |= place_special(special, self._least)
        self._place_loose([file for file, found in candidates.items() if not found.special])
        return _without_only_children(self._placings)

    def name_parts(self, parts: Sequence[Sequence[int]], parent: Place) -> list[str]:
        """Names that tell the parts of one folder apart; empty for a part that nothing does."""
        naming = Naming()
        samples = [naming.sample([self._files[f].wording for f in files[:200]]) for files in parts]
        groups = [
            self._group(f[:200], naming.names(s)) for f, s in zip(parts, samples, strict=True)
        ]
        return telling_labels(groups, parent)

    def _group(self, files: Sequence[int], names: list[Name]) -> Group:
        members = [self._files[file] for file in files]
        general = usual([file.general for file in members], 0) or (self._documents,)
        role = usual([file.role for file in members], 0.4) or ""
        year = usual([file.year for file in members], 0.7) or ""
        form = usual([file.form for file in members], 0.7) or ""
        return Group(
            list(files), names, general, role or (form if form in LEADING_ROLES else ""), year, form
        )

    def _strays(self, group: Group) -> set[int]:
        """Files that have neither the group's role nor its best names, and do not belong in it.

        Either nearly all the others have them, or the file has a place of its own, as a contract.
        """
        keys = [name.key.split()[0] for name in group.names[:3] if name.aptness >= GOOD_NAME / 2]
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

    def _place_groups(self, groups: list[Group]) -> list[int]:
        """Returns the files of those groups that are too small or vague for a folder."""
        loose: list[int] = []
        # A few recipes need no folders below Recipes.
        sizes = Counter(group.role for group in groups for _ in group.files)
        for group in groups:
            if group.role in LEADING_ROLES and sizes[group.role] <= _UNDIVIDED_FILES:
                group.names = []
        subjects, nameless = by_subject(groups)
        for subject, family in subjects:
            files = [file for group in family for file in group.files]
            if len(files) < self._least:
                loose += files
                continue
            above, text = self._above(family), self._with_title(subject, files)
            own = text
            if len(family) == 1 and subject.aptness < _NAME_ENOUGH and above[-1] != "Courses":
                text = keywords(family[0], set()) or text
            placing = Placing((*above, text), f'about "{subject.text}"', (own,))
            self._subjects[subject.key] = placing
            self._divide(family, placing)
        by_place: defaultdict[Place, list[Group]] = defaultdict(list)
        for group in nameless:
            if group.role and len(group.files) >= self._least:
                by_place[self._for_role(group.role, group.general)].append(group)
            elif len(group.files) >= max(LARGE_GROUP, self._least):
                by_place[group.general].append(group)
            else:
                loose += group.files
        for place, family in by_place.items():
            self._divide(family, Placing(place, "alike"), is_shared=place == family[0].general)
        return loose

    def _with_title(self, subject: Name, files: list[int]) -> str:
        """A course's code says little, so it gets the title that any of its files gives it."""
        if not is_code(subject):
            return subject.text
        wordings = (self._files[file].wording for file in files[:_UNDIVIDED_FILES])
        found = (course_in(headings(wording.text, _UNDIVIDED_FILES)) for wording in wordings)
        title = usual([title for code, title in found if code == subject.text], 0)
        return f"{subject.text} {title}" if title else subject.text

    def _above(self, family: list[Group]) -> Place:
        """Where the folder for a subject goes."""
        members = [self._files[file] for group in family for file in group.files]
        general = usual([member.general for member in members], 0.5) or (self._documents,)
        if sum(member.role in STUDY_ROLES for member in members) >= 0.3 * len(members):
            return self._documents, "Courses"
        role = usual([group.role for group in family for _ in group.files], 0.5)
        return self._for_role(role, general) if role and role in LEADING_ROLES else general

    def _for_role(self, role: str, general: Place) -> Place:
        return general[0] if role == "Wallpapers" else self._documents, role

    def _divide(self, groups: list[Group], placing: Placing, is_shared: bool = False) -> None:
        """Put groups in a folder, or in folders below it. Loose files are in one that is shared."""
        place, labels = placing.place, [""] * len(groups)
        count = sum(len(group.files) for group in groups)
        if len(place) <= MOST_LEVELS:
            if is_shared or (count > _UNDIVIDED_FILES and len(groups) > 1):
                labels = telling_labels(groups, place)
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

    def _have_one_role(self, groups: list[Group]) -> bool:
        roles = [self._files[file].role for group in groups for file in group.files]
        return len(roles) >= LARGE_GROUP and bool(usual(roles, 0.6))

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
