"""How often the date, the issuer and the number of real documents are read right.

    python benchmarks/facts.py CLONES

CLONES holds clones named OWNER+NAME. Each document arrives under a name that says nothing.

    receipts  The transcriptions of the ICDAR 2019 SROIE competition, with its labels.
    invoices  The correct specimens in ZUGFeRD/corpus. Their embedded XML is the label.
    records   Minutes and slides whose owners put a date in the name, which is the label. Only
              those are used whose opening holds that year and that day's number.
"""

import argparse
import contextlib
import io
import json
import os
import random
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from trees.streams import trees

from auto_sorter import Sorter
from auto_sorter.senses.facts import Facts
from auto_sorter.senses.facts.issuer import key_of
from auto_sorter.senses.facts.vocabulary import plain
from auto_sorter.senses.facts.written_dates import written_dates
from auto_sorter.senses.formats import OPENING_CHARACTERS, Reading
from auto_sorter.senses.worker.extract import content_fields, reader_for

RECEIPTS = "zzzDavid+ICDAR-2019-SROIE", "27be4271b251c256f695acbade9a801bffe85994"
INVOICES = "ZUGFeRD+corpus", "47b61beb29b7de98c3c91cdb3657415c0ede783b"
RECORDS = (
    *("dotnet+csharplang", "mantidproject+documents", "openhwgroup+programs"),
    *("spdx+meetings", "w3c+wot"),
)
RECORDS_PER_TREE = 100
LABEL_FORMATS = ("%d %m %y", "%d %m %Y", "%d %b %y", "%d %b %Y", "%Y %m %d", "%m %d %Y", "%b %d %Y")
BY_DATE = {"type": "name", "pattern": "*", "destination": "{date}", "mode": "always"}


class Document(NamedTuple):
    ending: str
    data: bytes
    date: str
    issuer: str = ""
    number: str = ""


class Repository:
    def __init__(self, clones: Path, name: str, commit: str) -> None:
        heads = [*clones.glob(f"{name}/HEAD"), *clones.glob(f"{name}/*/HEAD")]
        if not heads:
            url = f"https://github.com/{name.replace('+', '/')}"
            raise SystemExit(f"No clone. Run: git clone --bare {url} {clones / name}")
        self._git, self._commit = ["git", f"--git-dir={heads[0].parent}"], commit

    def paths(self, pattern: str) -> list[str]:
        listed = subprocess.check_output(
            [*self._git, "ls-tree", "-rz", "--name-only", self._commit]
        )
        return [path for path in listed.decode().split("\0") if re.search(pattern, path)]

    def read(self, path: str) -> bytes:
        """Empty for a file that the clone lacks."""
        command = [*self._git, "cat-file", "blob", f"{self._commit}:{path}"]
        return subprocess.run(command, capture_output=True).stdout


def opening(ending: str, data: bytes) -> Reading:
    with contextlib.suppress(Exception):
        return reader_for(ending).read(io.BytesIO(data), OPENING_CHARACTERS)
    return Reading("", {})


def receipts(clones: Path) -> Iterator[Document]:
    repository = Repository(clones, *RECEIPTS)
    for path in repository.paths(r"^data/key/.*\.json$"):
        label = json.loads(repository.read(path))
        boxes = repository.read(f"data/box/{Path(path).stem}.csv").splitlines()
        text = b"\n".join(box.split(b",", 8)[-1] for box in boxes)  # Eight coordinates come first.
        written = " ".join(re.findall(r"\w+", label["date"]))
        for layout in LABEL_FORMATS:
            with contextlib.suppress(ValueError):
                day = datetime.strptime(written, layout).date().isoformat()
                yield Document("txt", text, day, label["company"])
                break


def invoices(clones: Path) -> Iterator[Document]:
    repository = Repository(clones, *INVOICES)
    paths = repository.paths(r"(?:/correct/|^XML-Rechnung/).*\.pdf$")
    for data in dict.fromkeys(map(repository.read, paths)):
        stated = opening("pdf", data).stated
        if stated.date and stated.issuer and stated.number:
            yield Document("pdf", data, stated.date.value, stated.issuer.value, stated.number.value)


def records(clones: Path) -> Iterator[Document]:
    dated = r"(20\d\d)-?([01]\d)-?([0-3]\d)(?!\d)[^/]*\.(md|pdf|docx|pptx)$"
    for tree in (tree for tree in trees() if tree.name in RECORDS):
        repository = Repository(clones, tree.name, tree.commit)
        paths, found = repository.paths(dated), 0
        random.Random(0).shuffle(paths)
        for path in paths:
            year, month, day, ending = re.search(dated, path).groups()
            data = repository.read(path)
            text = opening(ending, data).text[:OPENING_CHARACTERS]
            if year in text and re.search(rf"(?<!\d)0?{int(day)}(?!\d)", text):
                yield Document(ending, data, f"{year}-{month}-{day}")
                found += 1
            if found == RECORDS_PER_TREE:
                break


def first_date(text: str) -> str:
    """The baseline. It knows the same ways to write a date, and takes the day to come first."""
    found = (written for line in text.splitlines() for written in written_dates(plain(line)))
    return next((written.readings[0].isoformat() for written in found), "")


def outcomes(document: Document, sorter: Sorter, path: Path) -> dict[str, bool]:
    path.write_bytes(document.data)
    proposal = sorter.propose(path)
    path.unlink()
    is_right = [option.folder.name for option in proposal.options[:1]] == [document.date]
    reading = opening(document.ending, document.data)
    fields = content_fields(reading._replace(stated=Facts()), OPENING_CHARACTERS)
    printed = {k: f.value if f else "" for k, f in fields.get("facts", Facts())._asdict().items()}
    found = {
        "first date": first_date(reading.text) == document.date,
        "day": is_right,
        "wrong unasked": proposal.automatic and not is_right,
        "day without XML": printed["date"] == document.date,
    }
    if document.issuer:
        found["issuer"] = key_of(printed["issuer"]) == key_of(document.issuer)
        found["no issuer"] = not printed["issuer"]
    if document.number:
        found["number"] = printed["number"] == document.number
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clones", type=Path)
    clones = parser.parse_args().clones
    os.environ["LC_ALL"] = "C"  # No help from the locale in telling day from month.
    with tempfile.TemporaryDirectory() as scratch:
        home, inbox, root = (Path(scratch).resolve() / name for name in ("home", "inbox", "root"))
        for folder in (home, inbox, root):
            folder.mkdir()
        settings = {"watch": [str(inbox)], "root": str(root), "learn_from": [str(root)]}
        (home / "rules.json").write_text(json.dumps({"settings": settings, "rules": [BY_DATE]}))
        with Sorter(home) as sorter:
            for documents in (receipts, invoices, records):
                results = defaultdict(list)
                for number, document in enumerate(documents(clones)):
                    path = inbox / f"document ({number}).{document.ending}"
                    for figure, outcome in outcomes(document, sorter, path).items():
                        results[figure].append(outcome)
                figures = {figure: round(fmean(values), 3) for figure, values in results.items()}
                print(documents.__name__, len(results["day"]), json.dumps(figures))


if __name__ == "__main__":
    main()
