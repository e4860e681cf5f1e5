"""What each key of the full-screen review does. Nothing here draws or reads the keyboard."""

import enum
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from auto_sorter.cli.render import output
from auto_sorter.errors import SorterError
from auto_sorter.sorter.piles import Edit, PileFile, PileFiles, PileGroup, PileReview

_MOST_PAGE_LINES = 100


class Mode(enum.Enum):
    TREE = enum.auto()
    FILES = enum.auto()
    MERGE = enum.auto()  # The cursor looks for the folder to merge into.
    PAGE = enum.auto()  # A text covers the files.
    CONFIRM = enum.auto()
    QUIT = enum.auto()


class Key(NamedTuple):
    names: tuple[str, ...]  # As prompt_toolkit calls them
    shown: str  # At the foot of the screen; empty for a key that goes without saying
    action: Callable[[], None]


class Entry(NamedTuple):
    """A line of text that is being asked for."""

    question: str
    default: str
    submit: Callable[[str], None]
    completes_folders: bool = False
    edits_file_name: bool = False


@dataclass
class Cursor:
    index: int = 0
    top: int = 0  # The first row on the screen
    rows: int = 1

    def visible(self, count: int, rows: int) -> range:
        """The rows to draw of a list of `count`, scrolled so that they include the cursor."""
        self.rows = rows = max(rows, 1)
        margin = 2 if rows > 10 else 0
        self.index = max(0, min(self.index, count - 1))
        top = max(self.index + margin + 1 - rows, min(self.top, self.index - margin))
        self.top = max(0, min(top, count - rows))
        return range(self.top, min(count, self.top + rows))


HELP = (
    "The folders on the left are a plan. Nothing",
    "moves until you confirm it with c.",
    "",
    "✓ accepted   ◐ in part   ✗ left   + new",
    "",
    "accept    file these as shown",
    "rename    change the folder's or file's name",
    "redirect  put the group in another folder",
    "merge     join it with another group",
    "split     divide it into smaller groups",
    "move      refile some; like files follow",
    "leave     keep them where they are, for good",
    "trash     only for clutter, only with t",
    "",
    "What you do not accept goes on waiting.",
    "Afterwards, `auto-sorter undo --batch`",
    "takes back the whole plan.",
)


class Controls:
    def __init__(self, review: PileReview, preview: Callable[[PileFile], list[str]]) -> None:
        self.review = review
        self._preview = preview
        self.mode = Mode.TREE
        self.tree_cursor = Cursor()
        self.file_cursor = Cursor()
        self.searched = ""
        self.marked: set[int] = set()
        self.merging: PileGroup | None = None
        self.page: Sequence[str] = ()
        self.entry: Entry | None = None
        self.message = "Accept a folder with y, or all with a. Nothing moves until you confirm."
        self.is_error = False
        self.is_confirmed: bool | None = None  # None while the review goes on
        self._has_edits = False
        self._mode_before = Mode.TREE
        self._found: PileFiles | None = None
        self._go_to_next_open(start=0)

    @property
    def group(self) -> PileGroup:
        tree = self.review.tree()
        return tree[min(self.tree_cursor.index, len(tree) - 1)]

    @property
    def files(self) -> PileFiles:
        """Those on the right: what the search found, or else the group's."""
        if not self.searched:
            return self.review.files(self.group.key)
        if self._found is None:
            self._found = self.review.search(self.searched)
        return self._found

    def active_keys(self) -> list[Key]:
        if self.mode is Mode.TREE:
            return [*self._tree_keys(), *self._shared_keys(), *self._cursor_keys()]
        if self.mode is Mode.FILES:
            return [*self._file_keys(), *self._shared_keys(), *self._cursor_keys()]
        if self.mode is Mode.MERGE:
            merge = Key(("c-m", "m"), "Enter merge into this folder", self._merge)
            return [merge, Key(("escape",), "Esc cancel", self._go_back), *self._cursor_keys()]
        if self.mode is Mode.PAGE:
            return [Key(("escape", "c-m", "q", "p", "?", " ", "left"), "Esc back", self._go_back)]
        return [
            Key(("y",), "y yes", self._finish),
            Key(("n", "escape"), "n back to the plan", self._go_back),
        ]

    def press(self, name: str) -> None:
        for key in self.active_keys():
            if name in key.names:
                self._attempt(key.action)
                return

    def submit(self, text: str) -> None:
        """End the entry. If the text is refused, the entry stays for another try."""
        entry, self.entry = self.entry, None
        if entry and text.strip():
            self._attempt(lambda: entry.submit(text.strip()))
            if self.is_error:
                self.entry = entry

    def _attempt(self, action: Callable[[], None]) -> None:
        self.message, self.is_error = "", False
        try:
            action()
        except SorterError as error:
            self.message, self.is_error = str(error), True

    # Which keys there are.

    def _tree_keys(self) -> list[Key]:
        review, group = self.review, self.group
        keys = []
        if group.is_clutter:
            keys.append(Key(("t",), "t trash", lambda: self._decide(review.trash)))
        accept = "y accept" if group.folder else ""
        keys += [
            Key(("y", " "), accept, lambda: self._decide(review.accept)),
            Key(("a",), "a accept all", self._accept_all),
        ]
        if group.folder:
            keys.append(Key(("r",), "r rename", self._ask_for_group_name))
        keys.append(Key(("d",), "d redirect", self._ask_for_group_folder))
        if not group.is_clutter:
            keys.append(Key(("m",), "m merge", self._begin_merge))
        if group.folder:
            keys.append(Key(("s",), "s split", lambda: self._follow(review.split(group.key))))
        keys.append(Key(("l",), "l leave", lambda: self._decide(review.leave)))
        is_decided = group.accepted or group.left
        return [
            *keys,
            Key(("right", "c-i", "c-m"), "→ files", self._enter_files),
            Key(("n",), "n reopen" if is_decided else "", self._reopen),
        ]

    def _file_keys(self) -> list[Key]:
        review = self.review
        return [
            Key(("y",), "y accept", lambda: self._edit_files(review.accept_files)),
            Key(("m", "d"), "m move", self._ask_for_file_folder),
            Key(("r",), "r rename", self._ask_for_file_name),
            Key(("k",), "k keep name", lambda: self._edit_files(review.keep_names)),
            Key(("l",), "l leave", lambda: self._edit_files(review.leave_files)),
            Key((" ",), "Space mark", self._mark),
            Key(("*",), "* mark all", self._mark_all),
            Key(("p",), "p preview", lambda: self._show(self._preview(self._file()))),
            Key(("left", "c-i", "escape"), "← folders", self._leave_files),
        ]

    def _shared_keys(self) -> list[Key]:
        return [
            Key(("/",), "/ search", self._ask_for_search),
            Key(("u",), "u undo", self._undo),
            Key(("c",), "c confirm", self._confirm),
            Key(("q",), "q quit", self._quit),
            Key(("?",), "? help", lambda: self._show(HELP)),
        ]

    def _cursor_keys(self) -> list[Key]:
        page = self._cursor().rows
        return [
            Key(("up",), "", lambda: self._step(-1)),
            Key(("down",), "", lambda: self._step(1)),
            Key(("pageup",), "", lambda: self._step(-page)),
            Key(("pagedown",), "", lambda: self._step(page)),
            Key(("home",), "", lambda: self._step(-(10**9))),
            Key(("end",), "", lambda: self._step(10**9)),
        ]

    # Moving about.

    def _cursor(self) -> Cursor:
        return self.file_cursor if self.mode is Mode.FILES else self.tree_cursor

    def _step(self, rows: int) -> None:
        cursor = self._cursor()
        count = len(self.files if self.mode is Mode.FILES else self.review.tree())
        cursor.index = max(0, min(cursor.index + rows, count - 1))
        if cursor is self.tree_cursor:
            self.file_cursor = Cursor()

    def _go_to(self, key: str) -> None:
        for index, group in enumerate(self.review.tree()):
            if group.key == key:
                self.tree_cursor.index = index

    def _go_to_next_open(self, start: int) -> None:
        """Folders with subfolders come last, as accepting one accepts all below it."""
        tree, parents = self.review.tree(), []
        for index in (*range(start, len(tree)), *range(start)):
            group = tree[index]
            if group.count and group.accepted + group.left < group.total:
                if group.count == group.total and index >= start:
                    self.tree_cursor.index = index
                    return
                parents.append(index)
        if parents:
            self.tree_cursor.index = max(parents, key=lambda index: tree[index].depth)

    def _enter_files(self) -> None:
        self.mode = Mode.FILES

    def _leave_files(self) -> None:
        self.mode, self.searched, self.marked = Mode.TREE, "", set()
        self.file_cursor = Cursor()

    def _open(self, mode: Mode) -> None:
        self._mode_before, self.mode = self.mode, mode

    def _go_back(self) -> None:
        self.mode, self.merging = self._mode_before, None

    def _show(self, lines: Sequence[str]) -> None:
        self.page = lines[:_MOST_PAGE_LINES]
        self._open(Mode.PAGE)

    def _ask_for_search(self) -> None:
        self.entry = Entry("Search for", "", self._search)

    def _search(self, text: str) -> None:
        found = self.review.search(text)
        if not found:
            raise SorterError(f'No name, sender, type or folder holds "{text}".')
        self._leave_files()
        self.mode, self.searched, self._found = Mode.FILES, text, found

    # Edits of groups.

    def _note(self, edit: Edit) -> None:
        self.message, self._has_edits, self._found = edit.message, True, None

    def _follow(self, edit: Edit) -> None:
        self._note(edit)
        self._go_to(edit.key)
        self.file_cursor = Cursor()

    def _decide(self, decide: Callable[[str], Edit]) -> None:
        self._follow(decide(self.group.key))
        self._go_to_next_open(self.tree_cursor.index + 1)

    def _accept_all(self) -> None:
        self._note(self.review.accept_all())
        self.message += ". c confirms."
        self._go_to_next_open(start=0)

    def _reopen(self) -> None:
        self._follow(self.review.reopen(self.group.key))

    def _undo(self) -> None:
        edit = self.review.undo_edit()
        if edit is None:
            raise SorterError("There is no edit to undo.")
        self._follow(edit)

    def _ask_for_group_name(self) -> None:
        group = self.group
        self.entry = Entry(
            "Folder name",
            group.title.rpartition("/")[2],
            lambda name: self._follow(self.review.rename(group.key, name)),
        )

    def _ask_for_group_folder(self) -> None:
        key = self.group.key
        self.entry = Entry(
            "To folder",
            "",
            lambda folder: self._follow(self.review.redirect(key, folder)),
            completes_folders=True,
        )

    def _begin_merge(self) -> None:
        self.merging = self.group
        self._open(Mode.MERGE)

    def _merge(self) -> None:
        if self.merging:
            self._follow(self.review.merge(self.merging.key, self.group.key))
        self._go_back()

    # Edits of files: the marked ones, or else the one at the cursor.

    def _file(self) -> PileFile:
        files = self.files
        if not files:
            raise SorterError("No file is here. ← goes back to the folders.")
        return files[min(self.file_cursor.index, len(files) - 1)]

    def _mark(self) -> None:
        self.marked ^= {self._file().id}
        self._step(1)

    def _mark_all(self) -> None:
        self.marked = set() if self.marked else set(self.files.ids())

    def _edit_files(self, change: Callable[[list[int]], Edit]) -> None:
        """The cursor stays in this group, even if the files leave it."""
        key, current = self.group.key, self._file().id
        self._note(change(sorted(self.marked) or [current]))
        self.marked = set()
        self._go_to(key)
        if not self.files or (self.group.key != key and not self.searched):
            self._leave_files()
        elif self._file().id == current:
            self._step(1)

    def _ask_for_file_folder(self) -> None:
        self.entry = Entry(
            f"Move {output.counted(len(self.marked) or 1)} to",
            "",
            lambda folder: self._edit_files(lambda ids: self.review.move(ids, folder)),
            completes_folders=True,
        )

    def _ask_for_file_name(self) -> None:
        file = self._file()
        self.entry = Entry(
            "File name",
            file.new_name,
            lambda name: self._note(self.review.rename_file(file.id, name)),
            edits_file_name=True,
        )

    # The end.

    def _confirm(self) -> None:
        totals = self.review.totals()
        if not (totals.to_move or totals.to_trash or totals.left):
            raise SorterError("Nothing is accepted yet. y accepts a folder, and a accepts all.")
        self._open(Mode.CONFIRM)

    def _quit(self) -> None:
        if self._has_edits:
            self._open(Mode.QUIT)
        else:
            self.is_confirmed = False

    def _finish(self) -> None:
        self.is_confirmed = self.mode is Mode.CONFIRM
