"""One choice that comes up again and again, learned from nothing but success and failure."""

import random
from collections.abc import Iterator, Mapping
from itertools import count, islice

from auto_sorter.policy import Choice, Policy

SITUATION = ["task:fetch"]


def episodes(success_rates: Mapping[str, float], seed: int) -> Iterator[Choice]:
    """The policy's favourite after each episode."""
    policy, rng = Policy(list(success_rates)), random.Random(seed)
    for now in count():
        choice = policy.sample(SITUATION, now, rng)
        assert choice is not None  # There is always one among declared actions.
        succeeded = rng.random() < success_rates[choice.action]
        policy.reward(SITUATION, choice.action, float(succeeded), now)
        yield policy.rank(SITUATION, now)[0]


def main() -> None:
    favourites = episodes({"mirror": 0.9, "origin": 0.5}, seed=1)
    for episode, favourite in enumerate(islice(favourites, 60), 1):
        if episode % 20 == 0:
            print(f"after {episode}: {favourite.action} {favourite.probability:.0%}")


if __name__ == "__main__":
    main()
