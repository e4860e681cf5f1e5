"""Route help-desk tickets: start from keywords, and learn new words from corrections."""

import re

from auto_sorter.policy import Policy

KEYWORDS = {
    "Account": ["login", "password"],
    "Software": ["crash", "error", "server"],
    "Hardware": ["mouse", "keyboard", "server"],
}
FILLER = {"the", "my", "is", "a", "on", "to", "i", "not", "again"}
CLOSE_CALL = 0.15
NOW = 0.0


def words(ticket: str) -> list[str]:
    return [f"word:{word}" for word in re.findall(r"\w+", ticket.lower()) if word not in FILLER]


def route(policy: Policy, ticket: str) -> str:
    best, second, *_ = policy.rank(words(ticket), NOW)
    if not best.reasons:
        return "General"
    if best.probability - second.probability < CLOSE_CALL:
        return f"ask a person: {best.action} or {second.action}"
    return best.action


def main() -> None:
    policy = Policy(list(KEYWORDS))
    for team, keywords in KEYWORDS.items():
        for keyword in keywords:
            policy.remember(words(keyword), team, NOW)

    for ticket in ("I forgot my password", "The server is down", "The printer is jammed"):
        print(f"{ticket} -> {route(policy, ticket)}")
    policy.learn(words("The printer is jammed"), "Hardware", NOW)
    print(f"Printer out of toner -> {route(policy, 'Printer out of toner')}")


if __name__ == "__main__":
    main()
