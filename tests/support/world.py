"""A user's folders, and the ways that tests act on them."""

import itertools
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from auto_sorter import Sorter

COMMAND = [sys.executable, "-m", "auto_sorter"]
DAY = 86_400


def rule(kind, pattern, destination, **more):
    return {"type": kind, "pattern": pattern, "destination": destination, **more}


def always(kind, pattern, destination, **more):
    return rule(kind, pattern, destination, mode="always", **more)


def condition(kind, pattern):
    return {"type": kind, "pattern": pattern}


def contents(folder):
    """Every file below a folder, hidden ones too, with its bytes."""
    files = (path for path in sorted(Path(folder).rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def eventually(condition, seconds=30):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.03)
    return value


class World:
    def __init__(self, user):
        self.root = user
        self.inbox = user / "Downloads"
        self.documents = user / "Documents"
        self.home = user / ".sorter"
        self.rules_file = self.home / "rules.json"
        for folder in (self.inbox, self.documents, self.home):
            folder.mkdir(exist_ok=True)
        self.warnings = []
        self.skew_days = 0
        self._serial = itertools.count()
        self._open = []
        self.configure()

    def configure(self, *rules, **settings):
        defaults = {"watch": [str(self.inbox)], "learn_from": [str(self.documents)]}
        document = {"settings": defaults | {"root": str(self.root)} | settings, "rules": rules}
        self.save(document)

    def save(self, document):
        """As an editor does: whole, by a rename."""
        draft = self.home / "draft"
        draft.write_text(json.dumps(document, indent=1))
        draft.replace(self.rules_file)

    def document(self):
        return json.loads(self.rules_file.read_bytes())

    def rules(self, source=None):
        return [raw for raw in self.document()["rules"] if raw.get("source") == source]

    def events(self, kind):
        lines = (self.home / "history.jsonl").read_bytes().splitlines()
        return [event for event in map(json.loads, lines) if event.get("type") == kind]

    def sorter(self, **options):
        def clock():
            return time.time() + self.skew_days * DAY

        self._open.append(Sorter(self.home, clock, warn=self.warnings.append, **options))
        return self._open[-1]

    def close(self):
        while self._open:
            self._open.pop().close()

    def put(self, path, data=None, age_days=None):
        """Write a file, with bytes of its own unless told."""
        path = self.root / path
        path.parent.mkdir(parents=True, exist_ok=True)
        data = f"{next(self._serial)}" if data is None else data
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        if age_days is not None:
            os.utime(path, (time.time() - age_days * DAY,) * 2)
        return path

    def drop(self, name, data=None, age_days=None):
        return self.put(self.inbox / name, data, age_days)

    def download(self, name, data=None):
        """As a browser does: under another name until it is whole."""
        return self.drop(name + ".crdownload", data).rename(self.inbox / name)

    def waiting(self):
        return sorted(os.listdir(self.inbox))

    def short(self, path):
        return Path(path).relative_to(self.root).as_posix()

    def options(self, sorter, name, data=None):
        """The folders proposed for a file that is then removed."""
        path = self.drop(name, data)
        proposal = sorter.propose(path)
        path.unlink()
        return [self.short(option.folder) for option in proposal.options]

    def earn_trust(self, sorter):
        """Answer as a steady user does, until an invoice would be filed unasked."""
        habits = {"acme invoice {}.pdf": "Documents/Invoices", "IMG_{}.jpg": "Documents/Photos"}
        for number in range(100, 200):
            for pattern, folder in habits.items():
                sorter.teach(self.drop(pattern.format(number)), folder)
            probe = self.drop(f"acme invoice {number + 500}.pdf")
            is_trusted = sorter.propose(probe).automatic
            probe.unlink()
            if is_trusted:
                return
        raise AssertionError("trust was never earned")

    def trusted_file(self, sorter):
        """An invoice that no spot check holds back, and its proposal."""
        for number in range(next(self._serial) + 1000, 10**4):
            proposal = sorter.propose(self.drop(f"acme invoice {number}.pdf"))
            if proposal.automatic:
                return proposal
            assert proposal.asking == "a spot check"
            proposal.path.unlink()
        raise AssertionError("nothing is trusted")

    def start(self, *arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [*COMMAND, "--home", self.home, *arguments]
        return subprocess.Popen(command, cwd=self.root, **pipes | options)

    def run(self, *arguments, answers="", status=0, **options):
        """What the command printed, on both streams."""
        process = self.start(*arguments, **options)
        typed = answers if isinstance(answers, bytes) else answers.encode()
        printed = process.communicate(typed, 120)
        out, err = (
            text.decode(errors="surrogateescape").replace(os.linesep, "\n") for text in printed
        )
        assert "Traceback" not in err, err
        assert process.returncode == status, out + err
        return out if "--json" in arguments else out + err

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options))
