"""The commands, as scripts call them."""

import gzip
import json
import os
import shutil
import stat
import sys
from pathlib import Path

import pytest
from support import samples
from support.world import always, contents, eventually, rule

from auto_sorter.cli.main import auto_sorter


def test_every_help_has_an_example():
    waiting = [auto_sorter]
    while waiting:
        command = waiting.pop()
        assert "auto-sorter " in command.epilog and command.help
        waiting += getattr(command, "commands", {}).values()


def test_the_shell_completes_commands(world):
    assert "_AUTO_SORTER_COMPLETE" in world.run("completion", "bash")
    words = {
        "_AUTO_SORTER_COMPLETE": "bash_complete",
        "COMP_WORDS": "auto-sorter su",
        "COMP_CWORD": "1",
    }
    assert world.run(env=os.environ | words).strip() == "plain,suggest"


def test_the_demo_runs_by_itself_and_leaves_nothing(world):
    shown = world.run("demo")
    assert "download (3).txt → Documents/Recipes" in shown
    assert "week 2.txt → Documents/Choir" in shown and "Put back" in shown
    assert list(contents(world.root)) == [".sorter/rules.json"]


def test_the_bare_command_sets_up_an_empty_home_and_watches(world):
    for folder in (world.home, world.inbox, world.documents):
        shutil.rmtree(folder)
    process = world.start()
    while b"Watching" not in (line := process.stdout.readline()):
        assert line, process.stderr.read()
    process.stdin.write(b"y\n")
    process.stdin.flush()
    world.download("song.mp3")
    eventually((world.root / "Music/song.mp3").exists)
    process.terminate()
    assert b"Filed 1 file" in process.communicate()[0] and process.returncode == 0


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


def test_piped_answers_newest_first_until_they_end(world):
    world.configure(rule("name", "*", "First"), rule("name", "*.*", "Second", confidence=0.1))
    names = ["yes", "typed", "no", "bare", "skip", "leave", "trash", "unasked"]
    for age, name in enumerate(names):
        world.drop(f"{name}.txt", age_days=age / 100)
    shown = world.run("sort", answers="y\r\nNew/Typed\nn\nOther\nn\n\ns\nl\nt\n")
    assert world.waiting() == ["bare.txt", "leave.txt", "skip.txt", "unasked.txt"]
    assert [
        event["folder"].removeprefix(str(world.root))[1:] for event in world.events("answer")
    ] == [*("First", str(Path("New/Typed")), "Other", "")]
    assert world.json("status")["waiting"] == 3 and "Filed 4 files; 3 files still wait" in shown


def test_yes_takes_only_what_is_sure_enough_and_a_batch_is_undone_whole(world):
    world.configure(rule("keyword", "sure", "A"), rule("keyword", "maybe", "B", confidence=0.55))
    for name in ("sure 1.txt", "sure 2.txt", "maybe.txt"):
        world.drop(name)
    world.run("sort", "--yes")
    world.run("sort", "--yes", "--min-confidence", "50")
    assert world.waiting() == [] and world.events("answer") == []
    world.run("undo", "--batch")
    assert world.waiting() == ["maybe.txt"]
    assert len(world.json("undo", "--batch")["moves"]) == 2
    assert [move["state"] for move in world.json("history", "SURE")] == ["undone"] * 2


def test_similar_files_take_one_answer_that_counts_once(world):
    world.configure(rule("name", "*", "Photos"))
    for number in range(5):
        world.drop(f"IMG_{number}.jpg")
    assert "and 4 like it" in world.run("sort", answers="y\n")
    assert (len(world.events("answer")), len(world.events("example")), world.waiting()) == (
        1,
        4,
        [],
    )


def test_a_backlog_is_one_preview_after_todays_file(world):
    world.configure(rule("extension", "aaa", "A"), rule("extension", "bbb", "B"))
    for number in range(300):
        world.drop(f"{number}.{'aaa' if number % 3 else 'bbb'}", age_days=30)
    world.drop("today.aaa")
    shown = world.run("sort", answers="y\ny\n2\ns\n")
    assert shown.index("today.aaa") < shown.index("300 older files")
    assert (len(os.listdir(world.root / "A")), len(os.listdir(world.root / "B"))) == (1, 100)


def test_always_shows_and_writes_a_rule_that_undo_removes(world):
    sorter = world.sorter()
    for month in (1, 2):
        sorter.teach(world.drop(f"payslip 2026-0{month}.txt"), "Documents/Pay/2026")
    world.drop("payslip 2026-03.txt")
    shown = world.run("sort", answers="a\n")
    (written,) = world.rules()
    assert json.dumps(written) in shown and written["destination"] == "Documents/Pay/{year}"
    assert sorter.propose(world.drop("payslip 2027-01.txt")).automatic
    assert not sorter.propose(world.drop("unrelated.txt")).automatic
    world.run("undo")
    assert world.rules() == []


def test_learn_skips_what_is_not_the_users_and_counts_nothing_twice(world):
    world.configure(exclude=["Private", "Documents/Old*"])
    skipped = [".hidden/a", "code/a", "code/package.json", "X.app/a", "P.photoslibrary/a"]
    for name in (*skipped, "Private/a", "Older/deep/a", "Work/id_rsa", "Work/.a.pdf.icloud"):
        world.put(f"Documents/{name}")
    for number in range(40):
        world.put(f"Documents/Work/memo {number}.txt", age_days=number)
        world.put(f"Documents/Photos/IMG_{number}.jpg", age_days=number + 0.5)
    before = contents(world.documents)
    assert "Of your last 70 files" in world.run("learn")
    (world.documents / "Work/memo 1.txt").rename(world.documents / "Work/renamed.txt")
    assert world.json("learn")["learned"] == 0
    assert sorted(contents(world.documents).values()) == sorted(before.values())
    times = [event["filed"] for event in world.events("example")]
    assert times == sorted(times) and len(times) == 70


def test_an_interrupted_learn_goes_on_where_it_stopped(world):
    for number in range(3000):
        world.put(f"Documents/{number % 20}/note {number}.txt")
    process, history = world.start("learn"), world.home / "history.jsonl"
    eventually(lambda: history.exists() and b'"example"' in history.read_bytes())
    process.terminate()
    process.communicate()
    assert 0 < world.json("learn")["learned"] < 3000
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


@pytest.mark.parametrize("what", ["zebra", "Documents/Zoo"])
def test_forget_leaves_no_trace(used, what):
    used.run("prune", "--older-than", "50")
    other = used.sorter()
    assert "Documents/Zoo" in used.options(other, "zebra.txt")
    assert used.json("rules", "forget", what)["files"] == 12
    options = other.propose(used.drop("zebra.bin")).options
    assert "zebra" not in str([option.reasons for option in options])
    for name, data in contents(used.home).items():
        data = gzip.decompress(data) if name.endswith(".gz") else data
        assert what.encode() not in data, name
    assert len(contents(used.documents)) == 12 and len(used.rules()) == 2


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


@pytest.mark.skipif(os.name != "posix", reason="uses sed as the editor")
def test_edit_checks_on_exit(world):
    world.configure(rule("keyword", "a", "A"))
    editing = os.environ | {"VISUAL": "sed -i.old s/destination/destinaton/"}
    assert "did you mean 'destination'" in world.run("rules", "edit", env=editing, status=1)


@pytest.mark.skipif(os.name != "posix", reason="checks POSIX modes")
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
    assert not [
        p for p in (world.home, *world.home.rglob("*")) if stat.S_IMODE(p.stat().st_mode) & 0o077
    ]


def test_nothing_opens_a_network_socket(world):
    spy = (
        "import sys\nsys.addaudithook(lambda name, _: name.startswith('socket.') and open(%r, 'w'))"
    )
    world.put("spy/sitecustomize.py", spy % str(world.root / "used"))
    spying = os.environ | {"PYTHONPATH": str(world.root / "spy")}
    samples.pdf(world.inbox / "a.pdf", "see https://example.invalid/")
    for arguments in (["init", "-y"], ["start"], ["sort"], ["stats"], ["status"], ["stop"]):
        world.run(*arguments, answers="Documents\n", env=spying)
    assert contents(world.documents) and not (world.root / "used").exists()
    os.spawnve(
        os.P_WAIT, sys.executable, [sys.executable, "-cimport socket;socket.socket()"], spying
    )
    assert (world.root / "used").exists()


@pytest.mark.parametrize("name", ["rules.json", "history.jsonl", "snapshot/mind.json"])
def test_a_newer_format_is_refused_and_left_untouched(world, name):
    world.run("teach", world.drop("a.txt"), "Documents")
    file = world.home / name
    file.write_bytes(data := file.read_bytes().replace(b'"version":', b'"version": 2, "was":', 1))
    assert "newer Auto-Sorter" in world.run("teach", world.drop("b.txt"), "Documents", status=1)
    assert file.read_bytes() == data and world.waiting() == ["b.txt"]
