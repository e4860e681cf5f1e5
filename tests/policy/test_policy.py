import json
import random
from pathlib import Path

import numpy as np
import pytest

from auto_sorter.policy import Advice, Layout, Policy
from auto_sorter.policy.index import WINDOW, Index

DAY = 86_400


@pytest.fixture
def policy():
    policy = Policy()
    for _ in range(3):
        policy.learn(["word:login", "from:ann"], "Account", 0)
        policy.learn(["word:mouse", "from:ann"], "Hardware", 0)
    return policy


def test_it_ranks_with_reasons_and_keeps_a_share_for_none(policy):
    best, second = policy.rank(["word:login", "from:ann"], 0)
    assert (best.action, best.examples) == ("Account", 3)
    assert best.reasons == [("word:login", 3, 3), ("from:ann", 3, 6)]
    assert 0.5 < best.probability < 1 - second.probability
    assert policy.rank(["word:never seen"], 0)[0].probability < 0.3


def test_ranking_changes_nothing(policy):
    before = policy.to_json()
    assert policy.rank(["word:login"], 0) == policy.rank(["word:login"], 0)
    assert policy.to_json() == before


def test_no_features_and_no_actions_are_no_error(policy):
    assert Policy().rank(["a"], 0) == []
    assert Policy().sample(["a"], 0, random.Random(0)) is None
    policy.learn([], "Account", 0)
    assert [choice.reasons for choice in policy.rank([], 0)] == [[], []]


def test_declared_actions_share_all_the_probability():
    assert [choice.probability for choice in Policy(["a", "b"]).rank(["x"], 0)] == [0.5, 0.5]


def test_a_constraint_removes_an_action(policy):
    choices = policy.rank(["word:login"], 0, Advice(without={"Account"}))
    assert [choice.action for choice in choices] == ["Hardware"]


def test_it_learns_which_kind_of_feature_to_trust():
    policy, rng = (
        Policy(layout=Layout({"all": {"topic": ["topic"], "mood": ["mood"]}})),
        random.Random(0),
    )
    for _ in range(60):
        topic = rng.choice("abc")
        policy.learn([f"topic:{topic}", f"mood:{rng.randrange(30)}"], topic, 0)
    policy.remember(["topic:new"], "a", 0)
    policy.remember(["mood:new"], "b", 0)
    assert policy.rank(["topic:new", "mood:new"], 0)[0].action == "a"


@pytest.mark.parametrize(("half_life_days", "expected"), [(10, "new"), (10_000, "old")])
def test_the_half_life_decides_between_old_and_new(half_life_days, expected):
    policy = Policy(half_life_days=half_life_days)
    for _ in range(10):
        policy.remember(["x"], "old", 0)
    policy.remember(["x"], "new", 100 * DAY)
    assert policy.rank(["x"], 100 * DAY)[0].action == expected


def test_rewards_depend_on_the_features():
    policy, rng = Policy(["coat", "hat"]), random.Random(0)
    for turn in range(60):
        weather, right = [("rain", "coat"), ("sun", "hat")][turn % 2]
        action = policy.sample([weather], 0, rng).action
        policy.reward([weather], action, float(action == right), 0)
    for weather, right in [("rain", "coat"), ("sun", "hat")]:
        best = policy.rank([weather], 0)[0]
        assert best.action == right
        assert min(best.probability, best.expected_reward) > 0.9


def test_sampling_is_seeded(policy):
    def draws():
        rng = random.Random(7)
        return [policy.sample(["from:ann"], 0, rng).action for _ in range(20)]

    assert draws() == draws()
    assert set(draws()) == {"Account", "Hardware"}


def test_unlearning_takes_the_tally_back(policy):
    policy.unlearn(policy.learn(["word:login"], "Other", 0))
    assert policy.rank(["word:login"], 0)[0].reasons == [("word:login", 3, 3)]
    assert "Other" not in [choice.action for choice in policy.rank(["word:login"], 0)]


def test_a_snapshot_goes_through_json(policy):
    policy.half_life_days = 7
    twin = Policy.from_json(policy.to_json())
    for each in (policy, twin):
        each.learn(["word:crash"], "Software", DAY)
    assert twin.to_json() == policy.to_json()
    assert Policy.from_json(Policy().to_json()).rank(["x"], 0) == []


def test_bad_input_is_refused(policy):
    with pytest.raises(ValueError, match="version 99"):
        Policy.from_json(json.dumps(json.loads(policy.to_json()) | {"version": 99}))
    with pytest.raises(ValueError, match="another layout"):
        Policy.from_json(policy.to_json(), layout=Layout({"v": {"a": ["a"], "b": ["b"]}}))
    with pytest.raises(ValueError, match="from 0 to 1"):
        policy.reward(["x"], "a", float("nan"), 0)
    with pytest.raises(ValueError, match="above 0"):
        Policy(half_life_days=0)


def test_another_layout_of_the_same_shape_is_refused():
    text = Policy(layout=Layout({"v": {"a": ["a"], "b": ["b"]}})).to_json()
    Policy.from_json(text, layout=Layout({"v": {"a": ["a"], "b": ["b"]}}))
    with pytest.raises(ValueError, match="another layout"):
        Policy.from_json(text, layout=Layout({"v": {"a": ["b"], "b": ["a"]}}))


def test_a_snapshot_of_version_1_ranks_as_it_did_and_learns_on():
    text = Path(__file__).with_name("snapshots").joinpath("1.json").read_text()
    policy = Policy.from_json(text)
    best = policy.rank(["word:login", "from:ann"], 0)[0]
    assert (best.action, best.reasons) == ("Account", [("word:login", 3, 3), ("from:ann", 3, 6)])
    assert (best.probability, policy.half_life_days) == (pytest.approx(0.918885, abs=1e-4), 90)
    policy.learn(["word:crash"], "Software", 0)
    assert Policy.from_json(policy.to_json()).rank(["word:crash"], 0)[0].action == "Software"
    with pytest.raises(ValueError, match="another layout"):
        Policy.from_json(text, layout=Layout({"v": {"a": ["a"], "b": ["b"]}}))


def test_the_index_gives_the_newest_examples_and_never_changes_a_segment():
    index, rng, examples, written = Index({}), random.Random(0), [], {}
    for number in range(900):
        examples.append([0, *rng.sample(range(2, 2**40, 2**37), 2)] if number % 7 else [])
        index.add(number, np.array(examples[-1], np.uint64))
        if rng.random() < 0.2:
            for name, segment in index.dump().items():
                assert written.setdefault(name, segment.tobytes()) == segment.tobytes()
    query = [0, 1, 2, 2**40 - 1]
    found = Index(index.dump()).find(np.array(query, np.uint64))
    for row, code in enumerate(query):
        holders = [number for number, held in enumerate(examples) if code in held][::-1]
        assert found.example[found.feature == row].tolist() == holders[:WINDOW]
        assert found.unread[row] == len(holders[WINDOW:])


def test_the_index_holds_more_examples_than_one_segment_can_number():
    index, code = Index({}), np.array([5], np.uint64)
    for number in range(2**16 + 2):
        index.add(number, code)
    assert index.find(code).example[:3].tolist() == [2**16 + 1, 2**16, 2**16 - 1]
