"""Rules that can never fire, or never win. It finds the plain cases, and raises no false alarm."""

import itertools
import os
import re
from collections.abc import Iterator, Sequence

from auto_sorter.files.paths import is_within
from auto_sorter.files.ready import is_passed_over
from auto_sorter.rules import quantities
from auto_sorter.rules.condition import Condition
from auto_sorter.rules.conditions.contents import listed_doctypes
from auto_sorter.rules.conditions.names import listed_kinds
from auto_sorter.rules.conditions.places import named_folder
from auto_sorter.rules.conditions.sizes import size_limits
from auto_sorter.rules.conditions.times import age_limits
from auto_sorter.rules.outranking import covers, outranked
from auto_sorter.rules.rule import Rule
from auto_sorter.rules.settings import Settings
from auto_sorter.rules.steps import Command
from auto_sorter.senses.kinds import kind_of
from auto_sorter.senses.names import fold

_SCRIPT_OPTIONS = ("-c", "-lc", "-ec", "-e", "/c", "-command")
_INTERPRETER = r"((ba|da|z|k|fi)?sh|cmd|powershell|pwsh|python[\d.]*|perl|ruby|node|osascript)"


def warnings(rules: Sequence[Rule], settings: Settings) -> Iterator[tuple[Rule, str]]:
    """What is amiss with each of the user's rules, with the remedy."""
    beaten = dict(outranked(rules))
    for rule in rules:
        if rule.source:
            continue
        parts = list(rule.condition.necessary_parts())
        if _contradicts_itself(rule, parts):
            yield rule, "can never fire: its conditions contradict each other; remove one"
        elif reason := _why_no_file_comes(parts, settings):
            yield rule, f"can never fire: {reason}"
        elif rule in beaten:
            yield rule, f"can never win: {beaten[rule]}"
        if caution := script_caution(rule):
            yield rule, caution


def script_caution(rule: Rule) -> str:
    """Whoever names a download could write the script's next command."""
    for step in rule.steps:
        if isinstance(step.argument, Command):
            program, *words = step.argument.words
            name = os.path.basename(program).lower().removesuffix(".exe")
            pairs = itertools.pairwise(words)
            scripts = [script for option, script in pairs if option.lower() in _SCRIPT_OPTIONS]
            has_value = any(re.search(r"(?<!\{)\{\w", script) for script in scripts)
            if has_value and re.fullmatch(_INTERPRETER, name):
                return (
                    "puts a placeholder into a script, where a file's name could run as a command;"
                    ' pass it as an argument, like ["sh", "-c", "lp \\"$1\\"", "sh", "{path}"]'
                )
    return ""


def _contradicts_itself(rule: Rule, parts: list[Condition]) -> bool:
    def patterns(kind: str) -> list[str]:
        return [part.pattern for part in parts if part.type == kind]

    endings = [part.test.needles for part in parts if part.type == "extension"]
    kinds = [listed_kinds(pattern) for pattern in patterns("kind")]
    if patterns("size"):
        kinds = [listed - {"folder"} for listed in kinds]  # A folder has no size.
    if kinds and not any("folder" in listed for listed in kinds):
        kinds += ({str(kind_of(end.rpartition(".")[2])) for end in some} for some in endings)
    only_folders = any(listed == {"folder"} for listed in kinds)
    return (
        _excludes_what_it_requires(rule, parts)
        or any(_share_no_ending(first, second) for first in endings for second in endings)
        or _share_nothing(kinds)
        or _share_nothing([listed_doctypes(pattern) for pattern in patterns("doctype")])
        or _share_nothing([quantities.weekdays(pattern) for pattern in patterns("weekday")])
        or _share_nothing([quantities.minutes_of_day(pattern) for pattern in patterns("time")])
        or _is_impossible([size_limits(pattern) for pattern in patterns("size")])
        or _is_impossible([age_limits(pattern) for pattern in patterns("age")])
        or _is_impossible([age_limits(pattern) for pattern in patterns("arrived")])
        or (only_folders and any(part.test.reads for part in parts))
    )


def _excludes_what_it_requires(rule: Rule, parts: list[Condition]) -> bool:
    if not parts:
        return False
    required = Condition(*parts[0][:3], required=[Condition(*part[:3]) for part in parts])
    return any(covers(no, required) for part in (rule.condition, *parts) for no in part.excluded)


def _share_no_ending(first: Sequence[str], second: Sequence[str]) -> bool:
    return not any(a.endswith(b) or b.endswith(a) for a in first for b in second)


def _share_nothing(sets: Sequence[set[str]] | Sequence[set[int]]) -> bool:
    return bool(sets) and not sets[0].intersection(*sets[1:])


def _is_impossible(groups: list[list[quantities.Limit]]) -> bool:
    limits = [limit for group in groups for limit in group]
    near_limits = (limit.amount + step for limit in limits for step in (-0.5, 0, 0.5))
    return bool(limits) and not any(v >= 0 and quantities.fits(v, limits) for v in near_limits)


def _why_no_file_comes(parts: list[Condition], settings: Settings) -> str:
    for part in parts:
        if part.type in ("folder", "parent") and not _is_watched(part, settings):
            return (
                f'{part.pattern} is not watched; add it to the setting "watch", or sort it with'
                " `auto-sorter sort FOLDER`"
            )
        if part.type in ("keyword", "name") and all("/" in text for text in _texts(part)):
            return 'no name holds a slash; for where a file lies, use the type "folder"'
        if names := _sample_names(part):
            if all(map(is_passed_over, names)):
                return "hidden and system files are never sorted; remove the rule"
            if all(map(settings.ignore.match, names)):
                return 'the setting "ignore" passes over such files; remove one of the two'
    return ""


def _texts(part: Condition) -> tuple[str, ...]:
    return (part.pattern,) if part.type == "name" else part.test.needles


def _sample_names(part: Condition) -> list[str]:
    """Names that match and have nothing else in common."""
    if part.type == "extension":
        return [stem + ending for stem in ("a", "7 z") for ending in part.test.needles]
    if part.type == "name" and "[" not in part.pattern:
        return [
            part.pattern.replace("*", run).replace("?", run[0]).replace("#", digits)
            for run, digits in (("a", "1"), ("7 z.q", "90"))
        ]
    return []


def _is_watched(part: Condition, settings: Settings) -> bool:
    folder = named_folder(part.pattern)
    if not os.path.isabs(folder):
        return True
    return any(
        folder == fold(watched.path)
        or (part.type == "folder" and is_within(fold(watched.path), folder))
        or (watched.recursive and is_within(folder, fold(watched.path)))
        for watched in settings.watch
    )
