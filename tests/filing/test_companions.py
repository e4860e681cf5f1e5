"""An item moves whole or not at all, and comes back with one undo."""

import pytest
from support.world import always, contents

from auto_sorter import SorterError
from auto_sorter.files import move

PAGE = {
    "Article.html": b'<html><img src="Article_files/a.png"></html>',
    "Article_files/a.png": b"picture",
}
FILM = {"film.mkv": b"frames", "film.en.srt": b"words", "film.de.srt": b"Worte"}


def drop(world, files):
    main, *_ = (world.drop(name, data) for name, data in files.items())
    return main


@pytest.mark.parametrize("files", [PAGE, FILM])
def test_one_answer_one_lesson_and_one_undo(world, files):
    sorter = world.sorter()
    sorter.teach(drop(world, files), "Documents/Kept")
    assert contents(world.documents / "Kept") == files and world.waiting() == []
    assert len(world.events("answer")) == 1
    sorter.undo()
    assert contents(world.inbox) == files and list(world.documents.iterdir()) == []
    assert sorter.undo() is None


def test_a_rule_for_the_main_file_takes_its_companions(world):
    world.configure(always("extension", "mkv", "Films"), always("extension", "srt", "Subtitles"))
    drop(world, FILM)
    assert len(world.json("sort", "--no-input")["moves"]) >= 1
    assert contents(world.root / "Films") == FILM


def test_companions_take_the_new_stem_and_the_same_number(world):
    sorter = world.sorter()
    world.put("Documents/Holiday.de.srt", "another")
    sorter.teach(drop(world, FILM), "Documents", name="Holiday.mkv")
    numbered = {"Holiday (2).mkv", "Holiday (2).en.srt", "Holiday (2).de.srt"}
    assert contents(world.documents).keys() == numbered | {"Holiday.de.srt"}
    sorter.undo()
    assert contents(world.inbox) == FILM


def test_a_set_that_refers_to_its_parts_by_name_is_not_renamed(world):
    with pytest.raises(SorterError, match="refer to each other"):
        world.sorter().teach(drop(world, PAGE), "Documents", name="New.html")
    assert contents(world.inbox) == PAGE


@pytest.mark.parametrize("is_across", [False, True])
def test_companions_come_back_if_the_main_file_cannot_move(world, request, monkeypatch, is_across):
    folder = request.getfixturevalue("other_drive") if is_across else world.documents
    real = move.move

    def refuse_the_film(item, *more):
        if item.name == "film.mkv":
            raise PermissionError(13, "Permission denied")
        return real(item, *more)

    monkeypatch.setattr(move, "move", refuse_the_film)
    with pytest.raises(SorterError, match="Permission denied"):
        world.sorter().teach(drop(world, FILM), folder / "New")
    assert contents(world.inbox) == FILM and list(folder.iterdir()) == []
    assert world.events("answer") == []


def test_a_correction_and_both_undos_keep_the_set_together(world):
    sorter = world.sorter()
    sorter.teach(sorter.teach(drop(world, FILM), "Documents/A"), "Documents/B")
    assert contents(world.documents / "B") == FILM
    sorter.undo()
    assert contents(world.documents / "A") == FILM
    sorter.undo()
    assert contents(world.inbox) == FILM


def test_undo_brings_back_what_is_left_of_a_set(world):
    sorter = world.sorter()
    sorter.teach(drop(world, FILM), "Documents").with_name("film.de.srt").unlink()
    sorter.undo()
    assert world.waiting() == ["film.en.srt", "film.mkv"]
