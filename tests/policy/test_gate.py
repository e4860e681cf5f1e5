import json
import subprocess
import sys

import pytest

from auto_sorter.policy import Gate, Risk


def judge(gate, action="a", probability=0.999, **facts):
    return gate.judge(action, probability, **{"runner_up": 0.0, "examples": 20, **facts})


def answer(gate, lessons, right=True):
    for lesson in lessons:
        gate.answered(lesson, "a", 0.99, right)
        gate.confirmed(lesson, "a")


@pytest.fixture
def trusted():
    gate = Gate()
    answer(gate, range(16))
    return gate


def test_trust_takes_sixteen_confirmations():
    gate = Gate()
    answer(gate, range(9))
    gate.answered(50, "a", 0.4, True)
    gate.acted("a")
    assert judge(gate).summary == "9 of 16 confirmations"
    answer(gate, range(9, 16))
    assert judge(gate).passed


def test_a_confident_mistake_costs_more_than_one_confirmation(trusted):
    answer(trusted, [16], right=False)
    assert judge(trusted).summary == "16 of 27 confirmations"
    trusted.retract(16)
    assert judge(trusted).passed


@pytest.mark.parametrize(
    ("facts", "unmet"),
    [
        ({"probability": 0.9}, "probability"),
        ({"runner_up": 0.5}, "lead"),
        ({"examples": 1}, "examples"),
        ({"risk": Risk.HIGH}, "record"),
        ({"constraints": {"a program": False, "complete": True}}, "a program"),
    ],
)
def test_each_check_can_stop_it(trusted, facts, unmet):
    report = judge(trusted, **facts)
    assert not report.passed
    assert next(check.name for check in report.checks if not check.passed) == unmet


def test_a_correction_withdraws_trust_for_that_action_only(trusted):
    trusted.corrected("a", automatic=True)
    trusted.rename("a", "b")
    assert judge(trusted, "other").passed
    for count in range(3):
        assert judge(trusted, "b").summary == f"{count} of 3 confirmations since a correction"
        trusted.confirmed(100 + count, "b")
    assert judge(trusted, "b").passed
    trusted.retract(102)
    assert not judge(trusted, "b").passed


def test_many_corrections_close_the_gate_until_answers_reopen_it(trusted):
    for action in "wxyz":
        trusted.acted(action)
        trusted.corrected(action, automatic=True)
    assert judge(trusted).summary == "4 recent corrections"
    answer(trusted, range(100, 150))
    assert judge(trusted).passed


def test_about_one_in_twenty_is_audited_and_always_the_same(trusted):
    def audited():
        return [n for n in range(2000) if not judge(trusted, audit_key=f"\udce9{n}.pdf:9").passed]

    assert 70 < len(audited()) < 130
    assert audited() == audited()


def test_a_restored_gate_judges_alike(trusted):
    trusted.corrected("a", automatic=True)
    assert judge(Gate.restore(json.loads(json.dumps(trusted.dump())))) == judge(trusted)


def test_the_gate_needs_no_numpy():
    script = "import sys; from auto_sorter.policy import Gate; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
