"""What a pile's review offers for the trash."""

import pytest
from support import samples
from support.piles import planned, review_of, starter_rules

from auto_sorter import SorterError


def clutter(world):
    plan = planned(world, review_of(world.sorter(), world.inbox))
    return {name: key[8:] for name, key in plan.items() if key.startswith("clutter:")}


def test_each_kind_is_found_and_what_makes_it_needless_is_not(world):
    world.drop("report.txt", "same", age_days=2)
    world.drop("other name.txt", "same")
    for name in ("tool-1.9.2-x64.msi", "tool-1.10.0-x64.msi", "tool-1.2.0-arm64.msi"):
        world.drop(name)
    world.drop("code_1.85.1-1702462158_amd64.deb")
    world.drop("code_1.95.0-1730153583_amd64.deb")
    samples.archive(world.inbox / "site.zip", {"site/index.txt": "a", "site/b.txt": "b"})
    world.drop("site/index.txt", "a")
    world.drop("site/b.txt", "b")
    world.drop("film.mkv.crdownload", age_days=5)
    world.drop("blank.txt", "", age_days=5)
    assert clutter(world) == {
        "other name.txt": "copies",
        "tool-1.9.2-x64.msi": "installers",
        "code_1.85.1-1702462158_amd64.deb": "installers",
        "site.zip": "archives",
        "film.mkv.crdownload": "partials",
        "blank.txt": "empty",
    }


def test_lookalikes_are_no_clutter(world):
    samples.archive(world.inbox / "site.zip", {"index.txt": "a", "only here.txt": "b"})
    world.drop("site/index.txt", "a")
    world.drop("film.mkv.part")
    world.drop("blank.txt", "")
    for name in (
        "setup-1.0.exe",
        "setup-2.0.exe",
        "vlc-3.0-32.exe",
        "vlc-3.0-64.exe",
        "thesis-1.0.txt",
        "thesis-2.0.txt",
    ):
        world.drop(name)
    assert clutter(world) == {}


def test_only_its_own_answer_trashes_clutter(world):
    starter_rules(world)
    world.drop("a.txt", "same")
    world.drop("a (1).txt", "same")
    review = review_of(world.sorter(), world.inbox)
    assert [(row.title, row.size) for row in review.groups()][-1] == ("Identical copies", 4)
    with pytest.raises(SorterError, match="clutter"):
        review.accept("clutter:copies")
    review.accept_all()
    review.carry_out()
    assert world.waiting() == ["a (1).txt"]
    review.trash("clutter:copies")
    assert review.totals().freed_bytes == 4
    assert [filing.is_trash for filing in review.carry_out()] == [True]
    assert world.waiting() == []


def test_a_copy_whose_original_has_gone_is_kept(world):
    original = world.drop("a.txt", "same")
    world.drop("a (1).txt", "same")
    review = review_of(world.sorter(), world.inbox)
    review.trash("clutter:copies")
    original.unlink()
    assert review.carry_out() == [] and world.waiting() == ["a (1).txt"]
    assert "is no longer there" in world.warnings[0]
