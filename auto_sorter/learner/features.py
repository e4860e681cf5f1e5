"""From the facts about a file to `kind:value` features, as they are kept in the history."""

import math
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from auto_sorter.learner.words import FILLERS, is_unspaced, plain, scrub, words
from auto_sorter.senses.content import Content
from auto_sorter.senses.dates import date_in_name, year_month_in_name
from auto_sorter.senses.kinds import kind_of
from auto_sorter.senses.names import fold, split_name

FEATURES_VERSION = 2  # Raise it when features or senses improve: `learn` then reads files again.
HEAD_WORDS = 25
BODY_WORDS = 200
TOPIC_WORDS = 25
_TEXT_CHARACTERS = 6000
_PREFIX_LENGTHS = (2, 3, 4, 6, 8, 11, 15, 20)
_MOMENT_LENGTHS = (4, 7, 10, 13, 15, 16)  # Year, month, day, hour, ten minutes, minute.
_ROOT_LETTERS = 5
_FACTS = (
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
    name: str, size: int, arrived: float, content: Content, origin: str | None
) -> list[str]:
    stem, ending = split_name(name)
    extension = fold(scrub(ending[1:])) or content.extension
    arrival = time.localtime(min(max(arrived, 0), 2**32))
    features = [
        f"ext:{extension}",
        f"type:{kind_of(extension) or extension}",
        f"mask:{fold(name_pattern(name))}",
        f"name:{fold(scrub(name))[:80]}",
        *_from_stem(scrub(stem)),
        *_from_date(stem),
        f"size:{size.bit_length() // 2}",
        f"sized:{extension} {size.bit_length()}",
        *(f"bulk:{steps} {round(math.log2(size + 1) * steps)}" for steps in (3, 10, 40, 1000)),
        time.strftime("came:%Y-%m", arrival),
        f"hour:{arrival.tm_hour // 3 * 3}",
        f"weekday:{arrival.tm_wday}",
        *_from_metadata(content.metadata),
        *_from_text(scrub(stem), content),
    ]
    if origin:
        features.append(f"origin:{fold(scrub(origin))}")
    return list(dict.fromkeys([*features, *source_words(features)]))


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
        else:
            yield f"word:{word}"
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
    for key in (*_FACTS, "sender"):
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


def _from_text(stem: str, content: Content) -> Iterator[str]:
    titles = (content.metadata.get(key, "")[:200] for key in ("title", "subject", "keywords"))
    title = words(scrub(" ".join(titles)))[:HEAD_WORDS]
    text = words(scrub(content.text[:_TEXT_CHARACTERS]))
    for opening in (title, text[:HEAD_WORDS]):
        # Short numbers are kept only where they cannot be put together again.
        kept = [word for word in opening if not word.isdigit() or _is_harmless(word)]
        yield from (f"head:{word}" for word in kept)
        yield from (f"phrase:{a} {b}" for a, b in pairwise(kept) if not (a + b).isdigit())
    body = Counter(word for word in title + text if len(word) > 1 and not word.isdigit())
    telling = [word for word, count in body.most_common() if count > 1 and _is_telling(word)]
    topic = [*words(stem), *title, *text[:8], *telling[:TOPIC_WORDS]]
    yield from (f"topic:{word[: _ROOT_LETTERS + 1]}" for word in topic if word.isalpha())
    yield from (f"body:{word}" for word in list(body)[:BODY_WORDS])


def _is_telling(word: str) -> bool:
    return len(word) > 3 or is_unspaced(word)


def _is_harmless(number: str) -> bool:
    return len(number) <= 2 or re.fullmatch(r"(19|20)\d\d", number) is not None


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
