"""Bombs, hangs and crashes, and the life of the worker."""

import gzip
import os
import signal
import struct
import subprocess
import sys
import tarfile
import zipfile
import zlib
from pathlib import Path

import pytest
from support import samples
from support.world import eventually

from auto_sorter.senses import readers as limits
from auto_sorter.senses.formats.package import UNPACKED_LIMIT_BYTES
from auto_sorter.senses.worker import process as worker

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals or limits")
MIB = 2**20


@pytest.fixture
def started(monkeypatch):
    """The worker processes, as they are started."""
    processes, start = [], worker._start
    monkeypatch.setattr(worker, "_start", lambda: processes.append(start()) or processes[-1])
    return processes


@pytest.fixture
def note(tmp_path):
    (tmp_path / "note.txt").write_text("still here")
    return str(tmp_path / "note.txt")


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_a_zip_bomb_is_unpacked_only_up_to_the_limit(readers, tmp_path):
    padding = f"<!--{' ' * 4000}-->" * (UNPACKED_LIMIT_BYTES // 4000)
    document = f"<d><p>before</p>{padding}<p>after</p></d>"
    path = samples.archive(tmp_path / "a.docx", {"word/document.xml": document})
    assert readers.read(str(path), deep=True).text == "before"


def test_compression_without_a_bound_is_refused(readers, tmp_path):
    members = {"word/document.xml": "<p>words</p>"}
    path = samples.archive(tmp_path / "a.docx", members, zipfile.ZIP_BZIP2)
    assert readers.read(str(path)).problem


def test_xml_entities_are_not_expanded(readers, tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    document = f'<!DOCTYPE p [<!ENTITY e0 "ha">{entities}]><p>&e9;</p>'
    path = samples.archive(tmp_path / "a.docx", {"word/document.xml": document})
    assert readers.read(str(path)).problem


def test_a_tar_is_not_unpacked_past_a_huge_member(readers, tmp_path):
    member = tarfile.TarInfo("zeros")
    member.size = 2**32
    (tmp_path / "a.tgz").write_bytes(gzip.compress(member.tobuf() + bytes(MIB)))
    assert readers.read(str(tmp_path / "a.tgz")).text == "zeros"


@pytest.mark.parametrize("side", [12_000, 100_000])
def test_a_pixel_bomb_is_not_decoded(readers, tmp_path, side, monkeypatch):
    def chunk(kind, data):
        return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0))
    path = tmp_path / "a.png"
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(MIB))))
    monkeypatch.setattr("auto_sorter.senses.optional.ocr.find_tesseract", lambda: "never run")
    assert readers.read(str(path)).metadata == {"pixels": f"{side}x{side}"}
    assert readers.ocr(str(path)).problem == "needs too much memory"


@on_linux
def test_memory_is_capped(readers, started, note):
    import resource

    readers.read(note)
    assert resource.prlimit(started[0].pid, resource.RLIMIT_DATA) == (2**30, 2**30)


def test_a_header_that_claims_gigabytes_costs_one_file(readers, tmp_path, note):
    header = tarfile.TarInfo("x")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 2**31  # A name of 2 GiB.
    (tmp_path / "a.tar").write_bytes(header.tobuf() + bytes(1024))
    assert readers.read(str(tmp_path / "a.tar")).text == ""
    assert readers.read(note).text == "still here"


def file_whose_reader_runs(statement, note, monkeypatch):
    bad = Path(note).with_name("bad.txt")
    bad.write_text("bad")
    hook = f"lambda event, what: event == 'open' and 'bad.txt' in str(what) and {statement}"
    boot = f"import os, sys, time; sys.addaudithook({hook}); {worker._BOOT}"
    monkeypatch.setattr(worker, "_BOOT", boot)
    return str(bad)


def test_a_hang_costs_one_file(readers, started, note, monkeypatch):
    bad = file_whose_reader_runs("time.sleep(60)", note, monkeypatch)
    with monkeypatch.context() as patch:
        patch.setattr(limits, "OPENING_SECONDS", 0.2)
        assert readers.read(bad).problem == "took over 0.2 s"
    assert started[0].poll() is not None
    assert readers.read(note).text == "still here"


def test_a_crash_costs_one_file(readers, note, monkeypatch):
    bad = file_whose_reader_runs("os._exit(9)", note, monkeypatch)
    assert readers.read(bad).problem == "crashed its reader"
    assert readers.read(note).text == "still here"


def test_a_slow_start_does_not_count_against_the_first_file(readers, note, monkeypatch):
    monkeypatch.setattr(worker, "_BOOT", f"import time; time.sleep(2.1); {worker._BOOT}")
    monkeypatch.setattr(limits, "OPENING_SECONDS", 2)
    assert readers.read(note).text == "still here"


def test_a_worker_that_is_still_dying_is_not_given_the_next_file(note):
    reader = worker.Worker()
    for _ in range(5):
        assert (
            reader.ask("worker.extract.read", note, "txt", 100, seconds=30)["text"] == "still here"
        )
        reader.kill()
    reader.stop()


def test_one_worker_is_warmed_reused_closed_and_started_again(readers, started, note):
    readers.warm(note)
    assert len(started) == 1
    assert [readers.read(note).text for _ in range(2)] == ["still here"] * 2
    readers.close()
    assert [process.poll() is None for process in started] == [False]
    assert readers.read(note).text == "still here"


def test_nothing_is_imported_from_the_current_folder(readers, note, tmp_path, monkeypatch):
    (tmp_path / "json.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", os.pathsep + ".")
    assert readers.read(note).text == "still here"


def test_the_model_and_the_parsers_stay_out_of_the_caller(note):
    script = (
        "import sys; from auto_sorter.senses import readers\n"
        "from auto_sorter.senses.optional import meaning, ocr\n"
        f"readers.Readers().read({note!r}); meaning.meaning_problem('a/b'); ocr.ocr_problem()\n"
        "print(*{'numpy', 'PIL', 'pypdfium2', 'onnxruntime', 'tokenizers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""


@pytest.fixture
def hanging_tesseract(tmp_path, monkeypatch):
    """Gives a function that waits for it to start, and then tells its pid and its worker's."""
    pids = tmp_path / "pids"
    source = f"print(os.getpid(), os.getppid(), file=open({str(pids)!r}, 'w'), flush=True)"
    samples.program(tmp_path / "bin", "tesseract", f"{source}\ntime.sleep(60)", monkeypatch)
    return lambda: eventually(lambda: pids.exists() and pids.read_text().split())


@on_linux
def test_a_late_tesseract_is_killed(readers, tmp_path, hanging_tesseract, monkeypatch):
    monkeypatch.setattr(limits, "OCR_SECONDS", 2)
    assert readers.ocr(str(samples.scan(tmp_path / "a.png", "x"))).problem == "took over 2 s"
    eventually(lambda: not any(map(is_running, hanging_tesseract())))


@on_linux
@pytest.mark.parametrize("ending", ["SIGKILL", "SIGINT"])
def test_a_busy_worker_ends_silently_with_its_parent(tmp_path, hanging_tesseract, ending):
    script = (
        "import signal, sys; from auto_sorter.senses.readers import Readers\n"
        "signal.signal(signal.SIGINT, lambda *_: sys.exit())\n"
        f"Readers().ocr({str(samples.scan(tmp_path / 'a.png', 'x'))!r})"
    )
    command = [sys.executable, "-c", script]
    parent = subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True)
    pids = hanging_tesseract()
    os.killpg(parent.pid, getattr(signal, ending))
    assert parent.communicate()[1] == b""
    eventually(lambda: not any(map(is_running, pids)))
