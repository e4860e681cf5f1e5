"""Decisions learned from feedback, over opaque features and actions. See docs/policy.md."""

from typing import TYPE_CHECKING, Any

from auto_sorter.policy.gate import Check, Gate, Report, Risk

if TYPE_CHECKING:
    from auto_sorter.policy.core import Choice, Policy

__all__ = ["Check", "Choice", "Gate", "Policy", "Report", "Risk"]


def __getattr__(name: str) -> Any:
    """Load numpy only for those who rank."""
    if name not in __all__:
        raise AttributeError(name)
    from auto_sorter.policy import core

    return getattr(core, name)
