"""The rules that a new home begins with."""

import json
import os

from auto_sorter.files.paths import is_within, shorten
from auto_sorter.rules.document import Document
from auto_sorter.rules.rule import Raw
from auto_sorter.rules.settings import Settings, user_folder, user_home
from auto_sorter.rules.shipped import shipped
from auto_sorter.rules.templates import escape


def starter_document(settings: Raw) -> Document:
    """The starter rules, pointed at the user's own Documents, Pictures, Music and Videos."""
    root = Settings(settings).root
    rules = json.loads(shipped("starter.json"))["rules"]
    for rule in rules:
        top, _, rest = rule["destination"].partition("/")
        if top in ("Documents", "Pictures", "Music", "Videos"):
            own = user_folder(top)
            if root == user_home() or is_within(own, root):
                above = "" if own == root else escape(shorten(own, root))
                rule["destination"] = os.path.normpath(os.path.join(above, rest)).replace(
                    os.sep, "/"
                )
    return Document({"settings": settings, "rules": rules})
