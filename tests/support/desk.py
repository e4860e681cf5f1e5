"""A learner by itself, with a clock and made-up files."""

import itertools
import os
import random
import string
from datetime import UTC, datetime

from auto_sorter.learner.features import extract
from auto_sorter.learner.learner import Learner
from auto_sorter.senses.content import Content

ROOT = os.path.abspath("root")
KEY = bytes(range(32))
HOUR, DAY = 3600, 86_400


def place(folder):
    return os.path.join(ROOT, *folder.split("/"))


class Desk:
    """A learner with a clock, and folders named from the root."""

    def __init__(self, gap=DAY, key=KEY):
        self.learner, self.gap = Learner(ROOT, key), gap
        self.now = datetime(2026, 1, 15, 12, tzinfo=UTC).timestamp()
        self.lessons, self.rng = itertools.count(1), random.Random(0)

    def word(self):
        return "".join(self.rng.choices(string.ascii_lowercase, k=7))

    def prose(self, jargon, length):
        """Text in which half of the words are from a field's jargon."""
        picked = self.rng.choices(jargon.split(), k=length // 2)
        return " ".join(f"the {word} of {self.word()}" for word in picked)

    def features(self, name, text="", origin=None, size=None, **metadata):
        size = size or self.rng.randrange(20_000, 200_000)
        return extract(name, size, self.now, Content(text, metadata), origin)

    def teach(self, name, folder, train=True, **facts):
        lesson = next(self.lessons)
        sealed = self.learner.seal(self.features(name, **facts))
        learn = self.learner.learn if train else self.learner.remember
        learn(lesson, sealed, place(folder), self.now)
        self.now += self.gap
        return lesson

    def rank(self, name, **facts):
        return self.learner.rank(self.features(name, **facts), self.now)

    def best(self, name, **facts):
        return os.path.relpath(self.rank(name, **facts)[0].folder, ROOT).replace(os.sep, "/")

    def chance(self, name, folder, **facts):
        return sum(g.probability for g in self.rank(name, **facts) if g.folder == place(folder))

    def everyday(self, rounds, train=True):
        for number in range(rounds):
            self.teach(f"invoice_{number}.pdf", "Invoices", train)
            self.teach(f"IMG_{1000 + number}.jpg", "Camera", train)
            self.teach(f"minutes {self.word()}.docx", "Club", train)

    def rules(self, folder):
        listed = self.learner.listing(self.now)
        return {(rule.type, rule.pattern): rule for rule in listed if rule.folder == place(folder)}
