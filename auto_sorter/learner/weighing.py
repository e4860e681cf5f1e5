"""One file against the candidate folders: what to propose, and what an answer says of them."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from auto_sorter.learner.advice import RESEMBLANCE_FLAGS, FileAdvice
from auto_sorter.learner.dated import Member, Series
from auto_sorter.learner.reasons import MOST_REASONS, explain
from auto_sorter.learner.resemblance import most_for_a_stranger
from auto_sorter.policy.arrays import Floats
from auto_sorter.policy.candidates import Candidates
from auto_sorter.policy.weights import Weights

NOTHING_TO_GO_ON = "little to go on"
USED_LATELY = "used lately, but nothing else to go on"
_WORTH_A_GUESS = 0.1  # Beside a folder that has reasons, for one that has none.
_FAINTEST = 0.0001
_CLOSE_IN_MEANING = 0.25
_MOST_BY_KIND = 0.3  # For an empty folder that is named for the kind of file. Starter rules lead.


class Guess(NamedTuple):
    folder: str
    probability: float
    reasons: list[str]
    examples: int  # In the folder, or in all of its dated series.
    is_familiar: bool = True  # The file resembles the folder's own beyond type and size.
    is_undated: bool = False  # The folder is for a past period, and the file does not tell its own.


def _is_groundless(guess: Guess) -> bool:
    return guess.reasons[0] in (NOTHING_TO_GO_ON, USED_LATELY)


class Weighing:
    def __init__(self, candidates: Candidates, advice: FileAdvice, series: Series) -> None:
        self.candidates, self.advice, self._series = candidates, advice, series
        self._memory = candidates.query.memory
        # A dated folder hands its probability on to the member for the file's date, as far as
        # its series goes by such dates.
        self._members: dict[int, Member] = {}
        members = series.members_for(candidates.actions, advice.clues.dates, self._memory)
        for column, folder in enumerate(candidates.actions):
            member = members.get(folder)
            if member and member.folder != folder and member.folder not in advice.without:
                self._members[column] = member

    def outcome(self, folder: str) -> Floats:
        """How far choosing each candidate, and last none of them, is choosing this folder."""
        shares = np.array([action == folder for action in self.candidates.actions], float)
        for column, member in self._members.items():
            handed = member.agreement * (member.folder == folder)
            shares[column] = shares[column] * (1 - member.agreement) + handed
        return np.append(shares, max(1 - 2 * shares.max(), 0))

    def ranking(self, weights: Weights) -> list[tuple[str, dict[int, float]]]:
        """Folders, likeliest first, each with the probability that it has from each candidate."""
        parts: dict[str, dict[int, float]] = defaultdict(dict)
        probabilities = weights.probabilities(self.candidates.evidence)[:-1].tolist()
        for column, probability in enumerate(probabilities):
            if member := self._members.get(column):
                parts[member.folder][column] = probability * member.agreement
                probability *= 1 - member.agreement
            parts[self.candidates.actions[column]][column] = probability
        return sorted(parts.items(), key=lambda item: -sum(item[1].values()))

    def guesses(self, weights: Weights, limit: int, issuer: str) -> list[Guess]:
        ranking = [item for item in self.ranking(weights) if sum(item[1].values()) >= _FAINTEST]
        found = filter(None, (self._guess(*item, issuer) for item in ranking[:limit]))
        guesses = sorted(found, key=lambda guess: -guess.probability)
        if not guesses:
            return []
        best = guesses[0]
        if not _is_groundless(best):
            guesses = [
                g for g in guesses if g.probability >= _WORTH_A_GUESS or not _is_groundless(g)
            ]
        if best.is_familiar or not best.examples:
            return guesses
        # All fall together, as the doubt is whether the file belongs in any known folder.
        members = self._series.members(best.folder, self._memory)
        most = most_for_a_stranger(self._memory.totals().flags[members, RESEMBLANCE_FLAGS].sum(0))
        scale = min(most / best.probability, 1)
        return [guess._replace(probability=guess.probability * scale) for guess in guesses]

    def _guess(self, folder: str, parts: dict[int, float], issuer: str) -> Guess | None:
        probability, columns = sum(parts.values()), list(parts)
        members = self._series.members(folder, self._memory)
        examples = int(self.candidates.query.sizes[members].sum())
        reasons = explain(self.candidates, columns, issuer) if examples else []
        if named := self._reason_from_name(folder):
            reasons.insert(1, named)
        elif not examples:
            if not self.advice.names.is_for_kind(folder, self.advice.clues):
                return None
            probability = min(probability, _MOST_BY_KIND)
            reasons.append("the folder is named for this kind of file")
        if member := self._members.get(max(parts, key=parts.__getitem__)):
            reasons[1:1] = [member.reason] if member.folder == folder else []
        if not reasons and folder in self._memory.latest(3):
            reasons.append(USED_LATELY)
        is_familiar = bool(self.advice.resemblance.is_familiar[columns].any())
        reasons = reasons[:MOST_REASONS] or [NOTHING_TO_GO_ON]
        is_undated = self._series.is_undated_for(folder, self.advice.clues.dates, self._memory)
        return Guess(folder, probability, reasons, examples, is_familiar, is_undated)

    def _reason_from_name(self, folder: str) -> str:
        values = self.advice.values_for(folder)
        kinds = "word", "who", "doctype", "title", "head", "ext", "body"
        words = (word for kind in kinds for word in values.get(kind, ()))
        if shared := self.advice.names.shared_word(folder, self.advice.clues, words):
            return f'"{shared}" is in the folder\'s name'
        if self.advice.meaning.get(folder, 0) >= _CLOSE_IN_MEANING:
            return "close in meaning to the folder's name"
        return ""
