"""The lines of history.jsonl. In memory, paths are absolute. Times are Unix seconds.

Tags and field names are the stored format: changing one needs a migration.
"""

from typing import Annotated, Any, Literal

import msgspec

from auto_sorter.files.item import Stamp

Path = Annotated[str, "path"]
# Why a file moved: the user's answer, an `always` rule, earned trust, `apply` or `--yes`, an undo.
Cause = Literal["answer", "rule", "trust", "unconfirmed", "undo"]
Channel = Literal["asked", "taught", "dragged", "reviewed", "imported"]


class Base(msgspec.Struct, kw_only=True, omit_defaults=True, tag_field="type", gc=False):
    id: int = 0
    time: float = 0.0


class Intent(Base, tag="intent"):
    """A step that is about to be taken, written before anything happens.

    An item's first intent is the move of its main file. Its other intents follow at once.
    """

    source: Path
    target: Path  # Empty for a step that makes nothing, such as a tag.
    stamp: Stamp
    cause: Cause
    kind: str = "move"
    role: Literal["main", "companion", "further"] = "main"
    argument: str = ""  # A tag, or a command.
    batch: int = 0  # The same for all steps of one run.
    undoes: int = 0
    rules: str = ""  # The keys of the rules that chose the target, separated by spaces.
    probability: float = 0.0
    arrived: int = 0
    made: int = 0  # How many of the folders above the target were made for it.
    digest: str = ""  # Of a small file's bytes, to know it again after an editor replaced it.


class Done(Base, tag="done"):
    step: int
    stamp: Stamp  # Of what is now at the target.
    born_ns: int = 0
    used: Path = ""  # The folder, if the user has not vouched for it.
    trusted: bool = False


class Reversal(Base, tag="reversal"):
    """A companion has moved, but the rest of its item could not, so it is about to go back."""

    step: int
    stamp: Stamp


class Failed(Base, tag="failed"):
    step: int


class Lost(Base, tag="lost"):
    """The file is no longer where this step put it, so the step cannot be undone."""

    step: int


class Lesson(Base, kw_only=True):
    """The user's word on where a file belongs, and what it is called there."""

    path: Path  # Where the file was at the time.
    stamp: Stamp
    features: str  # Sealed.
    version: int = 1  # Of the features.
    folder: Path  # Empty for a bare no.
    name: str = ""  # In that folder, if it differs from the one in `path`.
    arrived_as: str = ""  # Before the sorter renamed it, if that differs from the one in `path`.
    offered: str = ""  # The new name that the user was offered for that folder.
    pattern: str = ""  # How its name follows from its facts.
    sender: str = ""  # A keyed hash of its issuer.
    move: int = 0  # The step that brought it to the folder.
    replaces: int = 0  # An earlier lesson from the same file.


class Example(Lesson, tag="example", kw_only=True):
    """A file that the user filed, found by `learn` or accepted with a group."""

    filed: float
    train: bool = False  # Whether it also adapts the weights.


class Answer(Lesson, tag="answer", kw_only=True):
    channel: Channel
    proposed: Path = ""  # The first option.
    guess: Path = ""  # The learner's own first choice, if the answer counts for the gate.
    probability: float = 0.0
    distrusts: Path = ""  # A folder that was, or would have been, wrongly filed to without asking.
    judges: int = 0  # The move that it confirms or corrects.
    overrules_trust: bool = False  # That move was made on earned trust, and was wrong.
    right_rules: list[str] = []
    wrong_rules: list[str] = []
    pinned: dict[str, Any] | None = None  # The rule written for "always".
    meaning: dict[Path, float] | None = None
    seconds: float | None = None


class Retract(Base, tag="retract"):
    lesson: int


class Distrust(Base, tag="distrust"):
    """A move to this folder was undone."""

    folder: Path
    automatic: bool = False


class Mark(Base, tag="mark"):
    """left: never ask. undone: never move unasked. backlog: the daemon never moves it unasked."""

    kind: Literal["left", "undone", "backlog"]
    path: Path
    stamp: Stamp
    born_ns: int = 0


class Unmark(Base, tag="unmark"):
    kind: Literal["left", "undone", "backlog"]
    path: Path


class Restamp(Base, tag="restamp"):
    """The file at this path is the one that was known there, restored from a backup."""

    path: Path
    stamp: Stamp
    born_ns: int = 0


class Mute(Base, tag="mute"):
    """A learned rule was deleted from rules.json, or put back."""

    condition: tuple[str, str]
    folder: Path
    muted: bool


class Hide(Base, tag="hide"):
    """All of a folder's learned rules were deleted, or one was put back."""

    folder: Path
    hidden: bool


class Rename(Base, tag="rename"):
    """The user renamed or moved a folder."""

    old: Path
    new: Path


class Place(Base, tag="place"):
    """A folder that the sorter has come to know.

    inbox, tree: first watched, flat or recursively. drive: a mount point. folder: one in use.
    home: the sorter's own, whose inode changes when it is restored from a backup.
    """

    kind: Literal["inbox", "tree", "drive", "folder", "home"]
    path: Path
    inode: int = 0


class Prune(Base, tag="prune"):
    """Moves before this time, to this folder if one is given, are no longer listed."""

    before: float
    under: Path = ""


Event = (
    Intent
    | Done
    | Reversal
    | Failed
    | Lost
    | Example
    | Answer
    | Retract
    | Distrust
    | Mark
    | Unmark
    | Restamp
    | Mute
    | Hide
    | Rename
    | Place
    | Prune
)
