"""The full-screen review as lines of styled text. Only the rows that are visible are looked at."""

import textwrap
from collections.abc import Sequence

from prompt_toolkit.styles import Style

from auto_sorter.cli.prompt.pile.controls import Controls, Mode
from auto_sorter.cli.render import output
from auto_sorter.cli.render.cells import cut, elided, padded, width_of
from auto_sorter.sorter.piles import PileFile, PileGroup, PileTotals

Line = list[tuple[str, str]]  # Pairs of a style and a text

STYLE = Style.from_dict(
    {
        "title": "bold",
        "dim": "ansibrightblack",
        "cursor": "reverse",
        "resting": "bold underline",  # The cursor of the side that the keys do not act on
        "accepted": "ansigreen",
        "left": "ansibrightblack",
        "clutter": "ansiyellow",
        "marked": "ansicyan",
        "key": "bold ansicyan",
        "error": "bold ansired",
    }
)
FOOT_ROWS = 3  # The message or the entry, and two rows of keys
_FRAME_ROWS = 3  # The heading, and a rule above and below the panes
_ROWS_PER_FILE = 2
_FILE_SIGNS = {"open": " ", "accepted": "✓", "left": "✗"}
_TREE_MARGINS = 11  # Around a label: its sign, the + of a new folder, and the count
_SHORTEST_OLD_NAME = 10


def body(controls: Controls, columns: int, rows: int, remark: str) -> list[Line]:
    """All above the foot. `remark` ends the heading."""
    height = max(1, rows - FOOT_ROWS - _FRAME_ROWS)
    groups, cursor = controls.review.tree(), controls.tree_cursor
    widest = max(2 * group.depth + len(group.label) for group in groups) + _TREE_MARGINS
    tree_width = min(widest, columns * 2 // 5)
    files_width = columns - tree_width - 3
    tree = _tree(controls, tree_width, height)
    files = _right_side(controls, files_width, height)
    lines = [_heading(controls.review.totals(), columns, remark)]
    lines.append(_rule("┬", tree_width, files_width, "↑", cursor.top))
    for row in range(height):
        left = tree[row] if row < len(tree) else [("", " " * tree_width)]
        lines.append([*left, ("class:dim", " │ "), *(files[row] if row < len(files) else [])])
    lines.append(_rule("┴", tree_width, files_width, "↓", len(groups) - cursor.top - height))
    return lines


def _rule(joint: str, left: int, right: int, arrow: str, hidden_rows: int) -> Line:
    more = f"── {arrow} {hidden_rows:,} more " if hidden_rows > 0 else ""
    return [("class:dim", f"{more.ljust(left, '─')}─{joint}─{'─' * right}")]


def message(controls: Controls, columns: int) -> Line:
    text, style = controls.message, "class:error" if controls.is_error else ""
    if controls.mode is Mode.CONFIRM:
        text, style = "Carry out this plan?", "class:title"
    elif controls.mode is Mode.QUIT:
        text, style = "Quit, and drop your edits? Nothing has moved.", "class:title"
    elif controls.merging and not text:
        text = f"Merge {controls.merging.title} into which folder? Choose it with ↑ and ↓."
    elif controls.mode is Mode.FILES and controls.files and not text:
        file = controls.files[min(controls.file_cursor.index, len(controls.files) - 1)]
        return [("class:dim", " " + elided(_renaming(file), columns - 2))]
    return [(style, " " + cut(text, columns - 2))]


def key_rows(controls: Controls, columns: int) -> list[Line]:
    if controls.entry and controls.is_error:
        return [[("class:error", f" {part}")] for part in _wrapped(controls.message, columns - 2)]
    labels = [key.shown for key in controls.active_keys() if key.shown]
    if controls.entry:
        labels = ["Enter done", "Esc cancel"]
        if controls.entry.completes_folders:
            labels.append("Tab complete")
    lines: list[Line] = [[]]
    for label in labels:
        if sum(len(text) for _, text in lines[-1]) + len(label) >= columns:
            lines.append([])
        key, _, meaning = label.partition(" ")
        lines[-1] += [("class:key", f" {key}"), ("", f" {meaning} ")]
    return lines


def _heading(totals: PileTotals, columns: int, remark: str) -> Line:
    counts = {
        "accepted": totals.to_move,
        "to trash": totals.to_trash,
        "left": totals.left,
        "open": totals.open,
    }
    title = f" Plan for {output.counted(totals.files)}"
    rest = "   " + " · ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    room = columns - len(title) - len(rest) - 1
    return [("class:title", title), ("", rest), ("class:dim", remark.rjust(room)[: max(room, 0)])]


def _tree(controls: Controls, width: int, height: int) -> list[Line]:
    tree, cursor = controls.review.tree(), controls.tree_cursor
    lines = []
    for index in cursor.visible(len(tree), height):
        group = tree[index]
        sign, style = _group_state(group)
        if controls.merging and group.key == controls.merging.key:
            sign, style = "●", "class:marked"
        if index == cursor.index and not controls.searched:
            is_active = controls.mode in (Mode.TREE, Mode.MERGE)
            style += " class:cursor" if is_active else " class:resting"
        lines.append([(style, _group_row(group, sign, width))])
    return lines


def _group_state(group: PileGroup) -> tuple[str, str]:
    if group.left == group.total:
        return "✗", "class:left"
    if group.accepted + group.left == group.total:
        return "✓", "class:accepted"
    sign = "◐" if group.accepted or group.left else " "
    return sign, "class:clutter" if group.is_clutter else ""


def _group_row(group: PileGroup, sign: str, width: int) -> str:
    lead = f" {sign} {'  ' * group.depth}"
    count = f" {output.size_text(group.size)}" if group.is_clutter else f" {group.total:,}"
    new = " +" if group.is_new else ""
    room = width - len(lead) - len(count)
    return lead + padded(cut(group.label, room - len(new)) + new, room) + count


def _right_side(controls: Controls, width: int, height: int) -> list[Line]:
    if controls.mode is Mode.PAGE:
        return [[("", part)] for line in controls.page for part in _wrapped(line, width)]
    if controls.mode is Mode.CONFIRM:
        lines = _plan_in_words(controls.review.totals())
        return [[("", part)] for line in lines for part in _wrapped(line, width)]
    files, cursor = controls.files, controls.file_cursor
    title, remark = _files_heading(controls, len(files))
    shown = cursor.visible(len(files), (height - 2) // _ROWS_PER_FILE)
    place = f" {cursor.index + 1:,}/{len(files):,}" if controls.mode is Mode.FILES else ""
    room = width - len(place)
    rows: list[Line] = [
        [("class:title", padded(elided(title, room), room)), ("class:dim", place)],
        [("class:dim", cut(remark, width))],
    ]
    titles = {g.key: g.title for g in controls.review.tree()} if controls.searched else {}
    for index, file in zip(shown, files[shown.start : shown.stop], strict=True):
        has_cursor = index == cursor.index and controls.mode is Mode.FILES
        folder = titles.get(file.group, "")
        rows += _file_rows(file, width, has_cursor, file.id in controls.marked, folder)
    return rows


def _files_heading(controls: Controls, count: int) -> tuple[str, str]:
    if controls.searched:
        return f'Search for "{controls.searched}"', output.counted(count)
    group = controls.group
    parts = [output.counted(count)]
    if group.is_clutter:
        parts.append(f"frees {output.size_text(group.size)}")
    if group.reason and group.count == group.total:
        parts.append(group.reason)
    return group.title + (" (new)" if group.is_new else ""), " · ".join(parts)


def _file_rows(
    file: PileFile, width: int, has_cursor: bool, is_marked: bool, folder: str
) -> list[Line]:
    sign, style = _FILE_SIGNS[file.state], f"class:{file.state}"
    if is_marked:
        sign, style = "●", "class:marked"
    if has_cursor:
        style += " class:cursor"
    room, names = width - 2, file.name
    if file.new_name != file.name:
        spare = room - width_of(f" → {file.new_name}")
        old = f"{elided(file.name, spare)} " if spare >= _SHORTEST_OLD_NAME else ""
        names = f"{old}→ {file.new_name}"
    about = [file.held, folder, file.summary or output.size_text(file.size)]
    if file.companions:
        about.append(f"with {output.counted(file.companions, 'companion')}")
    return [
        [(style, f"{sign} {padded(elided(names, room), room)}")],
        [("class:dim", "    " + cut(" · ".join(filter(None, about)), width - 4))],
    ]


def _renaming(file: PileFile) -> str:
    return file.name if file.new_name == file.name else f"{file.name} → {file.new_name}"


def _plan_in_words(totals: PileTotals) -> list[str]:
    lines = []
    if totals.to_move:
        lines.append(f"Move {output.counted(totals.to_move)}.")
    if totals.new_folders:
        lines.append(f"Make {output.counted(totals.new_folders, 'new folder')}.")
    if totals.to_trash:
        freed = output.size_text(totals.freed_bytes)
        lines.append(f"Trash {output.counted(totals.to_trash)}, which frees {freed}.")
    if totals.left:
        lines.append(f"Leave {output.counted(totals.left)} for good.")
    if totals.open:
        lines.append(f"Let {output.counted(totals.open)} go on waiting.")
    return [*lines, "", "`auto-sorter undo --batch` takes back every move and new folder."]


def _wrapped(text: str, width: int) -> Sequence[str]:
    return [cut(line, width) for line in textwrap.wrap(text, max(width, 1))] or [""]
