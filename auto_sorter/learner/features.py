"""From what is known about a file to `kind:value` features."""

import functools
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime, tzinfo
from itertools import chain, filterfalse, islice, pairwise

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
_OPENING_CHARACTERS = 400
_PIECES_REMEMBERED = 40_000
_SHOWN = "shown:"  # For the reasons only. It is never stored.
MEDIA_KINDS = ("picture", "video", "audio")
_SCANNER_NAME = r"(?i)(?<![a-z])(?:cam)?scan(?:ner|ned|s)?(?![a-z])|^(?:skm|br[nw]|epson)"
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
    stem = split_name(name)[0]
    has_word = re.search(r"[^\W\d_]{2}", scrub(stem)) is not None
    if has_word:
        is_counted = re.search(r"\d{3}", stem) is not None
        return not (kind in MEDIA_KINDS and is_counted and not re.search(_SCANNER_NAME, stem))
    # Short numbers and dates, as in `2024_1` or `P2`, are someone's choice.
    return "#" in scrub(stem) and not date_in_name(stem)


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
            is_program = key == "author" and re.search(_SCANNER_NAME, value)  # As CamScanner is.
            yield f"{'program' if is_program else key}:{value}"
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

    pieces = [*summary, *content.text[:_TEXT_CHARACTERS].split()]
    body = Counter(chain.from_iterable(map(_body_words().__getitem__, pieces)))
    repeated = [word for word, count in body.items() if count > 1 and _is_telling(word)]
    repeated.sort(key=body.__getitem__, reverse=True)
    topic = [*title, *summary, *opening[:8], *repeated[:TOPIC_WORDS]]
    features += [topic_of(word) for word in topic if word.isalpha() and word not in FILLERS]
    return features + [f"body:{word}" for word in islice(body, BODY_WORDS)]


class _BodyWords(dict[str, tuple[str, ...]]):
    """The words in each piece of text between spaces. Remembering them halves the time."""

    def __missing__(self, piece: str) -> tuple[str, ...]:
        if len(self) >= _PIECES_REMEMBERED:
            self.clear()
        found = words(without_tokens(piece))
        kept = [word for word in found if len(word) > 1 and word not in FILLERS]
        self[piece] = result = tuple(filterfalse(str.isdigit, kept))
        return result


_body_words = functools.cache(_BodyWords)  # As a cache, it is emptied when the daemon rests.


def _is_telling(word: str) -> bool:
    return len(word) > 3 or is_unspaced(word)


def _is_harmless(word: str) -> bool:
    """A word, a year, or a number too short to be put together again with others."""
    return not word.isdigit() or len(word) <= 2 or (len(word) == 4 and word[:2] in ("19", "20"))
