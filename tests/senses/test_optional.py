"""OCR, meaning and browser history."""

import json
import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest
from support import browser, samples
from support.world import always, eventually

from auto_sorter.errors import SorterError
from auto_sorter.senses.content import Content
from auto_sorter.senses.optional import browsers, meaning
from auto_sorter.senses.optional.browsers import history_host
from auto_sorter.senses.optional.ocr import ocr_problem, wants_ocr

SUPPORT = "Library/Application Support"
CHROME, FIREFOX = {
    "win32": ("AppData/Local/Google/Chrome/User Data", "AppData/Roaming/Mozilla/Firefox/Profiles"),
    "darwin": (f"{SUPPORT}/Google/Chrome", f"{SUPPORT}/Firefox/Profiles"),
}.get(sys.platform, (".config/google-chrome", ".mozilla/firefox"))
SNAP = "snap/brave/current/.config/BraveSoftware/Brave-Browser"


@pytest.mark.skipif(bool(ocr_problem()), reason="needs tesseract")
@pytest.mark.parametrize("name", ["scan0042.pdf", "scan0042.jpg"])
def test_ocr_reads_a_scan(readers, tmp_path, name):
    path = str(samples.scan(tmp_path / name, "Electricity bill\nTotal due"))
    cheap = readers.read(path)
    assert wants_ocr(name, cheap)
    content = readers.ocr(path)
    assert content.text.split() == ["Electricity", "bill", "Total", "due"]
    assert content.metadata == cheap.metadata


@pytest.mark.skipif(bool(ocr_problem()), reason="needs tesseract")
def test_with_ocr_a_scan_is_filed_by_its_printed_facts(world):
    by_contents = always("content", "invoice", "Documents/{issuer}/{date}")
    path = samples.scan(world.inbox / "scan0042.pdf", "Example Power\nInvoice\nDate: 14 May 2025")
    world.configure(by_contents)
    assert not world.sorter().propose(path).automatic
    world.configure(by_contents, ocr=True)
    proposal = world.sorter().propose(path)
    assert proposal.automatic
    assert world.short(proposal.options[0].folder) == "Documents/Example Power/2025-05-14"


@pytest.mark.skipif(bool(ocr_problem()), reason="needs tesseract")
def test_a_screenshot_of_a_password_is_private(readers, tmp_path):
    content = readers.ocr(str(samples.scan(tmp_path / "a.png", "User: sam\nPassword: tiger1234")))
    assert (content.is_private, content.text) == (True, "")


def test_ocr_is_not_wanted_for_text_icons_or_unreadable_files():
    assert not wants_ocr("a.pdf", Content("real words " * 9, {"pages": "1"}))
    assert not wants_ocr("a.pdf", Content(problem="damaged"))
    assert not wants_ocr("a.png", Content(metadata={"pixels": "64x64"}))
    assert not wants_ocr("a.txt", Content())


def test_a_missing_tesseract_is_told_and_a_downloaded_one_not_run(readers, tmp_path, monkeypatch):
    samples.program(tmp_path, "tesseract", "", monkeypatch)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep + ".")
    monkeypatch.delenv("PROGRAMFILES", raising=False)
    assert "install" in ocr_problem()
    assert readers.ocr(str(samples.scan(tmp_path / "a.png", "x"))).problem == ocr_problem()


def protobuf(*fields):
    """Pairs of a field's number and its value: an integer or bytes."""

    def varint(n):
        return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + varint(n >> 7)

    return b"".join(
        varint(number << 3) + varint(value)
        if isinstance(value, int)
        else varint(number << 3 | 2) + varint(len(value)) + value
        for number, value in fields
    )


@pytest.fixture
def model(tmp_path):
    """A real ONNX model that looks up one vector for each word."""
    if not meaning._has_extra():
        pytest.skip("needs the extra `meaning`")
    words = {"?": (0, 0), "electricity": (1, 0), "Utilities": (1, 0.1), "Recipes": (0, 1)}
    table = np.array(list(words.values()), "<f4")

    def port(name, element_type):
        return protobuf((1, name), (2, protobuf((1, protobuf((1, element_type))))))

    graph = protobuf(
        (1, protobuf((1, b"table"), (1, b"input_ids"), (2, b"out"), (4, b"Gather"))),
        (2, b"lookup"),
        (5, protobuf((1, len(table)), (1, 2), (2, 1), (8, b"table"), (9, table.tobytes()))),
        (11, port(b"input_ids", 7)),
        (12, port(b"out", 1)),
    )
    folder = tmp_path / "model"
    folder.mkdir()
    (folder / "model.onnx").write_bytes(protobuf((1, 8), (7, graph), (8, protobuf((2, 13)))))
    vocabulary = {word: number for number, word in enumerate(words)}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "?"},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


def test_similarities_from_a_model_in_a_folder(readers, model):
    text = meaning.describe("electricity_caf\udce9.pdf", Content())
    labels = ["Documents/Recipes", "Documents/Utilities", "caf\udce9", "_"]
    recipes, utilities, *unknown = readers.similarities(str(model), text, labels)
    assert utilities > 0.8
    assert [recipes, *unknown] == [0, 0, 0]


def test_with_meaning_a_bill_finds_an_empty_folder(world, model):
    for name in ("Recipes", "Utilities", "Wishes"):
        (world.documents / name).mkdir()
    path = world.drop("electricity.txt")
    chances = []
    for setting in (False, str(model)):
        world.configure(meaning=setting)
        options = world.sorter().propose(path).options
        chances.append(sum(o.probability for o in options if o.folder.name == "Utilities"))
    assert chances[1] > chances[0]


def test_an_absent_or_broken_model_is_told(readers, model):
    with pytest.raises(SorterError, match="senses meaning on"):
        readers.similarities(meaning.DEFAULT_MODEL, "a", ["b"])
    with pytest.raises(SorterError, match="not a folder with"):
        readers.similarities(str(model.parent), "a", ["b"])
    (model / "model.onnx").write_text("broken")
    with pytest.raises(SorterError, match="did not run"):
        readers.similarities(str(model), "a", ["b"])


def test_a_model_is_downloaded_once(readers, model, monkeypatch):
    hub = pytest.importorskip("huggingface_hub")

    def fetch(name, file, local_dir):
        if name != "maker/tiny" or not (model / file).exists():
            raise hub.errors.EntryNotFoundError("404")
        local_dir.mkdir(parents=True, exist_ok=True)
        shutil.copy(model / file, local_dir)

    monkeypatch.setattr(hub, "hf_hub_download", fetch)
    with pytest.raises(SorterError, match="Could not download maker/typo"):
        meaning.download("maker/typo")
    assert meaning.can_download("maker/tiny")
    meaning.download("maker/tiny")
    assert not meaning.can_download("maker/tiny")
    shutil.rmtree(model)
    meaning.download("maker/tiny")
    assert readers.similarities("maker/tiny", "Recipes", ["Recipes"]) == pytest.approx([1])


def test_describe_gives_name_title_and_opening_without_dates():
    content = Content("Dear  customer,\n" + "x" * 9000, {"title": "Your bill"})
    text = meaning.describe("gasBill_March2024.pdf", content)
    assert text.startswith("gas Bill. Your bill. Dear customer, x")
    assert len(text) < 1000


@browser.needs_chromium
def test_a_real_chromium_download(user_home, tmp_path):
    inbox, scratch = user_home / "Downloads", tmp_path / "scratch"
    inbox.mkdir()
    path = inbox / "statement.pdf"

    def host():
        try:
            return history_host(str(path), str(scratch))
        except SorterError:  # The browser is still making its tables.
            return None

    with browser.chromium_download(inbox, path.name, bytes(9000), user_home / ".config/chromium"):
        eventually(lambda: path.exists() and path.stat().st_size, seconds=60)
        assert eventually(host, seconds=60) == "127.0.0.1"
        (inbox / "other.pdf").write_bytes(bytes(9000))
        assert history_host(str(inbox / "other.pdf"), str(scratch)) is None
        path.write_text("another file under the same name")
        eventually(lambda: host() is None, seconds=60)
    assert not list(scratch.iterdir())


def test_firefox_while_it_holds_its_database(user_home, tmp_path):
    profile = user_home / FIREFOX / "x.default"
    profile.mkdir(parents=True)
    path = tmp_path / "my café.pdf"
    path.write_text("four")
    outcome = json.dumps({"state": 1, "endTime": int(time.time() * 1000), "fileSize": 4})
    with closing(sqlite3.connect(profile / "places.sqlite", isolation_level=None)) as places:
        places.executescript(f"""
            PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;
            CREATE TABLE moz_places (id, url);
            CREATE TABLE moz_anno_attributes (id, name);
            CREATE TABLE moz_annos (place_id, anno_attribute_id, content, lastModified);
            INSERT INTO moz_places VALUES (1, 'https://old.example/'), (2, 'https://new.example/?t');
            INSERT INTO moz_anno_attributes
                VALUES (1, 'downloads/destinationFileURI'), (2, 'downloads/metaData');
            INSERT INTO moz_annos VALUES
                (1, 1, '{path.as_uri()}', 1), (2, 1, '{path.as_uri()}', 2), (2, 2, '{outcome}', 2);
        """)
        assert history_host(str(path), str(tmp_path / "scratch")) == "new.example"
        path.write_text("another file")
        assert history_host(str(path), str(tmp_path / "scratch")) is None
        places.execute("DELETE FROM moz_annos WHERE anno_attribute_id = 2")
        assert history_host(str(path), str(tmp_path / "scratch")) is None
        places.execute(
            "UPDATE moz_annos SET lastModified = ? WHERE place_id = 1", [time.time() * 1e6]
        )
        assert history_host(str(path), str(tmp_path / "scratch")) == "old.example"


@pytest.mark.parametrize("profiles", [CHROME, SNAP] if sys.platform == "linux" else [CHROME])
def test_with_browser_history_an_origin_rule_fires(world, profiles):
    path = world.drop("document.txt", "four")
    database = world.put(f"{profiles}/Default/History", b"")
    with closing(sqlite3.connect(database, isolation_level=None)) as history:
        history.executescript(f"""
            CREATE TABLE downloads
                (id, target_path, tab_url, state, received_bytes, start_time, end_time);
            CREATE TABLE downloads_url_chains (id, chain_index, url);
            INSERT INTO downloads VALUES (1, '{path}', '', 1, 4, 1, 1e17);
            INSERT INTO downloads_url_chains VALUES (1, 0, 'https://bank.example/a?token=1');
        """)
    for is_on in (False, True):
        world.configure(always("origin", "bank.example", "Documents/Bank"), browser_history=is_on)
        assert world.sorter().propose(path).automatic == is_on


def test_a_profile_that_macos_denies_is_told(user_home, tmp_path, monkeypatch):
    (user_home / "Library/Application Support/Google/Chrome/Default").mkdir(parents=True)

    def denied(path):
        raise PermissionError(1, "Operation not permitted")

    with monkeypatch.context() as patch, pytest.raises(SorterError, match="Full Disk Access"):
        patch.setattr(browsers, "sys", SimpleNamespace(platform="darwin"))
        patch.setattr(os, "listdir", denied)
        history_host(str(tmp_path), str(tmp_path / "scratch"))


def test_an_unreadable_history_is_told_and_no_copy_stays(user_home, tmp_path):
    profile = user_home / CHROME / "Default"
    profile.mkdir(parents=True)
    (profile / "History").write_text("not a database" * 99)
    left_by_a_crash = tmp_path / "browser-history-old"
    left_by_a_crash.mkdir()
    (left_by_a_crash / "History").touch()
    os.utime(left_by_a_crash, (0, 0))
    with pytest.raises(SorterError, match="Cannot read the browser history"):
        history_host(str(profile / "History"), str(tmp_path))
    assert not list(tmp_path.iterdir())
