"""`sorter.watching`: what the daemon and `watch` need beyond `sorter.sorting`."""

import math
import os
from collections.abc import Sequence

from auto_sorter.errors import SorterError
from auto_sorter.files import drives, ready
from auto_sorter.files.item import Item
from auto_sorter.files.paths import shorten
from auto_sorter.files.system import birth_ns
from auto_sorter.filing.hand_moves import HandMoves
from auto_sorter.filing.inbox import Waiting
from auto_sorter.filing.parts import Parts
from auto_sorter.filing.proposal import Proposal
from auto_sorter.rules.file_view import FileView
from auto_sorter.rules.settings import Watched
from auto_sorter.senses.kinds import kind_of
from auto_sorter.senses.names import ending_of
from auto_sorter.storage import events
from auto_sorter.storage.database.core import Marks

__all__ = ["Watched", "Watching"]

_KINDS_TO_VIEW = frozenset(
    {"document", "spreadsheet", "presentation", "ebook", "mail", "picture", "video", "audio"}
)


class Watching:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._store = parts.store
        self.clock = parts.store.clock
        self._document: object = None
        self._rules: object = None

    @property
    def changing_names(self) -> list[str]:
        """The files in the home whose change is worth a `follow_rules`."""
        return [
            os.path.basename(self._store.home.rules),
            os.path.basename(self._store.home.history),
        ]

    @property
    def inboxes(self) -> Sequence[Watched]:
        return self._store.settings.watch

    @property
    def wants_notifications(self) -> bool:
        return self._store.settings.notifications

    @property
    def delay_seconds(self) -> float:
        return self._store.settings.auto_delay_seconds

    def hand_moves(self) -> HandMoves:
        return HandMoves(self._parts)

    def rest(self) -> None:
        """Free what only work needs."""
        self._parts.rest()
        self._store.database.rest()

    def follow_rules(self) -> tuple[bool, bool]:
        """Take in changes. Tell whether rules.json has changed, and whether a verdict may."""
        self._parts.refresh()
        document = self._store.rules_file.document
        if document is self._document:
            return False, False
        self._document = document
        self._store.publish()  # Answers that were given while the file was broken.
        self._parts.note_drives()
        own_rules = [rule for rule in document.rules if rule.source != "learned"]
        rules = document.raw_settings, [rule.raw | {"confidence": 0} for rule in own_rules]
        before, self._rules = self._rules, rules
        return True, rules != before

    def waiting(self, inbox: Watched) -> Waiting:
        """What lies in a folder before it is first listed here is never moved unasked."""
        if drive := drives.absent_drive(inbox.path, self._store.database.places("drive")):
            raise SorterError(
                f"Cannot watch {shorten(inbox.path)}. Plug in the drive at {shorten(drive)}."
            )
        place = events.Place("tree" if inbox.recursive else "inbox", inbox.path)
        if inbox.path not in self._store.database.places(place.kind):
            self._mark_backlog(inbox, place)
        return self._parts.inboxes().waiting(inbox)

    def _mark_backlog(self, inbox: Watched, place: events.Place) -> None:
        try:
            items, _ = ready.list_inbox(inbox.path, inbox.recursive)
        except OSError as error:
            raise SorterError.from_os(f"Cannot read {shorten(inbox.path)}", error) from error
        members = (member for item in items for member in item.members)
        marks = [events.Mark("backlog", m.path, m.stamp, birth_ns(m.path)) for m in members]
        with self._store.locked():
            if inbox.path not in self._store.database.places(place.kind):
                self._store.record([*marks, place])

    def backlog_among(self, items: Sequence[Item]) -> list[Item]:
        marks = Marks(self._store.database, items)
        return [item for item in items if "backlog" in marks.of(item)]

    def news_among(self, items: Sequence[Item]) -> list[Item]:
        """Without those that the user knows of, having left them or taken them back."""
        marks = Marks(self._store.database, items)
        return [item for item in items if not marks.of(item)]

    def propose(self, item: Item) -> Proposal:
        """With everything read that a question needs."""
        return self._parts.propose(item, afresh=True)

    def next_turn(self, item: Item) -> float:
        """When a rule about age may come to match it."""
        file = FileView(item, self._parts.reader, self.clock())
        turn = self._store.rules_file.document.index.next_turn(file)
        return math.inf if turn is None else turn

    def lacks_origin(self, item: Item) -> bool:
        """Whether a rule could use an origin that the browser's history does not hold yet."""
        if not self._store.settings.browser_history:
            return False
        rules = self._store.rules_file.document.rules
        is_used = any(part.type == "origin" for rule in rules for part in rule.condition.parts())
        return is_used and not self._parts.reader.origin(item)

    def summary(self, path: str) -> str:
        """What a file is, such as "Invoice · Acme Ltd · 7 Nov 2026"; empty if that is unknown."""
        item = Item.find(path)
        return self._parts.reader.facts(item).summary() if item else ""

    def safe_to_open(self, path: str) -> str:
        """The file if opening only shows it, or else its folder: a click must run no program."""
        is_viewable = kind_of(ending_of(os.path.basename(path))) in _KINDS_TO_VIEW
        return path if is_viewable and os.path.isfile(path) else os.path.dirname(path)
