import json
import os
import sys

import pytest
from support.world import eventually

from auto_sorter.filing.steps import run


def python(code, *arguments):
    return {"run": [sys.executable, "-c", code, *arguments]}


def log(world):
    return (world.home / "daemon.log").read_text(encoding="utf-8")


def test_a_name_is_one_argument_and_never_an_option(world, filing):
    show = "import json, sys; print(json.dumps(sys.argv[1:]))"
    sorter = filing(python(show, "{path}", "{name}"))
    filed = sorter.file(world.drop(name := "-r a; $(b) & 'c' %OS%.txt"))
    assert json.loads(log(world).rpartition("  | ")[2]) == [str(filed), "./" + name[:-4]]
    sorter.undo()
    assert world.waiting() == [name] and "cannot be taken back" in world.warnings[-1]


def test_a_failure_is_told_and_the_end_of_the_output_is_logged_as_text(world, filing):
    code = "import sys; print('x' * 10**6, flush=True); sys.exit(chr(27) + 'no paper')"
    assert filing(python(code), {"copy": "Later"}).file(world.drop("a.txt")).exists()
    assert "ended with status 1" in world.warnings[-1] and not (world.root / "Later").exists()
    assert "\\x1bno paper" in log(world) and len(log(world)) < 50_000


def test_a_download_cannot_pose_as_the_program(world, filing, monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", os.environ["PATH"]]))
    monkeypatch.chdir(world.inbox)
    world.drop("no-such-tool").chmod(0o755)
    filing({"run": ["no-such-tool"]}).file(world.drop("a.txt"))
    assert "there is no such program" in world.warnings[-1]


def test_the_time_limit_ends_the_program(world, filing, monkeypatch):
    monkeypatch.setattr(run, "TIME_LIMIT_SECONDS", 0.2)
    filing(python("import time; time.sleep(600)")).file(world.drop("a.txt"))
    assert "stopped after 0.2 seconds" in world.warnings[-1]


@pytest.mark.skipif(os.name == "nt", reason="needs a shell's background jobs")
def test_the_time_limit_ends_what_the_program_started(world, filing, monkeypatch):
    monkeypatch.setattr(run, "TIME_LIMIT_SECONDS", 0.5)
    os.mkfifo(pipe := world.root / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    filing({"run": ["sh", "-c", 'sleep 600 >"$0" & wait', str(pipe)]}).file(world.drop("a.txt"))

    def has_no_writer():
        try:
            return os.read(reader, 1) == b""
        except BlockingIOError:
            return False

    assert eventually(has_no_writer) and "stopped after" in world.warnings[-1]
    os.close(reader)


@pytest.mark.skipif(os.name != "nt", reason="only Windows has batch files")
def test_a_batch_file_takes_no_name_for_code(world, filing):
    script = world.put("my tools/show.bat", "@echo got %1\r\n")
    sorter = filing({"run": [str(script), "{path}"]})
    filed = sorter.file(world.drop("a (1)&mkdir made.txt"))
    assert f'got "{filed}"' in log(world) and os.listdir(filed.parent) == [filed.name]
    sorter.file(world.drop("%OS%.txt"))
    assert "as code" in world.warnings[-1]
