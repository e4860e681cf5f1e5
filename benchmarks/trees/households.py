"""Synthetic households, for what public trees lack: origins, senders, slips and new habits.

They teach the starting weights how such evidence behaves. No accuracy is claimed from them.
"""

import random
import string
import time

from streams import File

from auto_sorter.senses.content import Content

DAY = 86_400
_WORDS = 2000
_PAPER = ("pdf",) * 12 + ("docx", "xlsx", "csv", "eml", "eml", "txt")
_TYPES = ("jpg", "png", "mp3", "mp4", "zip", "epub", "stl", "pptx", "docx", "xlsx", "txt", "odt")
_FREE_FORMS = (
    "{word} {other}",
    "{word}",
    "{word}_{number}",
    "{word}_{other}",
    "{word}-{other}-{date}",
)
_TOPIC_FORMS = (
    "{topic}",
    "{topic}_{number}",
    "{topic}-{date}",
    "{date} {topic} {word}",
    "{word}_{topic}_{number}",
    "{topic} {word}",
    "{word} {topic}",
    "{word}_{topic}",
)
_FORMS = (*_TOPIC_FORMS, "{word} {other}", "{word}", "document", "scan{number}")


class Person:
    def __init__(self, seed: int) -> None:
        self.chance = chance = random.Random(seed)
        lengths = chance.choices(range(3, 10), k=_WORDS + 1)
        self.vocabulary = ["".join(chance.choices(string.ascii_lowercase, k=n)) for n in lengths]
        self.has_text = chance.random() < 0.6
        self.by_type = chance.choice((0, 0.3, 0.6, 0.9))
        self.spare_types = chance.sample(_TYPES, len(_TYPES))
        self.namings: list[tuple[str, str, list[str]]] = []

    def words(self, count: int) -> list[str]:
        """Some words are far more common than others."""
        return [self.vocabulary[int(_WORDS ** self.chance.random())] for _ in range(count)]


class Habit:
    """Files that go to one folder: all of one type, or those of one source and topic."""

    def __init__(self, person: Person) -> None:
        self._person, chance = person, person.chance
        self._topic, self._site, *others = chance.sample(person.vocabulary[200:], 4)
        self.folder = chance.choice([self._topic, *others]).title()
        self._size = 10 ** chance.uniform(2, 6.5)
        self._free_words = chance.choice((2, 10, 100))
        if person.spare_types and chance.random() < person.by_type:
            self.extension = person.spare_types.pop()
            self._forms = chance.sample(_FREE_FORMS, chance.choice((1, 3, 5)))
            self._forms += chance.sample(_TOPIC_FORMS, chance.choice((0, 2, 2)))
            self._template, self._has_origin = [], False
            self._size_spread = chance.choice((0.1, 1, 2))
        else:
            self.extension, self._forms = chance.choice(_PAPER), [chance.choice(_FORMS)]
            if person.namings and chance.random() < 0.12:  # Two senders both say "invoice".
                self._topic, self.extension, self._forms = chance.choice(person.namings)
            person.namings.append((self._topic, self.extension, self._forms))
            self._template = person.words(chance.choice((3, 10, 40)))
            self._has_origin = chance.random() < 0.5
            self._size_spread = chance.choice((0, 0.1, 0.5, 1))
        self._has_metadata = chance.random() < 0.5
        self._has_text = (
            person.has_text and self.extension in (*_PAPER, "pptx", "odt") and chance.random() < 0.8
        )

    def file(self, now: float) -> File:
        person, chance = self._person, self._person.chance
        word, other = chance.sample(person.vocabulary, 2)
        date, number = time.strftime("%Y-%m-%d", time.gmtime(now)), chance.randrange(2000)
        form = chance.choice(self._forms)
        stem = form.format(topic=self._topic, word=word, other=other, date=date, number=number)
        text = " ".join(self._template + person.words(self._free_words)) if self._has_text else ""
        metadata = {"sender": f"post@{self._site}.example"} if self.extension == "eml" else {}
        if self._has_text and self._has_metadata:
            maker = self._site if self._template else self.extension
            metadata |= {"producer": maker, "date": date, "pages": str(chance.randint(1, 3))}
        content = Content(text, metadata)
        origin = f"{self._site}.example" if self._has_origin else None
        size = int(self._size * chance.lognormvariate(0, self._size_spread))
        return File(f"{stem}.{self.extension}", self.folder, now, size, content, origin)


def household(seed: int, length: int, is_changing: bool = False) -> list[File]:
    person = Person(seed)
    chance = person.chance
    habits = [Habit(person) for _ in range(chance.choice((1, 2, 3, 3, 4, 6, 12)))]
    if chance.random() < 0.12:  # One folder takes everything, or all of one ending.
        is_by_ending = chance.random() < 0.5
        for habit in habits:
            habit.folder = habit.extension.upper() if is_by_ending else habits[0].folder
    shares = [(place + 1) ** -0.5 for place in range(len(habits))]
    gap = chance.choice((0.1, 60, 3600, DAY, 5 * DAY))
    slips, strays = (
        0.02 if is_changing else chance.choice((0, 0, 0.02)),
        chance.choice((0, 0.03, 0.1)),
    )
    changes = 0.03 if is_changing else chance.choice((0, 0.01, 0.02))
    files, now = [], 1.7e9 + chance.uniform(0, 365 * DAY)
    for _ in range(length):
        now += chance.expovariate(1 / gap)
        habit = chance.choices(habits, shares)[0]
        if chance.random() < strays:
            habit = Habit(person)
        elif chance.random() < changes:
            habit.folder = chance.choice([chance.choice(habits).folder, *person.words(1)])
        file = habit.file(now)
        if chance.random() < slips:
            file = file._replace(folder=chance.choice([*habits, Habit(person)]).folder)
        files.append(file)
    return files
