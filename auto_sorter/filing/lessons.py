"""What is kept of a file when the user says where it belongs."""

from typing import TYPE_CHECKING, Any

from auto_sorter.files.item import Item
from auto_sorter.rules.file_view import FileView
from auto_sorter.storage import events

if TYPE_CHECKING:
    from auto_sorter.filing.parts import Parts


class Lessons:
    """`name` is what the file is called in the folder, and `arrived_as` what it came as."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._store = parts.store
        self._reader = parts.reader

    def example(
        self, item: Item, folder: str, name: str = "", arrived_as: str = "", filed: float = 0.0
    ) -> events.Example:
        """`filed` is when it came to the folder, if that was not just now."""
        fields = self._fields(item, folder, name, arrived_as, filed)
        return events.Example(**fields, filed=filed or self._store.clock())

    def answer(
        self,
        item: Item,
        folder: str,
        channel: events.Channel,
        name: str = "",
        arrived_as: str = "",
        arrived: float = 0.0,
    ) -> events.Answer:
        return events.Answer(
            **self._fields(item, folder, name, arrived_as, arrived), channel=channel
        )

    def _fields(
        self, item: Item, folder: str, name: str, arrived_as: str, arrived: float
    ) -> dict[str, Any]:
        from auto_sorter.learner.features import FEATURES_VERSION

        name, arrived_as = name or item.name, arrived_as or item.name
        arrived = arrived or FileView(item, self._reader, self._store.clock()).arrived
        features = self._reader.features(item, arrived, arrived_as)
        pattern, sender = self._parts.namer.explain(item, folder, name) if folder else ("", "")
        return {
            "path": item.path,
            "stamp": item.stamp,
            "features": self._store.learned().learner.seal(features),
            "version": FEATURES_VERSION,
            "folder": folder,
            "name": "" if name == item.name else name,
            "arrived_as": "" if arrived_as == item.name else arrived_as,
            "pattern": pattern,
            "sender": sender,
        }
