"""The commands, as scripts call them."""

import datetime
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from support import samples
from support.world import always, condition, contents, eventually, rule

from auto_sorter.cli import commands, sample_files
from auto_sorter.cli.main import auto_sorter


def test_every_command_has_an_example_and_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs/usage.md").read_text(encoding="utf-8")
    context = click.Context(auto_sorter)
    names = auto_sorter.list_commands(context)
    assert {path.stem for path in Path(commands.__file__).parent.glob("[a-z]*.py")} == set(names)
    for name in names:
        command = auto_sorter.get_command(context, name)
        assert command.name == name and f"`{name}" in manual
        for each in (command, *getattr(command, "commands", {}).values()):
            assert "auto-sorter " in each.epilog and each.help


def test_the_shell_completes_commands(world):
    assert "_AUTO_SORTER_COMPLETE" in world.run("completion", "bash")
    words = {
        "_AUTO_SORTER_COMPLETE": "bash_complete",
        "COMP_WORDS": "auto-sorter su",
        "COMP_CWORD": "1",
    }
    assert world.run(env=os.environ | words).strip() == "plain,suggest"


def test_the_demo_turns_a_pile_into_a_tree_and_leaves_nothing(world):
    world.put(".config/user-dirs.dirs", f'XDG_DOCUMENTS_DIR="{world.documents}"')
    elsewhere = os.environ | {"XDG_CONFIG_HOME": str(world.root / ".config")}
    before = sorted(world.root.rglob("*"))
    shown = world.run("demo", env=elsewhere)
    assert "Linear algebra/" in shown.partition("has become a tree")[2]
    assert re.search(r"Moved download.pdf → Documents/Invoices/Acme.*-11-07 Acme", shown)
    assert "Put back" in shown and sorted(world.root.rglob("*")) == before


def test_start_as_the_very_first_command_sets_up_and_learns(world):
    shutil.rmtree(world.home)
    world.put("Documents/Flat/lease.txt", "Lease agreement")
    try:
        assert world.json("start")["running"]
    finally:
        world.run("stop")
    assert world.rules("starter") and len(world.events("example")) == 1


def test_the_bare_command_sets_up_an_empty_home_and_watches(world):
    for folder in (world.home, world.inbox, world.documents):
        shutil.rmtree(folder)
    process = world.start()
    while b"Watching" not in (line := process.stdout.readline()):
        assert line, process.stderr.read()
    process.stdin.write(b"y\nq\n")
    process.stdin.flush()
    world.download("song.mp3")
    eventually((world.root / "Music/song.mp3").exists)
    world.download("another.mp3")
    assert b"Filed 1 file" in process.communicate(timeout=60)[0] and process.returncode == 0


@pytest.mark.skipif(os.name != "posix", reason="Windows has no SIGTERM to catch")
def test_sigterm_stops_as_cleanly_as_ctrl_c(world):
    process = world.start("watch")
    assert b"Watching" in process.stdout.readline()
    process.terminate()
    assert b"Filed 0 files" in process.communicate()[0] and process.returncode == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["init", "--watch", "."], "whole home folder"),
        (["init", "--watch", "nowhere"], "Cannot read ~/nowhere"),
        (["sort", "."], "whole home folder"),
        (["sort", "nothing.txt"], "is not there"),
        (["suggest", "nothing.txt"], "is not there"),
        (["teach", "nothing.txt", "X"], "is not there"),
        (["learn", "nowhere"], "Cannot learn from"),
        (["rules", "import", "nothing.yaml"], "No such file"),
    ],
)
def test_bad_input_gives_one_clear_line(world, arguments, message):
    shown = world.run(*arguments, status=1)
    assert message in shown and shown.count("\n") == 1


@pytest.mark.parametrize("command", ["sort", "watch"])
def test_a_missing_inbox_or_broken_rules_give_one_clear_line(world, command):
    world.rules_file.write_text('{"rules": [}')
    assert world.run(command, status=1).count("\n") == 1
    world.configure(watch=["~"])
    assert "whole home folder" in world.run(command, status=1)
    world.configure(watch=["Gone"])
    assert world.run(command, status=1).count("\n") == 1


def test_wrong_usage_is_status_2(world):
    assert "--yes" in world.run("sort", "--min-confidence", "80", status=2)


def test_init_again_keeps_the_rules(world):
    world.configure(mine := rule("keyword", "a", "A"))
    (world.root / "Scans").mkdir()
    world.run("init", "--watch", "Scans", "--yes")
    assert world.rules() == [mine] and world.document()["settings"]["watch"] == ["~/Scans"]


def test_suggest_as_json(world):
    world.configure(always("keyword", "a", "A"))
    (found,) = world.json("suggest", world.drop("a.txt"))
    assert (found["file"], found["automatic"]) == (str(world.inbox / "a.txt"), True)
    assert found["options"][0]["folder"] == str(world.root / "A")
    assert found["options"][0].keys() >= {"probability", "reasons"}


def test_suggest_tells_the_facts_the_companions_and_why_a_rule_missed(world):
    world.configure(rule("extension", "pdf", "Tax", **{"and": [condition("keyword", "tax")]}))
    invoice = world.drop("download.pdf", sample_files.invoice(datetime.date(2026, 11, 7)))
    film, subtitles = world.drop("film.mkv"), world.drop("film.srt")
    paper, set_ = world.json("suggest", invoice, film)
    assert paper["facts"]["date"]["value"] == "2026-11-07" and paper["facts"]["date"]["where"]
    assert paper["facts"]["doctype"]["value"] == "invoice" and paper["companions"] == []
    assert set_["companions"] == [str(subtitles)]
    assert "tax" in paper["not_matched"][0]["reason"]
    assert paper["not_matched"][0]["reason"] in world.run("suggest", invoice)


def test_teach_names_the_file_and_history_finds_it_by_its_words(world):
    world.run("teach", world.drop("1.txt", "Adobe invoice"), "Documents/Bills", "--name", "May")
    assert "1.txt → Documents/Bills/May.txt" in world.run("history")
    moved = (world.documents / "Bills/May.txt").rename(world.documents / "June.txt")
    (hit,) = world.json("history", "adobe")
    assert (hit["from"], hit["now"]) == (str(world.inbox / "1.txt"), str(moved))
    assert hit.keys() >= {"time", "to", "cause", "state", "verdict"}
    assert "(now Documents/June.txt)" in world.run("history", "adobe")


def test_an_argument_is_a_name_and_no_pattern(world):
    for name in ("b2.txt", "b[2].txt", "%OS%.txt"):
        world.drop(name)
    for name in ("b[2].txt", "%OS%.txt"):
        world.run("teach", f"Downloads/{name}", "X")
    assert world.waiting() == ["b2.txt"]


@pytest.mark.parametrize(("answers", "is_back"), [("y\n", True), ("n\n", False), ("", False)])
def test_undo_shows_a_replaced_file_and_asks(world, answers, is_back):
    sorter = world.sorter()
    sorter.teach(world.drop("earlier.txt"), "Documents")
    filed = sorter.teach(world.drop("notes.txt", "first draft"), "Documents")
    world.put("saved", "A second draft").replace(filed)
    shown = world.run("undo", answers=answers, status=0 if is_back else 1)
    assert "A second draft" in shown and filed.exists() != is_back
    world.run("undo")
    assert "earlier.txt" in world.waiting()


def test_learn_skips_what_is_not_the_users_and_counts_nothing_twice(world):
    world.configure(exclude=["Private", "Documents/Old*"])
    skipped = [".hidden/a", "code/a", "code/package.json", "X.app/a", "P.photoslibrary/a"]
    for name in (*skipped, "Private/a", "Older/deep/a", "Work/id_rsa"):
        world.put(f"Documents/{name}")
    for number in range(40):
        world.put(f"Documents/Work/memo {number}.txt", age_days=number)
        world.put(f"Documents/Photos/IMG_{number}.jpg", age_days=number + 0.5)
    before = contents(world.documents)
    assert "Of your last 70 files" in world.run("learn")
    assert world.json("learn")["learned"] == 0
    assert sorted(contents(world.documents).values()) == sorted(before.values())
    times = [event["filed"] for event in world.events("example")]
    assert times == sorted(times) and len(times) == 70
    (world.documents / "Work/memo 1.txt").rename(world.documents / "Work/renamed.txt")
    assert world.json("learn")["learned"] == 1 and len(world.events("retract")) == 1


INTERRUPTED_IN_A_FINALIZER = """
import signal, time
from auto_sorter import Sorter
from auto_sorter.cli.main import main

class Interrupting:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)

def learn(*arguments, **options):
    Interrupting()
    for _ in range(1000):
        time.sleep(0.01)

Sorter.learn = learn
main()
"""


def test_an_interrupt_that_comes_during_a_finalizer_still_stops_the_command(world):
    command = [sys.executable, "-c", INTERRUPTED_IN_A_FINALIZER, "--home", world.home, "learn"]
    told = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    assert told.startswith("Stopped.") and "Traceback" not in told


def test_an_interrupted_learn_goes_on_where_it_stopped(world):
    for number in range(3000):
        world.put(f"Documents/{number % 20}/note {number}.txt")
    process, history = world.start("learn"), world.home / "history.jsonl"
    eventually(lambda: history.exists() and b'"example"' in history.read_bytes())
    process.terminate()
    printed = process.communicate()
    assert 0 < world.json("learn")["learned"] < 3000, printed
    paths = [event["path"] for event in world.events("example")]
    assert len(paths) == len(set(paths)) == 3000


@pytest.fixture
def used(world):
    """Some answers long ago, some lately, and two automatic moves, one of them corrected."""
    world.configure(always("extension", "zip", "Archives"), rule("keyword", "memo", "Memos"))
    sorter = world.sorter()
    for number in range(12):
        world.skew_days = -100 * (number < 6)
        sorter.teach(world.drop(f"zebra memo {number}.txt"), "Documents/Zoo")
    first, _ = (sorter.apply(sorter.propose(world.drop(name))) for name in ("a.zip", "b.zip"))
    sorter.teach(first, "Other")
    world.close()
    return world


def test_stats_patterns_and_the_digest(used):
    stats = used.json("stats")
    assert (stats["sorted"], stats["answers"], stats["automatic_right_rate"]) == (14, 12, 0.5)
    assert stats["first_choice_rate"] == pytest.approx(10 / 12) and len(stats["trend"]) == 2
    assert used.json("stats", "--days", "30", "--under", "Documents")["sorted"] == 6
    patterns = used.json("patterns")
    assert patterns["corrected"][0]["rule"] == patterns["faded"][0]["rule"] == 'keyword "memo"'
    assert patterns["confused"][0]["times"] == 2 and all(f["advice"] for f in patterns["findings"])
    digest = used.run("review", "--days", "1")
    assert (
        "b.zip" in digest and "a.zip" not in digest and used.run("review", "--under", "Other") == ""
    )
    shown = "".join(used.run(command) for command in ("stats", "patterns", "rules", "history"))
    assert max(map(len, shown.splitlines())) <= 80


def test_prune_keeps_what_was_learned_even_without_the_snapshot(used):
    def proposed():
        options = used.json("suggest", used.inbox / "zebra.txt")[0]["options"]
        return [(o["folder"], o["reasons"], round(o["probability"], 1)) for o in options]

    used.drop("zebra.txt")
    before = proposed()
    assert used.json("prune", "--older-than", "0", "--under", "Archives")["archived"] == 4
    assert used.json("prune", "--older-than", "50")["archived"] > 0
    assert len(used.json("history")) == 7 and proposed() == before
    used.run("prune", "--older-than", "0")
    shutil.rmtree(used.home / "snapshot")
    assert used.json("history") == [] and proposed() == before
    assert used.json("learn")["learned"] == 0


def test_importing_the_simple_form_twice(world):
    feedback = {"file_name": "tuba lesson.pdf", "extension": ".pdf", "suggested_destination": "A"}
    source = {
        "rules": [
            {"type": "keyword", "pattern": "invoice", "destination": "Invoices", "confidence": 0.8},
            {"type": "extension", "pattern": ".pdf", "destination": "PDFs", "confidence": 0.9},
            {"type": "python", "pattern": "exit()", "destination": "X"},
        ],
        "feedback_history": [
            feedback
            | {"actual_destination": actual, "accepted_suggestion": False, "timestamp": when}
            for actual, when in (("Documents", "2026-01-02T10:00:00"), (None, 1.7e9), ("X", "soon"))
        ],
    }
    file = world.put("sorter_knowledge.json", json.dumps(source))
    first, second = (world.json("rules", "import", file) for _ in range(2))
    assert (first["rules"], first["answers"], len(first["skipped"])) == (2, 2, 2)
    assert (second["rules"], second["answers"]) == (0, 0)
    assert [raw["confidence"] for raw in world.rules()] == [0.8, 0.4]
    assert "Documents" in world.options(world.sorter(), "tuba lesson 2.pdf")


def test_importing_organizes_form(world):
    config = """rules:
      - {locations: ~/Downloads, filters: [{extension: pdf}], actions: [{move: ~/PDFs/}]}
      - {locations: ~/Downloads, actions: [{shell: touch ran}]}
    """
    shown = world.run("rules", "import", world.put("config.yaml", config))
    assert "Imported 1 rule; skipped 1" in shown and not (world.root / "ran").exists()
    assert world.options(world.sorter(), "a.pdf") == ["PDFs"]


def test_edit_checks_on_exit(world):
    world.configure(rule("keyword", "a", "A"))
    editor = world.put(
        "editor.py",
        "import pathlib, sys; file = pathlib.Path(sys.argv[1])\n"
        "file.write_bytes(file.read_bytes().replace(b'destination', b'destinaton'))",
    )
    editing = os.environ | {"VISUAL": f'"{sys.executable}" "{editor}"'}
    assert "did you mean 'destination'" in world.run("rules", "edit", env=editing, status=1)


def test_the_home_is_private_and_holds_no_secrets(world):
    world.home.chmod(0o755)
    secrets = ["4111111111111111", "ghp_A1b2C3d4E5f6G7h8I9j0K1l2M3n4", "correcthorse"]
    samples.pdf(world.inbox / "card.pdf", f"statement rarewording {secrets[0]} {secrets[1]}")
    world.run("start")
    for file in (world.inbox / "card.pdf", world.drop("passwords.txt", secrets[2])):
        world.run("teach", file, "Documents")
    world.run("stop")
    world.run("prune", "--older-than", "100")
    stored = b"".join(contents(world.home).values()).lower()
    assert not [secret for secret in secrets if secret.lower().encode() in stored]
    assert (
        b"rarewording"
        not in world.rules_file.read_bytes() + (world.home / "daemon.log").read_bytes()
    )
    if os.name == "posix":
        assert not [p for p in (world.home, *world.home.rglob("*")) if p.stat().st_mode & 0o077]


def test_nothing_opens_a_network_socket(world):
    # On Windows, `platform` asks for the host's name, and asyncio wakes itself through a pair of
    # loopback sockets.
    spy = """
import sys
def watch(event, arguments):
    if event.startswith("socket.") and event != "socket.gethostname":
        frame, callers = sys._getframe(), set()
        while frame := frame.f_back:
            callers.add(frame.f_code.co_name)
        if sys.platform != "win32" or "_make_self_pipe" not in callers:
            open(%r, "a").write(f"{event} {callers}")
sys.addaudithook(watch)
"""
    world.put("spy/sitecustomize.py", spy % str(world.root / "used"))
    spying = os.environ | {"PYTHONPATH": str(world.root / "spy")}
    samples.pdf(world.inbox / "a.pdf", "see https://example.invalid/")
    for arguments in (["init", "-y"], ["start"], ["sort"], ["stats"], ["status"], ["stop"]):
        world.run(*arguments, answers="Documents\n", env=spying)
    assert contents(world.documents)
    assert not (world.root / "used").exists(), (world.root / "used").read_bytes()
    subprocess.run([sys.executable, "-c", "import socket; socket.socket()"], env=spying, check=True)
    assert (world.root / "used").exists()
