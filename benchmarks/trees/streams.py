"""Turn a clone of a hand-filed repository into a stream of arriving files."""

import csv
import random
import subprocess
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from auto_sorter.senses.content import Content

MOST_FILES = 1000
GAP_SECONDS = 60  # Between the files of one commit.
ABSENT_SIZE = 6_000_000  # For a large file that a partial clone lacks.
_FURNITURE = ("readme", "license", "licence", "contributing", "makefile", "thumbs.db")


class Tree(NamedTuple):
    repository: str
    commit: str
    under: str
    role: str  # "score": the published figures; "fit": only the starting weights.

    @property
    def name(self) -> str:
        return self.repository.replace("/", "+")


class Arrival(NamedTuple):
    name: str
    folder: str
    time: float
    blob: str


class File(NamedTuple):
    """An arrival that has been read."""

    name: str
    folder: str
    time: float
    size: int
    content: Content
    origin: str | None = None


def default_name(name: str, chance: random.Random) -> str:
    """What a browser or scanner might have called this file."""
    stems = "document", f"download ({chance.randrange(9)})", f"scan{chance.randrange(999):04}"
    return chance.choice([*stems, str(chance.getrandbits(40))]) + PurePosixPath(name).suffix


def trees() -> list[Tree]:
    with Path(__file__).with_name("trees.tsv").open(encoding="utf-8") as table:
        rows = csv.DictReader(table, delimiter="\t")
        return [Tree(*(row[field] for field in Tree._fields)) for row in rows]


class Clone:
    """The git directory at CLONES/OWNER+NAME, or one level below it."""

    def __init__(self, clones: Path, tree: Tree) -> None:
        heads = [*clones.glob(f"{tree.name}/HEAD"), *clones.glob(f"{tree.name}/*/HEAD")]
        if not heads:
            url = f"https://github.com/{tree.repository}"
            raise SystemExit(f"No clone. Run: git clone --bare {url} {clones / tree.name}")
        self._git, self._tree = ["git", f"--git-dir={heads[0].parent}"], tree

    def _fields(self, *arguments: str) -> list[str]:
        output = subprocess.run([*self._git, *arguments], capture_output=True, check=True).stdout
        return output.decode(errors="replace").split("\0")

    def _first_seen(self) -> dict[str, int]:
        """When each path and each blob was added. A moved file keeps the time of its blob."""
        options = "--reverse", "--raw", "--no-renames", "--no-abbrev", "--format=%at", "-z"
        fields = iter(self._fields("log", *options, self._tree.commit))
        seen: dict[str, int] = {}
        now = 0
        for field in map(str.strip, fields):
            if field.startswith(":"):
                path, (_, _, _, blob, change) = next(fields), field.split()
                if change != "D":
                    seen[path] = seen[blob] = min(seen.get(path, now), seen.get(blob, now))
            elif field:
                now = int(field)
        return seen

    def stream(self) -> list[Arrival]:
        """The oldest files that lie in a folder, those of one commit in a shuffled order."""
        seen, arrivals = self._first_seen(), []
        for entry in filter(None, self._fields("ls-tree", "-r", "-z", self._tree.commit)):
            details, _, full = entry.partition("\t")
            mode, _, blob = details.split()
            path = PurePosixPath(full)
            if mode.startswith("100") and full in seen and path.is_relative_to(self._tree.under):
                parts = path.relative_to(self._tree.under).parts
                hidden = any(part.startswith(".") for part in parts)
                if len(parts) > 1 and not hidden and not path.name.lower().startswith(_FURNITURE):
                    arrivals.append(Arrival(path.name, "/".join(parts[:-1]), seen[full], blob))
        random.Random(0).shuffle(arrivals)
        arrivals.sort(key=lambda arrival: arrival.time)
        spread, now = [], 0.0
        for arrival in arrivals[:MOST_FILES]:
            now = max(arrival.time, now + GAP_SECONDS)
            spread.append(arrival._replace(time=now))
        return spread

    def write(self, arrival: Arrival, path: Path) -> None:
        with path.open("wb") as file:
            command = [*self._git, "cat-file", "blob", arrival.blob]
            if subprocess.run(command, stdout=file, stderr=subprocess.DEVNULL).returncode:
                file.truncate(ABSENT_SIZE)
