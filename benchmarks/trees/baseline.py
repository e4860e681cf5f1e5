"""What the sorter is compared with: an online linear SVM on TF-IDF and the folders used last."""

import math
from collections import Counter, defaultdict

from auto_sorter.learner.words import words

TEXT_CHARACTERS = 3000
RECENT_WORTH = (0.5, 0.25, 0.15)  # Of the last three folders; name and text each have length 1.


class Baseline:
    """Passive-aggressive updates, one for each file."""

    def __init__(self) -> None:
        self._weights: dict[str, dict[str, float]] = defaultdict(dict)  # By feature and folder.
        self._files_with = Counter[str]()
        self._folders: list[str] = []

    def answer(self, name: str, text: str, folder: str) -> bool:
        """Guess, then learn the right folder; tell whether the guess was right."""
        features = self._weighted("name", name) | self._weighted("text", text[:TEXT_CHARACTERS])
        for last, worth in zip(reversed(self._folders), RECENT_WORTH, strict=False):
            features[f"recent:{last}"] = features.get(f"recent:{last}", 0) + worth
        scores = dict.fromkeys(reversed(self._folders), 0.0)
        for feature, value in features.items():
            for known, weight in self._weights[feature].items():
                scores[known] += weight * value
        is_right = max(scores, key=scores.__getitem__, default=None) == folder
        own = scores.pop(folder, 0.0)
        rival = max(scores, key=scores.__getitem__, default=None)
        loss = max(1 - own + (scores[rival] if rival else 0), 0)
        step = loss / (2 * sum(value**2 for value in features.values()) + 1e-9)
        for feature, value in features.items():
            weights = self._weights[feature]
            weights[folder] = weights.get(folder, 0) + step * value
            if rival:
                weights[rival] = weights.get(rival, 0) - step * value
        self._files_with.update(features.keys())
        self._folders.append(folder)
        return is_right

    def _weighted(self, kind: str, text: str) -> dict[str, float]:
        files = len(self._folders)
        values = {
            feature: (1 + math.log(count)) * math.log((files + 2) / (self._files_with[feature] + 1))
            for feature, count in Counter(f"{kind}:{word}" for word in words(text)).items()
        }
        length = math.hypot(*values.values())
        return {feature: value / length for feature, value in values.items()}
