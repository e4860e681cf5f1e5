"""The plain records that go in and out of `Sorter`."""

from auto_sorter.filing.feedback import Reply
from auto_sorter.filing.filing import Filing, OnEach
from auto_sorter.filing.inbox import Waiting
from auto_sorter.filing.proposal import Action, Option, Proposal, Verdict
from auto_sorter.filing.undo import Replaced
from auto_sorter.filing.verdict import Occasion
from auto_sorter.storage.database.core import MoveRecord

__all__ = [
    "Action",
    "Filing",
    "MoveRecord",
    "Occasion",
    "OnEach",
    "Option",
    "Proposal",
    "Replaced",
    "Reply",
    "Verdict",
    "Waiting",
]
