"""Decisions learned from feedback, over opaque features and actions. See docs/policy.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from auto_sorter.policy.gate import Check, Gate, Report, Risk

if TYPE_CHECKING:
    from auto_sorter.policy.advice import Advice
    from auto_sorter.policy.choice import Choice
    from auto_sorter.policy.core import Policy
    from auto_sorter.policy.layout import Layout

__all__ = ["Advice", "Check", "Choice", "Gate", "Layout", "Policy", "Report", "Risk"]

_NEEDING_NUMPY = {"Advice": "advice", "Choice": "choice", "Layout": "layout", "Policy": "core"}


def __getattr__(name: str) -> Any:
    if name not in _NEEDING_NUMPY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_NEEDING_NUMPY[name]}"), name)
