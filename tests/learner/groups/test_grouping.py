"""Grouping and naming, from contents alone."""

import random
from collections import Counter

import numpy as np
import pytest

from auto_sorter.learner.groups.grouping import group
from auto_sorter.learner.groups.merging import COLUMNS
from auto_sorter.learner.groups.naming import Naming
from auto_sorter.learner.groups.network import WEIGHTS_FILE
from auto_sorter.learner.groups.phrases import Wording
from auto_sorter.learner.groups.traits import traits_of
from auto_sorter.learner.groups.vectors import Collector
from auto_sorter.senses.content import Content


def groups_of(files):
    collector = Collector()
    for name, text in files:
        collector.add(traits_of(name, "txt", len(text), Content(text), None))
    vectors = collector.vectors()
    return group(vectors, vectors.sketches()).tolist()


def test_the_weights_were_fitted_on_these_columns():
    with np.load(WEIGHTS_FILE) as stored:
        assert stored["columns"].tolist() == list(COLUMNS)


@pytest.mark.parametrize("subjects", [4, 45])
def test_subjects_are_found_whether_or_not_the_pile_is_cut_into_blocks(subjects):
    dice, files = random.Random(0), []
    for _ in range(subjects):
        name, *terms = ("".join(dice.choices("abcdefghiklmnoprstu", k=7)) for _ in range(30))
        files += [(f"{name} {n}.txt", " ".join(dice.choices(terms, k=60))) for n in range(20)]
    pairs = Counter((file // 20, number) for file, number in enumerate(groups_of(files)))
    largest = pairs.most_common(subjects)
    assert len({number for (_, number), _ in largest}) == subjects
    assert sum(count for _, count in largest) >= 0.99 * len(files)


@pytest.mark.parametrize("count", [0, 1, 2, 700])
def test_files_with_nothing_to_tell_them_apart_are_no_trouble(count):
    assert len(groups_of([("document.txt", "")] * count)) == count


def names_for(*files):
    naming = Naming()
    sample = naming.sample([Wording(name, "", text, "") for name, text in files])
    return [name.text for name in naming.names(sample) if name.aptness > 0.4]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("linear_algebra_hw{}.pdf", "", "Linear algebra"),
        (
            "document ({}).pdf",
            "University of Northfield\nMATH 221: LINEAR ALGEBRA",
            "Linear algebra",
        ),
        ("Bewerbung Müller {}.pdf", "", "Bewerbung Müller"),
        ("线性代数{}.pdf", "", "线性代数"),
        ("我的线性代数{}.pdf", "", "线性代数"),
        ("{}.md", "some words\n```elixir\nx = 1\n```", "Elixir"),
    ],
)
def test_a_group_is_named_as_its_files_spell_it(name, text, expected):
    assert names_for(*((name.format(number), text) for number in range(4)))[0] == expected


def test_no_name_comes_from_numbers_people_or_fewer_than_three_files():
    text = "DE44500105175407324931\nProf. Ada Lovelace\nWeek 3"
    assert names_for(*((f"scan {number}.pdf", text) for number in range(4))) == []
    assert names_for(("1.pdf", "Biopsy"), ("2.pdf", "Biopsy"), ("3.pdf", "")) == []


def test_a_default_name_groups_nothing():
    dice, files = random.Random(0), []
    for terms in ("keel jib tack halyard knot tide", "mulch soil weed compost seed prune"):
        for number in range(8):
            name = f"document ({len(files)}).txt" if number % 2 else f"download ({len(files)}).txt"
            files.append((name, " ".join(dice.choices(terms.split(), k=60))))
    groups = groups_of(files)
    assert groups == [groups[0]] * 8 + [groups[8]] * 8 and groups[0] != groups[8]
