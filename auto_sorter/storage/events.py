"""The lines of history.jsonl. Paths are absolute, and times are Unix seconds."""

from typing import Any, Literal

import msgspec

from auto_sorter.files.item import Stamp

# Why a file moved: the user's answer, an `always` rule, earned trust, `apply` or `--yes`, an undo.
Cause = Literal["answer", "rule", "trust", "unconfirmed", "undo"]
Channel = Literal["asked", "taught", "dragged", "reviewed", "imported"]


class Base(
    msgspec.Struct, kw_only=True, omit_defaults=True, tag_field="type", tag=str.lower, gc=False
):
    id: int = 0
    time: float = 0.0


class Move(Base):
    """The intent to move, written before anything happens."""

    source: str
    target: str
    stamp: Stamp
    cause: Cause
    batch: int = 0  # The first move of the same run.
    lesson: int = 0  # The answer or example that stands or falls with it.
    undoes: int = 0
    rules: str = ""  # The keys of the rules that chose the target, separated by spaces.
    probability: float = 0.0
    arrived: int = 0
    made: int = 0  # How many of the folders above the target were made for it.
    trash: bool = False
    digest: str = ""  # Of a small file's bytes, to know it again after an editor replaced it.


class Moved(Base):
    move: int
    stamp: Stamp
    born_ns: int = 0
    used: str = ""  # The folder, if the user has not vouched for it.
    trusted: bool = False


class Failed(Base):
    move: int


class Lost(Base):
    """The file is no longer where this move put it, so the move cannot be undone."""

    move: int


class Example(Base):
    """A file that the user filed, found by `learn` or accepted with a group."""

    path: str
    stamp: Stamp
    features: list[str]
    folder: str
    filed: float
    train: bool = False  # Whether it also steps the trust weights.


class Answer(Base):
    path: str
    stamp: Stamp
    features: list[str]
    folder: str  # Empty for a bare no.
    channel: Channel
    proposed: str = ""  # The first option.
    guess: str = ""  # The learner's own first choice, if the answer counts for the gate.
    probability: float = 0.0
    distrusts: str = ""  # A folder that was, or would have been, wrongly filed to without asking.
    judges: int = 0  # The move that it confirms or corrects.
    overrules_trust: bool = False  # That move was made on earned trust, and was wrong.
    replaces: int = 0  # An earlier lesson from the same file.
    right_rules: list[str] = []
    wrong_rules: list[str] = []
    pinned: dict[str, Any] | None = None  # The rule written for "always".
    meaning: dict[str, float] | None = None
    seconds: float | None = None


class Retract(Base):
    lesson: int


class Distrust(Base):
    """A move to this folder was undone."""

    folder: str
    automatic: bool = False


class Mark(Base):
    """left: never ask. undone, backlog: never move unasked."""

    kind: Literal["left", "undone", "backlog"]
    path: str
    stamp: Stamp
    born_ns: int = 0


class Mute(Base):
    """A learned rule was deleted from rules.json, or put back."""

    condition: tuple[str, str]
    folder: str
    muted: bool


class Hide(Base):
    """All of a folder's learned rules were deleted, or one was put back."""

    folder: str
    hidden: bool


class Rename(Base):
    old: str
    new: str


class Place(Base):
    """inbox, tree: first watched, flat or recursively. drive: a mount point. folder: one in use."""

    kind: Literal["inbox", "tree", "drive", "folder"]
    path: str
    inode: int = 0


class Prune(Base):
    """Moves before this time, to this folder if one is given, are no longer listed."""

    before: float
    under: str = ""


Event = (
    Move
    | Moved
    | Failed
    | Lost
    | Example
    | Answer
    | Retract
    | Distrust
    | Mark
    | Mute
    | Hide
    | Rename
    | Place
    | Prune
)
