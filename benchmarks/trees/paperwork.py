"""Synthetic bills, statements and payslips, which no public tree has.

They teach the starting weights how issuers, types and dates behave, and that a download's name is
not the one that its owner files it under. No accuracy is claimed from them.
"""

import time

from households import DAY, Person
from streams import File, default_name

from auto_sorter.senses.content import Content
from auto_sorter.senses.facts import Fact, Facts

_DOCTYPES = ("invoice", "invoice", "invoice", "receipt", "bill", "bank statement", "payslip", "tax")
_TIDY_NAMES = (
    "{date} {issuer}",
    "{issuer} {month}",
    "{date} {issuer} {doctype}",
    "{doctype} {month}",
)
_SENT_NAMES = ("{issuer}_R{number}", "{doctype}-{number}", "{word}_{number}_{date}", "", "")
_PERIODS = ("", "", "/%Y", "/%Y", "/%Y", "/%Y/%Y-%m")


class Filer(Person):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        chance = self.chance
        self.address = self.words(6)
        self.jargon = {doctype: self.words(25) for doctype in _DOCTYPES}
        self.tidy_name, self.period = chance.choice(_TIDY_NAMES), chance.choice(_PERIODS)
        self.by_issuer = chance.choice((0, 0, 0, 0.5, 1))
        self.has_expenses = chance.random() < 0.5  # One folder for all that was bought.
        self.purposes = [word.title() for word in chance.sample(self.vocabulary[200:], 3)]
        self.by_purpose = chance.choice((0, 0, 0.5, 1))  # As in business and private.


class Sender:
    def __init__(self, filer: Filer) -> None:
        self._filer, chance = filer, filer.chance
        name, self._word = chance.sample(filer.vocabulary[200:], 2)
        self._name, self._doctype = name.title(), chance.choice(_DOCTYPES)
        jargon = chance.sample(filer.jargon[self._doctype], chance.choice((4, 10, 20)))
        self._template = jargon + filer.words(chance.choice((3, 10, 40)))
        chance.shuffle(self._template)
        self._folder = f"{self._doctype.title()}s"
        if filer.has_expenses and self._doctype in ("invoice", "receipt"):
            self._folder = filer.purposes[0]
        elif chance.random() < filer.by_purpose:
            self._folder = chance.choice(filer.purposes)
        if chance.random() < filer.by_issuer:
            self._folder += f"/{self._name}"
        self._sent_name, self._size = chance.choice(_SENT_NAMES), 10 ** chance.uniform(3, 5.5)
        self._read_share = chance.choice((0, 0.7, 1, 1))  # Of the facts that the senses find.
        self._metadata = {"producer": chance.choice([name, "office", "office"]), "pages": "1"}
        self._origin = chance.choice([None, None, "mail.example", f"{name}.example"])

    def file(self, now: float, is_filed: bool) -> File:
        """One that was filed long ago has its owner's name for it, and no origin."""
        filer, chance = self._filer, self._filer.chance
        issued = time.gmtime(now - chance.expovariate(1 / (8 * DAY)))
        date = time.strftime("%Y-%m-%d", issued)
        form = filer.tidy_name if is_filed else self._sent_name
        stem = form.format(
            date=date,
            month=date[:7],
            issuer=self._name,
            doctype=self._doctype,
            word=self._word,
            number=chance.randrange(10 ** chance.choice((4, 9))),
        )
        body = [*filer.address, date, *self._template, *filer.words(chance.choice((0, 3, 15)))]
        text = f"{self._name} Ltd\n{self._doctype}\n{' '.join(body)}"
        issuer, doctype, dated = (
            Fact(value, "") if chance.random() < share else None
            for value, share in (
                (f"{self._name} Ltd", self._read_share),
                (self._doctype, max(self._read_share, 0.5)),
                (date, 0.95),
            )
        )
        return File(
            f"{stem}.pdf" if stem else default_name("x.pdf", chance),
            self._folder + time.strftime(filer.period, issued),
            now,
            int(self._size * chance.lognormvariate(0, 0.05)),
            Content(text, self._metadata, facts=Facts(dated, issuer=issuer, doctype=doctype)),
            None if is_filed else self._origin,
        )


def paperwork(seed: int, filed: int, arriving: int) -> list[File]:
    """The first files are filed already, and the others arrive."""
    filer = Filer(seed)
    chance = filer.chance
    senders = [Sender(filer) for _ in range(chance.choice((1, 2, 4, 6, 10)))]
    newcomers, gap = chance.choice((0, 0.1, 0.2)), 30 * DAY / len(senders)
    files, now = [], 1.7e9 + chance.uniform(0, 365 * DAY)
    for place in range(filed + arriving):
        is_sitting = place > filed and seed % 2 and chance.random() < 0.8
        now += 60 if is_sitting else chance.expovariate(1 / gap)
        sender = Sender(filer) if chance.random() < newcomers else chance.choice(senders)
        files.append(sender.file(now, place < filed))
    return files
