"""`rules check`. It needs no sorter, since none opens while the rules are broken."""

import os
from typing import NamedTuple

from auto_sorter.errors import SorterError, plain_errors
from auto_sorter.files.paths import shorten
from auto_sorter.rules import checks, document, jsontext
from auto_sorter.rules.document import Document
from auto_sorter.rules.jsontext import BrokenFile, Place
from auto_sorter.rules.rule import Rule, rule_key
from auto_sorter.rules.sharing import IncludedFile
from auto_sorter.sorter.status import sense_problems
from auto_sorter.storage import approvals
from auto_sorter.storage.home import Home
from auto_sorter.storage.included import included_paths, read_included


class Problem(NamedTuple):
    file: str
    line: int
    message: str


class Review(NamedTuple):
    path: str
    rules: int
    errors: list[Problem]
    warnings: list[Problem]


def check_rules(home_path: str) -> Review:
    """All that is wrong with rules.json and the files that it includes."""
    home = Home(home_path)
    if not os.path.exists(home.rules):
        raise SorterError(f"There is no {shorten(home.rules)} yet. `auto-sorter init` writes it.")
    files = _CheckedFiles()
    with plain_errors():
        try:
            own = files.read(home.rules, jsontext.read_limited(home.rules), with_settings=True)
        except BrokenFile as broken:
            return Review(home.rules, 0, _problems(home.rules, broken), [])
    included, errors = [], []
    for path in included_paths(home, own.settings):
        try:
            included.append(IncludedFile(path, files.read(path, read_included(path)).raw_rules))
        except BrokenFile as broken:
            errors += _problems(path, broken)
        except SorterError as error:
            errors.append(files.problem(home.rules, ("settings", "include"), str(error)))
    whole = Document(own.raw, included)
    count = len(own.raw_rules) + len(whole.all_rules) - len(whole.own_rules)
    return Review(home.rules, count, errors, _warnings(home, whole, files))


def _problems(path: str, broken: BrokenFile) -> list[Problem]:
    return [Problem(path, line, message) for line, message in broken.problems]


def _warnings(home: Home, whole: Document, files: _CheckedFiles) -> list[Problem]:
    of_rules = list(checks.warnings(whole.rules, whole.settings))
    of_rules += (
        (rule, "runs no program yet; approve it with `auto-sorter rules allow`")
        for rule in whole.rules
        if rule.runs_program and not approvals.is_allowed(home, rule)
    )
    found = []
    for rule, message in of_rules:
        path = rule.included_from or home.rules
        found.append(files.problem(path, files.place_of(path, rule), f"{rule.text} {message}"))
    for key, message in sense_problems(whole.settings).items():
        found.append(files.problem(home.rules, ("settings", key), message))
    for file in whole.included:
        if file.path != home.rules and files.documents[file.path].raw_settings.get("include"):
            message = "the settings of an included file are not used; include those in rules.json"
            found.append(files.problem(file.path, ("settings", "include"), message))
    return found


class _CheckedFiles:
    """Finds the line of a place in any file that it has read."""

    def __init__(self) -> None:
        self.documents: dict[str, Document] = {}
        self._data: dict[str, bytes] = {}
        self._lines: dict[str, dict[Place, int]] = {}
        self._numbers: dict[str, dict[object, int]] = {}

    def read(self, path: str, data: bytes, *, with_settings: bool = False) -> Document:
        self._data[path] = data
        return self.documents.setdefault(
            path, document.read(data, path, with_settings=with_settings)
        )

    def place_of(self, path: str, rule: Rule) -> Place:
        if path not in self._numbers:
            numbered = list(enumerate(self.documents[path].raw_rules))
            self._numbers[path] = {
                name: number for number, raw in numbered[::-1] for name in (id(raw), rule_key(raw))
            }
        numbers = self._numbers[path]
        return "rules", numbers.get(id(rule.raw), numbers[rule.key])

    def problem(self, path: str, place: Place, message: str) -> Problem:
        if path not in self._lines:
            self._lines[path] = jsontext.locate(jsontext.decode(self._data[path], path))[0]
        return Problem(path, jsontext.line_of(place, self._lines[path]), message)
