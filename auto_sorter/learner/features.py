"""From the facts about a file to `kind:value` features, as they are kept in the history."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime, tzinfo
from itertools import pairwise

from auto_sorter.learner.words import FILLERS, is_unspaced, plain, scrub, without_tokens, words
from auto_sorter.senses.content import Content
from auto_sorter.senses.dates import date_in_name, year_month_in_name
from auto_sorter.senses.facts import IN_METADATA, Facts
from auto_sorter.senses.kinds import kind_of
from auto_sorter.senses.names import fold, is_meaningless, split_name

FEATURES_VERSION = 2  # Raise it when features or senses improve: `learn` then reads files again.
HEAD_WORDS = 25
BODY_WORDS = 160
TOPIC_WORDS = 25
_TEXT_CHARACTERS = 6000
_PREFIX_LENGTHS = (2, 3, 4, 6, 8, 11, 15, 20)
_MOMENT_LENGTHS = (4, 7, 10, 13, 15, 16)  # Year, month, day, hour, ten minutes, minute.
_ROOT_LETTERS = 5
_EARLIEST, _LATEST = 2**18, 2**32  # Times that every system can convert.
_TITLE_WORDS = 12
_LEAD_LENGTHS = (1, 2, 3, 5)  # In words.
_OPENING_CHARACTERS = 600
_SHOWN = "shown:"  # For the reasons only. It is never stored.
MEDIA_KINDS = ("picture", "video", "audio")
_CAMERA_NAME = (
    r"(img|dsc[nf]?|pxl|mvi|mov|vid|dji|gopr|g[xh]|pict|p|whatsapp \w+)[\W_]?\d{3}|\d{8}_\d{6}"
)
_METADATA = (
    "author",
    "editor",
    "producer",
    "program",
    "camera",
    "page_size",
    "pages",
    "pixels",
    "artist",
    "album",
    "genre",
)
NAME_KINDS = frozenset(
    {"word", "number", "pair", "root", "char", "start", "end", "stem", "mask", "shape", "name"}
)
SOURCE_KINDS = frozenset(
    {"sender", "issuer", "author", "editor", "camera", "artist", "album", "genre"}
)
TEXT_KINDS = ("title", "head", "body")
_WORDLESS_KINDS = frozenset(
    {"size", "sized", "bulk", "shape", "frame", "hour", "weekday", "came", "type"}
)


def name_pattern(name: str) -> str:
    """The name with `#` for each run of digits."""
    return re.sub(r"[\d#]+", "#", scrub(name))


def extract(
    name: str,
    size: int,
    arrived: float,
    content: Content,
    origin: str | None,
    zone: tzinfo | None = None,
) -> list[str]:
    """Facts come from the inside alone, as a download lacks the name that its owner will give."""
    stem, ending = split_name(name)
    extension = fold(scrub(ending[1:])) or content.extension
    kind = kind_of(extension) or extension
    arrival = datetime.fromtimestamp(min(max(arrived, _EARLIEST), _LATEST), zone)
    features = [f"ext:{extension}", f"type:{kind}", *_from_date(stem)]
    if not _is_default(name, kind):
        features += f"mask:{fold(name_pattern(name))}", f"name:{fold(scrub(name))[:80]}"
        features += _from_stem(scrub(stem))
    features += [
        f"size:{size.bit_length() // 2}",
        f"sized:{extension} {size.bit_length()}",
        *(f"bulk:{steps} {round(math.log2(size + 1) * steps)}" for steps in (3, 10, 40, 1000)),
        f"came:{arrival.year}-{arrival.month:02}",
        f"hour:{arrival.hour // 3 * 3}",
        f"weekday:{arrival.weekday()}",
        *_from_metadata(content.metadata),
        *_from_facts(content.facts),
    ]
    if origin:
        features.append(f"origin:{fold(scrub(origin))}")
    return list(dict.fromkeys([*features, *source_words(features), *_from_text(content)]))


def _is_default(name: str, kind: str) -> bool:
    """Whether any file at all could have this name. A camera's names do tell of the camera."""
    if not is_meaningless(name):
        return False
    if kind in MEDIA_KINDS and re.match(_CAMERA_NAME, name, re.IGNORECASE):
        return False
    stem = scrub(split_name(name)[0])
    is_numbered = "#" not in stem and not re.search(r"[^\W\d_]{2}", stem)  # As `2024_1` or `P2`.
    return not (is_numbered or (stem[:1].isdigit() and date_in_name(split_name(name)[0])))


def issuer_as_written(features: Iterable[str]) -> str:
    return next((f.removeprefix(_SHOWN) for f in features if f.startswith(_SHOWN)), "")


def source_words(features: Iterable[str]) -> list[str]:
    """The single words of senders, authors and the like, by which they can be found again."""
    pairs = (feature.partition(":") for feature in features)
    found = words(" ".join(value for kind, _, value in pairs if kind in SOURCE_KINDS))
    return [f"who:{word}" for word in found if word not in FILLERS]


def topic_of(word: str) -> str:
    return f"topic:{word[: _ROOT_LETTERS + 1]}"


def _from_stem(stem: str) -> Iterator[str]:
    found = words(stem)
    for word in found:
        if word.isdigit():
            yield f"number:{word}"
        elif word not in FILLERS:
            yield from (f"word:{word}", topic_of(word))
            if is_unspaced(word):
                yield from (f"char:{character}" for character in word)
            elif len(word) >= _ROOT_LETTERS:
                yield f"root:{word[:_ROOT_LETTERS]}"
    yield from (f"pair:{first} {second}" for first, second in pairwise(found))
    text = plain(stem)
    yield f"stem:{text[:80]}"
    yield from (f"start:{text[:length]}" for length in _PREFIX_LENGTHS if length <= len(text))
    yield from (f"end:{text[-length:]}" for length in (1, 3, 6) if length < len(text))
    classes = "".join(
        "9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in stem
    )
    shape = re.sub(r"(\D)\1+", r"\1", classes).replace("9", "#")
    yield f"shape:{shape[:24]}"
    yield f"shape:^{shape[:4]}"
    yield f"shape:={''.join(sorted(set(shape)))}"


def _from_date(stem: str) -> Iterator[str]:
    if stated := year_month_in_name(stem):
        year, month = stated
        yield f"named:{year}"
        if month:
            yield f"named:{year}-{month:02}"
        if day := date_in_name(stem):
            yield f"named:{day}"


def _from_metadata(metadata: dict[str, str]) -> Iterator[str]:
    for key in (*_METADATA, "sender"):
        if value := " ".join(fold(scrub(metadata.get(key, "")[:200])).split())[:60]:
            yield f"{key}:{value}"
            if key == "sender" and (domain := re.search(r"@([\w.-]+)", value)):
                yield f"sender:{domain[1]}"
    if size := re.fullmatch(r"([1-9]\d*)x([1-9]\d*)", metadata.get("pixels", "")):
        width, height = map(int, size.groups())
        yield from (f"frame:width {width}", f"frame:height {height}")
        yield f"frame:ratio {round(math.log2(width / height) * 3)}"
        yield f"frame:area {(width * height).bit_length()}"
    # What was scanned, photographed or saved in one sitting tends to belong together.
    made = f"{metadata.get('date', '')} {metadata.get('time', '')}"
    for kind, moment in (("made", made.strip()), ("saved", metadata.get("saved", ""))):
        if re.match(r"\d{4}(-\d\d|$)", moment):
            yield from (f"{kind}:{moment[:length]}" for length in _MOMENT_LENGTHS)


def _from_facts(facts: Facts) -> Iterator[str]:
    if facts.issuer:
        yield f"issuer:{' '.join(fold(scrub(facts.issuer.value)).split())[:60]}"
        yield _SHOWN + facts.issuer.value
    if facts.doctype:
        yield f"doctype:{facts.doctype.value}"
    if facts.date and facts.date.where != IN_METADATA:
        yield from (f"dated:{facts.date.value[:length]}" for length in (4, 7, 10))


def _from_text(content: Content) -> list[str]:
    stated = (content.metadata.get(key, "")[:200] for key in ("title", "subject", "keywords"))
    summary = words(scrub(" ".join(stated)))[:HEAD_WORDS]
    start = scrub(content.text[:_OPENING_CHARACTERS].lstrip())
    opening = words(start)[:HEAD_WORDS]
    heading = scrub(content.facts.title.value) if content.facts.title else start.partition("\n")[0]
    title = [word for word in words(heading)[:_TITLE_WORDS] if _is_harmless(word)]
    title += [character for word in title if is_unspaced(word) for character in word]
    features = [f"title:{word}" for word in title if word not in FILLERS]
    for found in (summary, opening):
        kept = list(filter(_is_harmless, found))
        features += [f"head:{word}" for word in kept if word not in FILLERS]
        features += [f"phrase:{a} {b}" for a, b in pairwise(kept) if not (a + b).isdigit()]
    lead = ["#" if word.isdigit() else word for word in opening]
    features += [f"lead:{' '.join(lead[:n])}" for n in _LEAD_LENGTHS if n <= len(lead)]

    counts = Counter(summary + words(without_tokens(content.text[:_TEXT_CHARACTERS])))
    body = [word for word in counts if len(word) > 1 and not word.isdigit() and word not in FILLERS]
    repeated = [word for word in body if counts[word] > 1 and _is_telling(word)]
    repeated.sort(key=counts.__getitem__, reverse=True)
    topic = [*title, *summary, *opening[:8], *repeated[:TOPIC_WORDS]]
    features += [topic_of(word) for word in topic if word.isalpha() and word not in FILLERS]
    return features + [f"body:{word}" for word in body[:BODY_WORDS]]


def _is_telling(word: str) -> bool:
    return len(word) > 3 or is_unspaced(word)


def _is_harmless(word: str) -> bool:
    """A word, a year, or a number too short to be put together again with others."""
    return not word.isdigit() or len(word) <= 2 or (len(word) == 4 and word[:2] in ("19", "20"))


def mentions(feature: str, word: str) -> bool:
    """Whether a feature holds the word, or a telling piece of it."""
    kind, _, value = feature.partition(":")
    if kind in _WORDLESS_KINDS:
        return False
    value, whole = plain(value), plain(word)
    if whole in value:
        return True
    held = words(value)
    wanted = [part for part in words(word) if len(part) > 2 or is_unspaced(part)]
    if not set(wanted).isdisjoint(held):
        return True
    if not held or kind not in {*NAME_KINDS, "topic"}:
        return False
    if kind in ("root", "start", "stem", "name", "topic"):  # These may break off inside the word.
        return len(held[-1]) > 1 and any(part.startswith(held[-1]) for part in [whole, *wanted])
    if kind == "end":
        return len(held[0]) > 1 and any(part.endswith(held[0]) for part in [whole, *wanted])
    return kind == "char" and value in whole
