"""Filling the slots of a shape for a file: its backers vote on the source and style of each."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from auto_sorter.learner.names.clues import Clues
from auto_sorter.learner.names.dates import write_date
from auto_sorter.learner.names.examples import Backer, Example, Explained, Shape
from auto_sorter.learner.names.likeness import NEWEST
from auto_sorter.learner.names.pattern import Slot
from auto_sorter.learner.names.spelling import has_marks, letters, spell

# These are not in the document, and agree with its date only by chance.
_GUESSES = ("file", "made", "saved", "weekday", "previous")
# These mean the same in any document. The others are places on a page.
_FACTS = (
    *("issuer", "issuer.whole", "doctype", "title", "line1", "number", "amount"),
    *("name", "folder", "parent"),
)
_TRUST_IN_GUESSES = 0.8
_GUESSED_DATE = 0.4  # The part of its vote that an unexplained slot gives to a guess.
_GUESSED_WORDS = 0.2
_LEAST_SHARE = 0.15
_MOST_WORDS = 14
_MOST_LOOSE_WORDS = 7
_TIE_BREAKER = 1e-4
_NEAR_TIE = 0.85


class Part(NamedTuple):
    text: str
    source: str
    share: float  # Of the backers' votes.
    is_contested: bool = False  # Another text may well be right.

    @property
    def is_guess(self) -> bool:
        return self.source.startswith(_GUESSES)


class Vote(NamedTuple):
    """One backer's say on one slot."""

    slot: Slot
    sources: tuple[str, ...]
    written: str
    weight: float


def votes_on(index: int, backers: Sequence[Backer]) -> list[Vote]:
    total = sum(backer.voter.weight for backer in backers)
    votes = []
    for voter, slots in backers:
        slot, stem = slots[index], voter.example.name.stem
        is_repeated = slot.kind != "words" and voter.example.previous.startswith(stem[: slot.end])
        sources = (*slot.sources, "previous") if is_repeated else slot.sources
        written = stem[slot.start : slot.end]
        votes.append(Vote(slot, sources, written, voter.weight / total))
    return votes


def elect_style(votes: Iterable[Vote]) -> dict[str, str]:
    """For each choice of style, the option with most votes; in a tie, the one listed first."""
    shares: dict[str, float] = {}
    for vote in votes:
        for trait in vote.slot.traits:
            shares[trait] = shares.get(trait, 0) + vote.weight
    style: dict[str, str] = {}
    for trait in sorted(shares, key=shares.__getitem__, reverse=True):
        choice, _, option = trait.partition("=")
        style.setdefault(choice, option)
    return style


class Place(NamedTuple):
    """Where and when a file is to be named."""

    folders: Sequence[str]  # The folder's name and its parents', nearest first.
    list_stems: Callable[[], Iterable[str]]  # Of all files in it, to go on counting.
    previous: Explained | None  # The name that was given last, in any folder.


class Filler:
    def __init__(self, clues: Clues, place: Place, examples: Sequence[Example]) -> None:
        self._examples = examples
        self._clues = clues
        self._place = place
        self._folders = place.folders

    def parts(self, shape: Shape, backers: Sequence[Backer]) -> list[Part] | None:
        """None unless every slot can be filled."""
        parts: list[Part] = []
        is_alike = any(backer.voter.is_alike for backer in backers)
        # If the sender's own files are not named after it, that is no guess for this one.
        sender = self._clues.sender
        is_known = bool(sender) and any(b.voter.example.sender == sender for b in backers)
        for index, kind in enumerate(shape.kinds):
            votes = votes_on(index, backers)
            if kind == "date":
                part = self._date(shape, parts, votes)
            elif kind == "words":
                is_too_little = self._clues.is_paperwork and "date" not in shape.kinds
                guess = "" if is_known or is_too_little else self._clues.main_source
                part = self._words(shape, votes, _sources(votes, is_alike), guess)
            else:
                part = self._number(shape, parts, votes, _sources(votes, is_alike))
            if not part:
                return None
            parts.append(part)
        return parts

    def _date(self, shape: Shape, before: Sequence[Part], votes: Sequence[Vote]) -> Part | None:
        style = elect_style([*votes, *self._votes_on_dates(elect_style(votes)["layout"])])
        wanted = {"date", *(source for vote in votes for source in vote.sources)}
        dates = self._clues.dates(self._folders)
        texts = {source: write_date(dates[source], style) for source in dates if source in wanted}
        return _elect(votes, texts | self._previous(shape, before, style), guess="date")

    def _votes_on_dates(self, layout: str) -> Iterator[Vote]:
        """Other senders' names settle what `November 12` leaves open: the language, the zeros."""
        for example in self._examples:
            for slot in example.name.pattern.slots:
                if f"layout={layout}" in slot.traits:
                    yield Vote(slot, (), "", _TIE_BREAKER)

    def _previous(
        self, shape: Shape, before: Sequence[Part], style: Mapping[str, str]
    ) -> dict[str, str]:
        """Files that are sorted together often share a date, as the slides of one day do."""
        previous, index = self._place.previous, len(before)
        start = "".join(text + part.text for text, part in zip(shape.texts, before, strict=False))
        start += shape.texts[index]
        if previous and previous.stem.startswith(start):
            for slot in previous.pattern.slots:
                if (slot.start, slot.kind) == (len(start), shape.kinds[index]) and (
                    slot.kind == "number" or f"layout={style['layout']}" in slot.traits
                ):
                    return {"previous": previous.stem[slot.start : slot.end]}
        return {}

    def _words(
        self, shape: Shape, votes: Sequence[Vote], sources: Sequence[str], guess: str
    ) -> Part | None:
        gap = (re.findall("[-_ ]", "".join(shape.texts)) or [" "])[-1]
        style = {"gap": gap, "marks": "keep" if gap == " " else "drop"} | elect_style(votes)
        found = {source: self._clues.phrase(source, self._folders) for source in (*sources, guess)}
        spellings = {letters(vote.written): vote.written for vote in reversed(votes)}
        if "issuer" in found and (known := self._issuer_as_written()):
            spellings[letters(found["issuer"])] = known
        may_have_digits = any(re.search(r"\d", vote.written) for vote in votes)
        texts = {
            source: spellings.get(letters(text)) or spell(text, style)
            for source, text in found.items()
            if _is_fit_for_a_name(source, text, may_have_digits)
        }
        part = _elect(votes, texts, guess)
        if part and not part.source.startswith("issuer") and has_marks(found[part.source]):
            return part._replace(is_contested=True)
        return part

    def _issuer_as_written(self) -> str:
        """In the newest name from the same sender."""
        for example in self._examples:
            if example.sender and example.sender == self._clues.sender:
                for slot in example.name.pattern.slots:
                    if "issuer" in slot.sources:
                        return example.name.stem[slot.start : slot.end]
        return ""

    def _number(
        self, shape: Shape, before: Sequence[Part], votes: Sequence[Vote], sources: Sequence[str]
    ) -> Part | None:
        style = {"gap": "-", "marks": "dash"} | elect_style(votes)
        outlines = {_outline(vote.written) for vote in votes}
        texts = {}
        for source in sources:
            code = self._clues.codes.get(source, "")
            if code.isdecimal() and "digits" in style:
                code = code.lstrip("0").zfill(int(style["digits"]))
            code = spell(code, style)
            if source in _FACTS or _outline(code) in outlines:
                texts[source] = code
        part = _elect(votes, texts | self._previous(shape, before, style))
        if part and part.share >= 0.5:
            return part
        return self._next_number(shape, before, votes) or part

    def _next_number(
        self, shape: Shape, before: Sequence[Part], votes: Sequence[Vote]
    ) -> Part | None:
        """If the backers count up. After a bare year, the count starts anew with each year."""
        votes = votes[:NEWEST]
        numbers = {int(vote.written) for vote in votes if vote.written.isdecimal()}
        steps = sum(number - 1 in numbers for number in numbers)
        if steps < 2 or steps < 0.6 * (len(numbers) - 1) or len(numbers) < 0.5 * len(votes):
            return None
        years = [part.text if re.fullmatch(r"20\d\d", part.text) else "" for part in before]
        slots = [*(year or ".+?" for year in years), "(?<![0-9])([0-9]{1,9})"]
        slots += [".+?"] * (len(shape.kinds) - len(slots))
        pattern = re.compile(Shape(tuple(map(re.escape, shape.texts)), shape.kinds).filled(slots))
        used = [
            int(found[1]) for found in map(pattern.fullmatch, self._place.list_stems()) if found
        ]
        if not used and not any(years) and 1 not in numbers:  # It runs on from folder to folder.
            used = list(numbers)
        width = min(len(vote.written) for vote in votes)
        # It is never sure, as files can come out of turn.
        text = f"{max(used, default=0) + 1:0{width}}"
        return Part(text, "count", steps / (len(numbers) - 1), is_contested=True)


def _sources(votes: Sequence[Vote], is_alike: bool) -> list[str]:
    """A mere place on the page must have given different texts, or one text on a like page."""
    given: dict[str, list[str]] = {}
    for vote in votes:
        for source in vote.sources:
            given.setdefault(source, []).append(vote.written)
    return [
        source
        for source, texts in given.items()
        if source in _FACTS or len(set(texts)) > 1 or (is_alike and len(texts) == 1)
    ]


def _is_fit_for_a_name(source: str, text: str, may_have_digits: bool) -> bool:
    """On another page, the place that held a name may hold a sentence, an address or a rule."""
    most_words = _MOST_WORDS if source.startswith(_FACTS) else _MOST_LOOSE_WORDS
    if text.count(" ") >= most_words or not re.search(r"[^\W\d_]", text):
        return False
    return source in _FACTS or may_have_digits or not re.search(r"[\d@]", text)


def _elect(votes: Sequence[Vote], texts: Mapping[str, str], guess: str = "") -> Part | None:
    """`texts` has what each source gives for this file, the most trusted first.

    A slot that nothing explained, as in a scan that could not be read, backs the `guess` a little.
    """
    shares = {text: 0.0 for text in texts.values() if text}
    for vote in votes:
        backed: dict[str, float] = {}
        for source in vote.sources:
            if text := texts.get(source):
                trust = _TRUST_IN_GUESSES if source.startswith(_GUESSES) else 1
                backed[text] = max(backed.get(text, 0), trust)
        if not vote.slot.sources and texts.get(guess):
            backed[texts[guess]] = _GUESSED_DATE if guess == "date" else _GUESSED_WORDS
        for text, trust in backed.items():
            shares[text] += trust * vote.weight
    best = max(shares, key=lambda text: round(shares[text], 6), default="")
    if not best or shares[best] < _LEAST_SHARE:
        return None
    source = next(source for source, text in texts.items() if text == best)
    rivals = sum(share > _NEAR_TIE * shares[best] for share in shares.values()) - 1
    return Part(best, source, shares[best], rivals > 0)


def _outline(code: str) -> str:
    """`0-0` for `AC-17`."""
    return re.sub(r"[^\W_]+", "0", code)
