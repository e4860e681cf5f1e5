"""`prune`: moving old events to the archive. What was learned from them stays."""

from auto_sorter.files.paths import is_within
from auto_sorter.rules.quantities import DAY_SECONDS
from auto_sorter.storage import events
from auto_sorter.storage.store import Store


def prune(store: Store, older_than_days: float, under: str = "") -> int:
    """Archive old events, or those about one folder; tell how many. The caller holds the lock."""
    before = store.clock() - older_than_days * DAY_SECONDS
    chosen: set[int] = set()
    for event in store.history.current():
        if event.time < before and (not under or _is_about(event, under, chosen)):
            chosen.add(event.id)
    if chosen:
        store.record([events.Prune(before, under)])
        store.learned()  # With a fresh snapshot, nobody has to unpack the archive.
        store.history.archive(chosen, store.last_event())
        store.refresh()
        store.learned()
        store.rest()
    return len(chosen)


def _is_about(event: events.Event, folder: str, steps: set[int]) -> bool:
    match event:
        case events.Intent():
            return is_within(event.target, folder)
        case events.Done() | events.Reversal() | events.Failed() | events.Lost():
            return event.step in steps
        case events.Lesson():
            return is_within(event.folder, folder)
    return False
