"""Filling the slots of a shape for a file: its backers vote on the source and style of each."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from auto_sorter.learner.names.clues import Clues
from auto_sorter.learner.names.dates import write_date
from auto_sorter.learner.names.examples import Backer, Shape
from auto_sorter.learner.names.pattern import Slot
from auto_sorter.learner.names.spelling import spell

TIME_SOURCES = ("file", "made", "saved")  # They agree with a document's date only by chance.
# These mean the same in any document. The others are places on a page.
_FACTS = (
    "issuer",
    "issuer.whole",
    "doctype",
    "title",
    "line1",
    "name",
    "folder",
    "parent",
    "number",
)
_TRUST_IN_TIMES = 0.8
_GUESSED_DATE = 0.4  # The part of its vote that an unexplained slot gives to a guess.
_GUESSED_WORDS = 0.2
_LEAST_SHARE = 0.15
_MOST_WORDS = 14
_NEAR_TIE = 0.98


class Part(NamedTuple):
    text: str
    source: str
    share: float  # Of the backers' votes.
    is_contested: bool = False  # Another text had as many.


class Vote(NamedTuple):
    """One backer's say on one slot."""

    slot: Slot
    written: str
    weight: float


def votes_on(index: int, backers: Sequence[Backer]) -> list[Vote]:
    total = sum(backer.voter.weight for backer in backers)
    return [
        Vote(
            slot := slots[index],
            voter.example.name.stem[slot.start : slot.end],
            voter.weight / total,
        )
        for voter, slots in backers
    ]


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


class Filler:
    """For one file in one folder. `stems_there` lists the folder, to go on counting."""

    def __init__(
        self, clues: Clues, folders: Sequence[str], stems_there: Callable[[], Iterable[str]]
    ) -> None:
        self._clues = clues
        self._folders = folders
        self._stems_there = stems_there

    def parts(self, shape: Shape, backers: Sequence[Backer]) -> list[Part] | None:
        """None unless every slot can be filled."""
        parts: list[Part] = []
        is_alike = any(backer.voter.is_alike for backer in backers)
        for index, kind in enumerate(shape.kinds):
            votes = votes_on(index, backers)
            style = elect_style(votes)
            if kind == "date":
                part = _elect(votes, self._dates(votes, style), guess="date")
            elif kind == "words":
                guess = "issuer" if self._clues.is_paperwork else "title"
                texts = self._words([*_sources(votes, is_alike), guess], votes, style, shape)
                part = _elect(votes, texts, guess=guess)
            else:
                part = _elect(votes, self._numbers(_sources(votes, is_alike), votes, style))
                if not part or part.share < 0.5:
                    part = self._next_number(shape, parts, votes) or part
            if not part:
                return None
            parts.append(part)
        return parts

    def _dates(self, votes: Sequence[Vote], style: Mapping[str, str]) -> dict[str, str]:
        wanted = {"date", *(source for vote in votes for source in vote.slot.sources)}
        dates = self._clues.dates(self._folders)
        return {source: write_date(dates[source], style) for source in dates if source in wanted}

    def _words(
        self, sources: Sequence[str], votes: Sequence[Vote], style: dict[str, str], shape: Shape
    ) -> dict[str, str]:
        gap = (re.findall("[-_ ]", "".join(shape.texts)) or [" "])[-1]
        style = {"gap": gap, "marks": "keep" if gap == " " else "drop"} | style
        texts = {source: self._clues.phrase(source, self._folders) for source in sources}
        may_have_digits = any(re.search(r"\d", vote.written) for vote in votes)
        return {
            source: spell(text, style)
            for source, text in texts.items()
            if re.search(r"[^\W\d_]", text)
            and text.count(" ") < _MOST_WORDS
            and (source in _FACTS or may_have_digits or not re.search(r"[\d@]", text))
        }

    def _numbers(
        self, sources: Sequence[str], votes: Sequence[Vote], style: dict[str, str]
    ) -> dict[str, str]:
        outlines = {_outline(vote.written) for vote in votes}
        numbers = {}
        for source in sources:
            code = self._clues.codes.get(source, "")
            if code.isdecimal() and "digits" in style:
                code = str(int(code)).zfill(int(style["digits"]))
            code = spell(code, {"gap": "-", "marks": "dash"} | style)
            if source == "number" or _outline(code) in outlines:
                numbers[source] = code
        return numbers

    def _next_number(
        self, shape: Shape, before: Sequence[Part], votes: Sequence[Vote]
    ) -> Part | None:
        """If the backers count up. After a bare year, the count starts anew with each year."""
        numbers = {int(vote.written) for vote in votes if vote.written.isdecimal()}
        steps = sum(number - 1 in numbers for number in numbers)
        if steps < 2 or steps < 0.6 * (len(numbers) - 1) or len(numbers) < 0.5 * len(votes):
            return None
        years = [part.text if re.fullmatch(r"20\d\d", part.text) else "" for part in before]
        slots = [*(year or ".+?" for year in years), "(?<![0-9])([0-9]{1,9})"]
        slots += [".+?"] * (len(shape.kinds) - len(slots))
        pattern = re.compile(Shape(tuple(map(re.escape, shape.texts)), shape.kinds).filled(slots))
        used = [int(found[1]) for found in map(pattern.fullmatch, self._stems_there()) if found]
        if not used and not any(years):
            return None
        width = min(len(vote.written) for vote in votes)
        return Part(f"{max(used, default=0) + 1:0{width}}", "count", steps / (len(numbers) - 1))


def _sources(votes: Sequence[Vote], is_alike: bool) -> list[str]:
    """A place on the page must have served more than once, unless the page is a like one."""
    served = [source for vote in votes for source in vote.slot.sources]
    return [
        source
        for source in dict.fromkeys(served)
        if is_alike or source in _FACTS or served.count(source) >= 2
    ]


def _elect(votes: Sequence[Vote], texts: Mapping[str, str], guess: str = "") -> Part | None:
    """`texts` has what each source gives for this file, the most trusted first.

    A slot that nothing explained, as in a scan that could not be read, backs the `guess` a little.
    """
    shares = {text: 0.0 for text in texts.values() if text}
    for vote in votes:
        backed: dict[str, float] = {}
        for source in vote.slot.sources:
            if text := texts.get(source):
                trust = _TRUST_IN_TIMES if source in TIME_SOURCES else 1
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
    return re.sub(r"[^\W_]+", "0", code)
