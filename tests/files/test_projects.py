"""Folders that belong to a program."""

import os
import subprocess
import sys

import pytest
from support.world import eventually

from auto_sorter.files import drives, projects, ready
from auto_sorter.files.tree import FolderTree


def test_a_folder_is_in_use_while_a_program_runs_in_it(world):
    inside = world.drop("checkout/src/main.c").parent
    command = [sys.executable, "-c", "input()"]
    with subprocess.Popen(command, cwd=inside, stdin=subprocess.PIPE) as process:
        eventually(lambda: projects.is_in_use(str(inside.parent)))
        assert not projects.is_in_use(str(world.documents))
        process.communicate(b"\n")
    eventually(lambda: not projects.is_in_use(str(inside.parent)), seconds=60)


def test_a_project_is_found_above_a_file_but_an_inbox_is_none(world):
    for marker in ("Downloads/setup.py", ".git/HEAD", "Downloads/code/.git/HEAD"):
        world.put(marker)

    def project(path):
        found = projects.project_above(str(world.put(path)), [str(world.inbox)])
        return found and world.short(found)

    assert project("Downloads/code/docs/a.pdf") == "Downloads/code"
    assert project("Documents/Novel.scriv/Files/a.rtf") == "Documents/Novel.scriv"
    assert project("Downloads/plain/a.pdf") is project("Documents/a.pdf") is None


def test_the_running_installation_is_not_listed(world, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(world.drop("auto-sorter-main/.venv/x").parent))
    monkeypatch.setattr(projects, "_installation", projects._installation.__wrapped__)
    world.drop("auto-sorter/x")
    items, _ = ready.list_inbox(str(world.inbox), recursive=False)
    assert [item.name for item in items] == ["auto-sorter"]


def test_libraries_and_packages_are_not_even_opened(world, monkeypatch):
    closed = ("Photos Library.photoslibrary", "Photo Booth Library", "Song.band", "a.textbundle")
    for name in (*closed, "Holidays"):
        world.put(f"Documents/{name}/inner/a.jpg")
    opened, real = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: opened.append(path) or real(path))
    found = FolderTree().walk([str(world.documents)], skip=lambda path: False)
    expected = ["Documents", "Documents/Holidays", "Documents/Holidays/inner"]
    assert list(map(world.short, found)) == list(map(world.short, opened)) == expected


@pytest.mark.parametrize(
    ("source", "folder", "is_shared"),
    [
        ("Downloads/a", "Dropbox (Acme)/Lab", True),
        ("Downloads/a", "Notes/New", True),
        ("Downloads/a", "Documents", False),
        ("Dropbox/Inbox/a", "Dropbox/Lab", False),
    ],
)
def test_a_folder_is_shared_if_others_come_to_see_the_file(world, source, folder, is_shared):
    world.put("Notes/.stfolder/marker")
    assert drives.is_shared(str(world.put(source)), str(world.root / folder)) == is_shared
