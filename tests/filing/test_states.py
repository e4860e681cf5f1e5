"""Any order of arrivals, answers, corrections, undos, edits, crashes and restarts."""

import contextlib
import shutil
import sys
import tempfile
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from support.crashing import assert_consistent, in_child, sabotage
from support.world import World, always, contents

from auto_sorter import Sorter
from auto_sorter.files.scratch import use_as_user_folder

NAMES = st.sampled_from(["bill.bin", "bill 2.bin", "photo.abc", "film.mkv", "film.en.srt"])
FOLDERS = st.sampled_from(["Documents/A", "Documents/A/B", "Documents/C", "far"])
PICK = st.integers(0, 20)


class Life(RuleBasedStateMachine):
    def __init__(self, near, far):
        super().__init__()
        use_as_user_folder(user := tempfile.mkdtemp(dir=near))
        self.world, self.far = World(Path(user)), Path(tempfile.mkdtemp(dir=far))
        self.sorter = self.world.sorter()
        self.expected, self.hand_rules = [], []
        self.arrive("bill.bin")

    def teardown(self):
        rebuilt = self.world.root.with_suffix(".rebuilt")
        shutil.copytree(self.world.home, rebuilt, ignore=shutil.ignore_patterns("snapshot"))
        with Sorter(rebuilt) as other:
            assert tallies(other) == tallies(self.sorter)
        self.world.close()

    def waiting(self):
        return sorted(self.world.inbox.iterdir())

    def filed(self):
        places = (self.world.documents, self.far)
        return [place / name for place in places for name in contents(place)]

    def place(self, folder):
        return self.far if folder == "far" else folder

    @rule(name=NAMES)
    def arrive(self, name):
        if not (self.world.inbox / name).exists():
            self.expected.append(self.world.drop(name).read_bytes())

    @precondition(waiting)
    @rule(pick=PICK, folder=FOLDERS)
    def answer(self, pick, folder):
        self.sorter.teach(among(self.waiting(), pick), self.place(folder))

    @precondition(waiting)
    @rule(pick=PICK)
    def accept_unconfirmed(self, pick):
        proposal = self.sorter.propose(among(self.waiting(), pick))
        if proposal.options:
            self.sorter.apply(proposal)

    @precondition(filed)
    @rule(pick=PICK, folder=FOLDERS)
    def correct(self, pick, folder):
        self.sorter.teach(among(self.filed(), pick), self.place(folder))

    @rule()
    def undo(self):
        self.sorter.undo()

    @rule(word=st.sampled_from(["bill", "photo"]), drop_learned=st.booleans())
    def edit_the_rules(self, word, drop_learned):
        saved = self.world.document()
        self.hand_rules.append(f"note {len(self.hand_rules)}")
        added = always(
            "keyword", f"{word}, {self.hand_rules[-1]}", "Documents/C", note=self.hand_rules[-1]
        )
        kept = [raw for raw in saved["rules"] if not (drop_learned and "source" in raw)]
        self.world.save(saved | {"rules": [added, *kept]})

    @rule(pick=PICK, folder=FOLDERS, step=st.integers(0, 30), is_undo=st.booleans())
    def crash(self, pick, folder, step, is_undo):
        file = among(self.waiting() + self.filed(), pick)
        self.world.close()

        def act():
            with Sorter(self.world.home, warn=str) as sorter, sabotage(step, "kill"):
                sorter.undo() if is_undo else sorter.teach(file, self.place(folder))

        in_child(act)
        self.sorter = self.world.sorter()

    @rule()
    def restart(self):
        self.world.close()
        self.sorter = self.world.sorter()

    @invariant()
    def nothing_is_lost_doubled_or_overwritten(self):
        assert_consistent(self.world, [self.far], self.expected)
        assert sorted(raw["note"] for raw in self.world.rules() if "note" in raw) == sorted(
            self.hand_rules
        )


def among(paths, pick):
    return paths[pick % len(paths)]


def tallies(sorter):
    sorter._parts.refresh()
    store = sorter._parts.store
    learned = store.learned()
    tables = ("steps", "lessons", "marks")
    rows = [list(store.database.rows(f"SELECT * FROM {table}")) for table in tables]
    rows.append(sorted(store.database.filed("1")))
    arrays = learned.learner.dump()[1]
    postings = sorted(
        p for name, part in arrays.items() if "segment" in name for p in part.tolist()
    )
    return (
        postings,
        arrays["examples"].tolist(),
        learned.learner.folders(),
        learned.gate.dump(),
        rows,
    )


def test_any_life(user_home, other_drive):
    with contextlib.chdir(user_home):
        limits = settings(
            max_examples=25 if sys.platform == "linux" else 8,  # Files are slow under Wine.
            stateful_step_count=25,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],
        )
        run_state_machine_as_test(lambda: Life(user_home, other_drive), settings=limits)
