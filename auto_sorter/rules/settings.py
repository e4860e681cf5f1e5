"""The `settings` of rules.json."""

import fnmatch
import functools
import os
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from auto_sorter.files.paths import absolute, canonical, is_within
from auto_sorter.rules.jsontext import Mistake, unknown
from auto_sorter.rules.templates import Destination, check_path_text
from auto_sorter.senses.names import fold


class Watched(NamedTuple):
    path: str
    recursive: bool = False
    poll: bool = False


class Settings:
    """Checked values, with defaults filled in. What is wrong is listed in `mistakes`."""

    def __init__(self, raw: dict[str, Any]) -> None:
        self._raw = raw
        self._known: list[str] = []
        self.mistakes: list[Mistake] = []
        self.root = user_home()
        self.root = self._get("root", self._path, self.root)
        self._watch: list[Watched] | None = self._get("watch", _each(self._watched), None)
        self._learn_from: list[str] | None = self._get("learn_from", _each(self._path), None)
        self.exclude = Globs(self._get("exclude", _each(_text), []), self.root)
        self.ignore = Globs(self._get("ignore", _each(_text), []), self.root)
        self.fallback: Destination | None = self._get("fallback", _fallback, None)
        self.auto_delay_seconds: float = self._get("auto_delay_seconds", _seconds, 300.0)
        self.autonomy: bool = self._get("autonomy", _switch, True)
        self.rename: bool = self._get("rename", _switch, True)
        self.include: list[str] = self._get("include", _each(_path_text), [])
        self.notifications: bool = self._get("notifications", _switch, True)
        self.ocr: bool = self._get("ocr", _switch, False)
        self.meaning: bool | str = self._get("meaning", _model, False)
        self.browser_history: bool = self._get("browser_history", _switch, False)
        self.mistakes += [
            unknown("setting", key, self._known, key) for key in raw if key not in self._known
        ]

    @functools.cached_property
    def watch(self) -> list[Watched]:
        if self._watch is None:
            return [Watched(user_folder("Downloads"))]
        return list({watched.path: watched for watched in self._watch}.values())

    @functools.cached_property
    def learn_from(self) -> list[str]:
        if self._learn_from is not None:
            return self._learn_from
        if self.root != user_home():
            return [self.root]
        return [user_folder("Documents"), user_folder("Pictures")]

    @property
    def meaning_model(self) -> str:
        from auto_sorter.senses.optional.meaning import DEFAULT_MODEL

        return os.path.expanduser(self.meaning) if isinstance(self.meaning, str) else DEFAULT_MODEL

    def _get(self, key: str, convert: Callable[[Any], Any], default: Any) -> Any:
        self._known.append(key)
        if self._raw.get(key) is None:
            return default
        try:
            return convert(self._raw[key])
        except Mistake as mistake:
            self.mistakes.append(Mistake(f"{key}: {mistake}", key, *mistake.place))
            return default

    def _path(self, value: Any) -> str:
        return canonical(absolute(_path_text(value), self.root))

    def _watched(self, value: Any) -> Watched:
        entry = value if isinstance(value, dict) else {"path": value}
        keys = ("path", "recursive", "poll", "allow_home")
        for key in entry.keys() - keys:
            raise unknown("key", key, keys, key)
        path = self._path(entry.get("path"))
        holds_home = is_within(fold(user_home()), fold(path))  # Some disks ignore letter case.
        if holds_home and not _switch(entry.get("allow_home", False)):
            raise Mistake(
                f"{path} holds your whole home folder, so everything in it would be sorted; name"
                ' a folder such as ~/Downloads, or write {"path": "~", "allow_home": true}'
            )
        return Watched(path, *(_switch(entry.get(key, False)) for key in ("recursive", "poll")))


class Globs:
    """Patterns that match a name or, if they hold a slash, a path and everything below it."""

    def __init__(self, patterns: Sequence[str], root: str) -> None:
        self.patterns = list(patterns)
        names, paths = [], []
        for pattern in (text.replace("\\", "/").rstrip("/") for text in patterns):
            if "/" in pattern:
                path = fold(absolute(pattern, root))
                paths += [path, os.path.join(path, "*")]
            else:
                names.append(fold(pattern))
        self._name, self._path = (
            re.compile("|".join(map(fnmatch.translate, globs)) or "(?!)")
            for globs in (names, paths)
        )

    def match(self, path: str) -> bool:
        if not self.patterns:
            return False
        folded = fold(path)
        return bool(self._name.match(os.path.basename(folded)) or self._path.match(folded))


def user_home() -> str:
    return os.path.realpath(os.path.expanduser("~"))


def user_folder(name: str) -> str:
    """The user's own Downloads, Documents, Pictures, Music or Videos, whatever they call it."""
    import platformdirs

    folder = os.path.realpath(getattr(platformdirs, f"user_{name.lower()}_dir")())
    # A desktop points the folders that it has turned off at the home folder itself.
    return os.path.join(folder, name) if folder == user_home() else folder


def _each(convert: Callable[[Any], Any]) -> Callable[[Any], list[Any]]:
    def convert_all(value: Any) -> list[Any]:
        converted = []
        for index, entry in enumerate(value if isinstance(value, list) else [value]):
            try:
                converted.append(convert(entry))
            except Mistake as mistake:
                raise mistake.under(index) from None
        return converted

    return convert_all


def _text(value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise Mistake('this must be text in quotes, such as "~/Documents"')
    return value.strip()


def _path_text(value: Any) -> str:
    return check_path_text(_text(value))


def _fallback(value: Any) -> Destination:
    destination = Destination(_text(value), ())
    if destination.is_trash:
        raise Mistake('only a rule or an answer may trash; name a folder, such as "Misc"')
    return destination


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise Mistake("write true or false, without quotes")
    return value


def _model(value: Any) -> bool | str:
    return value if isinstance(value, str) else _switch(value)


def _seconds(value: Any) -> float:
    if type(value) not in (int, float) or not 0 <= value <= 10**9:
        raise Mistake("write a number of seconds without quotes, such as 300")
    return float(value)
