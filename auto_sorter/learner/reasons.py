"""Why a folder is proposed, in a few words that a person can check."""

from collections.abc import Iterable

from auto_sorter.policy.choice import Reason

MOST_REASONS = 3
# Kind of feature -> its wording, and how much it would convince a person.
_WORDING = {
    "origin": ("{}", 1.2),
    "sender": ("from {}", 1.2),
    "word": ('"{}"', 1.1),
    "camera": ("camera {}", 1.0),
    "artist": ("artist {}", 1.0),
    "mask": ("named {}", 0.9),
    "ext": (".{}", 0.9),
    "author": ("author {}", 0.9),
    "named": ("dated {}", 0.7),
    "head": ('"{}" in the text', 0.7),
    "body": ('"{}" in the text', 0.6),
    "start": ('starts with "{}"', 0.5),
    "type": ("{} files", 0.5),
    "producer": ("made with {}", 0.5),
    "program": ("made with {}", 0.5),
    "pixels": ("{} pixels", 0.5),
}
_WEAKEST = 0.1


def explain(tallies: Iterable[Reason]) -> list[str]:
    """The most convincing tallies, one of each kind, and none that repeats another."""
    found = []
    for feature, count, total in tallies:
        kind, _, value = feature.partition(":")
        if kind in _WORDING and value and (len(value) > 2 or kind == "ext" or not value.isascii()):
            wording, appeal = _WORDING[kind]
            text = f"{wording.format(value)} {count} of {total}"
            found.append((appeal * count / (total + 1), wording, value, text))
    found.sort(key=lambda reason: -reason[0])
    chosen: list[tuple[str, str, str]] = []
    for strength, wording, value, text in found:
        if len(chosen) == MOST_REASONS or strength < max(_WEAKEST, found[0][0] / 2):
            break
        if not any(wording == w or value in v or v in value for w, v, _ in chosen):
            chosen.append((wording, value, text))
    return [text for _, _, text in chosen]
