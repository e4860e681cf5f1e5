"""Record how tasks were approached, and suggest the best known approach for a similar one."""

from auto_sorter.policy import Policy

DAY = 86_400
MINIMUM_CONFIDENCE = 0.6
JOURNAL = [  # Task, category, approach, outcome from 0 to 1.
    ("speed up slow query", "database", "add an index", 1.0),
    ("slow report query", "database", "add an index", 1.0),
    ("slow query on orders", "database", "add an index", 0.9),
    ("slow query on users", "database", "buy more memory", 0.1),
    ("fix flaky test", "testing", "retry it", 0.0),
]


def describe(task: str, category: str) -> list[str]:
    return [f"category:{category}", *(f"word:{word}" for word in task.split())]


def suggest(policy: Policy, task: str, category: str, now: float) -> str:
    choices = policy.rank(describe(task, category), now)
    best = max(choices, key=lambda choice: choice.expected_reward, default=None)
    if best is None or best.expected_reward < MINIMUM_CONFIDENCE:
        return "no suggestion"
    return f"{best.action} ({best.expected_reward:.0%})"


def main() -> None:
    policy = Policy(half_life_days=30)
    for task, category, approach, outcome in JOURNAL:
        policy.reward(describe(task, category), approach, outcome, now=0)

    print("slow query:", suggest(policy, "slow query at login", "database", now=DAY))
    print("flaky test:", suggest(policy, "fix flaky upload test", "testing", now=DAY))
    print("a year later:", suggest(policy, "slow query at login", "database", now=365 * DAY))


if __name__ == "__main__":
    main()
