"""Each recipe in the docs is run on the file that it names."""

import json
import os
import re
import sys
import time
import zipfile
from pathlib import Path

import jsonschema
import pytest
from support import samples
from support.world import DAY, always, contents

from auto_sorter.rules.schema import schema_text

PAGE = (Path(__file__).parents[2] / "docs/recipes.md").read_text("utf-8")
RECIPES = {
    section.partition("\n")[0]: json.loads(f"[{re.search('```json(.+?)```', section, re.S)[1]}]")
    for section in PAGE.split("\n## ")[1:]
}
EXAMPLES = dict(
    re.findall(r"^## ([^\n]+)\n(?:(?!^## ).)*?^(`[^\n]+ → `[^\n]+`)$", PAGE, re.S | re.M)
)
WITH_OWN_TESTS = set()
INVOICE = "Acme Ltd\n1 High Street\nInvoice\nInvoice number: 2041\nInvoice date: 7 November 2026\n"


def recipe(title):
    """Marks a test as that of a recipe, and gives it the rules."""
    WITH_OWN_TESTS.add(title)
    return pytest.mark.parametrize("rules", [RECIPES[title]], ids=[""])


def file_it(world, rules, path):
    """Where the file is after its proposal was taken, or None if there was none."""
    world.configure(*rules, rename=False)
    sorter = world.sorter()
    proposal = sorter.propose(path)
    return sorter.apply(proposal) if proposal.options else None


def is_trashed(world, path):
    proposal = world.sorter().propose(path)
    return bool(proposal.options) and proposal.options[0].is_trash


@pytest.mark.parametrize("title", EXAMPLES)
def test_a_recipe_leaves_the_files_that_it_names(world, title):
    before, _, after = EXAMPLES[title].partition(" → ")
    name, text = re.fullmatch(r'`(.+?)`(?: saying "(.+)")?', before).groups()
    file = world.put(name[2:]) if name.startswith("~/") else world.drop(name, text)
    file_it(world, RECIPES[title], file)
    found = [path for path in contents(world.root) if not path.startswith(".")]
    assert sorted(found) == sorted(re.findall("`(.+?)`", after))


def test_every_recipe_is_tested_and_fits_the_schema():
    assert RECIPES.keys() == EXAMPLES.keys() | WITH_OWN_TESTS
    for rules in RECIPES.values():
        jsonschema.validate({"rules": rules}, json.loads(schema_text()))


@recipe("Invoices by sender, named by what they say")
def test_invoices_by_facts(world, rules):
    samples.pdf(world.inbox / "document (3).pdf", INVOICE)
    filed = world.short(file_it(world, rules, world.inbox / "document (3).pdf"))
    assert re.fullmatch(r"Documents/Invoices/(Acme( Ltd)?)/2026-11 \1 2041\.pdf", filed)


@recipe("Installers to the trash after two weeks")
def test_old_installers(world, rules, monkeypatch):
    world.configure(*rules)
    file = world.drop("editor-4.2.deb")
    assert not is_trashed(world, file)
    later = time.time() + 15 * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    assert is_trashed(world, file)


@recipe("Second downloads to the trash")
def test_second_downloads(world, rules):
    world.configure(*rules)
    assert not is_trashed(world, world.drop("report.pdf", "same"))
    assert is_trashed(world, world.drop("report (1).pdf", "same"))


@recipe("Broken-off downloads and empty files to the trash")
def test_leftovers(world, rules):
    world.configure(*rules)
    world.drop("film.mp4.crdownload", age_days=8)
    world.drop("paused.iso.part", age_days=2)
    world.drop("nothing.txt", "", age_days=2)
    world.run("sort", "--yes")
    assert world.waiting() == ["paused.iso.part"]


@recipe("Keeping something out of a shared folder")
def test_never(world, rules):
    world.configure(always("kind", "spreadsheet", "Dropbox/Team/Sheets"), *rules)
    sorter = world.sorter()
    assert world.options(sorter, "budget.xlsx") == ["Dropbox/Team/Sheets"]
    assert world.options(sorter, "salary review.xlsx") == []


@recipe("Unpack archives")
def test_extract(world, rules):
    with zipfile.ZipFile(world.inbox / "fonts.zip", "w") as archive:
        archive.writestr("a.ttf", "font")
    assert world.short(file_it(world, rules, world.inbox / "fonts.zip")) == "Archives/fonts.zip"
    assert contents(world.root / "Unpacked") == {"fonts/a.ttf": b"font"}


@recipe("A link on the desktop")
@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_link(world, rules):
    filed = file_it(world, rules, world.drop("boarding pass.pdf"))
    link = world.root / "Desktop/boarding pass.pdf"
    assert link.is_symlink() and link.resolve() == filed == world.documents / "Travel" / link.name


@recipe("Tag what is to be read")
@pytest.mark.skipif(sys.platform != "linux", reason="reads a Linux attribute")
def test_tag(world, rules):
    filed = file_it(world, rules, world.drop("novel.epub"))
    assert filed == world.inbox / "novel.epub"
    assert os.getxattr(filed, "user.xdg.tags") == b"to read"


@recipe("Print shipping labels")
@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for lp is a shell script")
def test_run(world, rules, monkeypatch):
    world.put("bin/lp", f'#!/bin/sh\nprintf %s "$1" > "{world.root}/printed"').chmod(0o700)
    monkeypatch.setenv("PATH", f"{world.root}/bin", prepend=":")
    world.configure(*rules)
    world.run("rules", "allow", "--yes")
    filed = file_it(world, rules, world.drop("label 7.pdf"))
    assert (world.root / "printed").read_text() == str(filed)
