"""The question queue, with no terminal."""

import datetime

import pytest
from support.world import rule

from auto_sorter.cli import sample_files
from auto_sorter.sorter.records import Reply


def queue_of(world, names, data=lambda number: None):
    world.configure(rule("name", "*", "Documents"))
    for number, name in enumerate(names):
        world.drop(name, data(number))
    sorter = world.sorter()
    questions = sorter.questions()
    questions.add(sorted(sorter.sorting.waiting_at(str(world.inbox)).items))
    return sorter, questions


def names(question):
    return [item.name for item in question.items]


@pytest.mark.parametrize("pattern", ["IMG_{:04}.jpg", "lecture {}.txt"])
def test_alike_files_take_one_answer_that_counts_once(world, pattern):
    _, questions = queue_of(world, map(pattern.format, range(30)))
    question = questions.next()
    questions.move(question, question.first.options[0].place, Reply("asked"))
    assert (len(world.events("answer")), len(world.events("example"))) == (1, 29)
    assert world.waiting() == [] and questions.next() is None


@pytest.mark.parametrize("pattern", ["document ({}).pdf", "SCAN000{}.JPG", "image ({}).png", "{}"])
def test_default_names_group_nothing(world, pattern):
    _, questions = queue_of(world, map(pattern.format, range(4)))
    assert len(questions.next().items) == 1 and questions.count() == 3


def test_alike_names_of_different_senders_are_asked_about_apart(world):
    def paper(month):
        data = sample_files.invoice(datetime.date(2026, month + 1, 7))
        return data.replace(b"Acme".hex().encode(), b"Zeta".hex().encode()) if month == 1 else data

    _, questions = queue_of(world, [f"Rechnung {number}.pdf" for number in range(4)], paper)
    assert names(questions.next()) == ["Rechnung 0.pdf", "Rechnung 2.pdf", "Rechnung 3.pdf"]


def test_answers_of_every_sort_are_taken_back_last_first(world):
    sorter, questions = queue_of(world, [f"{letter}.txt" for letter in "abcde"])
    questions.move(questions.next(), str(world.documents), Reply("asked"))
    questions.trash(questions.next())
    questions.leave(questions.next())
    questions.refuse(questions.next(), Reply("asked"))
    questions.skip(questions.next())
    assert sorter.sorting.count_waiting()[0] == 2 and sorter.reports().stats()["answers"] == 2
    for letter in "edcba":
        assert questions.undo()
        assert names(questions.next()) == [f"{letter}.txt"]
    assert questions.undo() is None
    assert sorter.sorting.count_waiting()[0] == 5 and sorter.reports().stats()["answers"] == 0


def test_a_file_that_has_gone_is_not_asked_about(world):
    _, questions = queue_of(world, ["a.txt", "b.txt", "c.txt"])
    (world.inbox / "a.txt").unlink()
    question = questions.next()
    assert names(question) == ["b.txt"] and not questions.is_withdrawn()
    questions.withdraw(question.items)
    assert questions.is_withdrawn() and names(questions.next()) == ["c.txt"]


@pytest.mark.parametrize(
    ("fresh", "old", "in_pile"), [(3, 10, 0), (3, 11, 11), (19, 0, 0), (20, 0, 20), (11, 9, 20)]
)
def test_what_is_a_pile(world, fresh, old, in_pile):
    singly, pile = world.sorter().questions(pile_from=11).divide(["new"] * fresh, ["old"] * old)
    assert (len(singly), len(pile)) == (fresh + old - in_pile, in_pile)
