"""How many of the rules in organize's documentation can be imported, and what stops the rest.

git clone --branch v3.3.0 https://github.com/tfeldmann/organize
python benchmarks/organize_examples.py organize
"""

import re
import sys
import textwrap
from collections import Counter
from pathlib import Path

import yaml

from auto_sorter.importers.organize import convert

FILING_ACTIONS = {"move", "rename", "trash", "copy", "symlink", "macos_tags"}


def documented_rules(clone):
    for page in [*sorted(clone.glob("docs/*.md")), clone / "README.md"]:
        for block in re.findall(r"```ya?ml\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            try:
                config = yaml.safe_load(textwrap.dedent(block))
            except yaml.YAMLError:
                continue
            if isinstance(config, dict) and isinstance(config.get("rules"), list):
                yield from config["rules"]


def only_files_things(rule):
    actions = rule.get("actions") or []
    names = {next(iter(action)) if isinstance(action, dict) else action for action in actions}
    return bool(names & FILING_ACTIONS) and names <= FILING_ACTIONS | {"echo", "confirm"}


def main(clone):
    rules = list(documented_rules(clone))
    filing = list(filter(only_files_things, rules))
    results = [convert(yaml.safe_dump({"rules": [rule]})) for rule in filing]
    print(f"{len(rules)} rules, of which {len(filing)} use only {sorted(FILING_ACTIONS)}")
    print(f"{sum(bool(converted) for converted, _ in results)} import. Of the others:")
    reasons = Counter(lines[0].split(": ", 1)[1] for converted, lines in results if not converted)
    for reason, count in reasons.most_common():
        print(f"{count:4} {reason}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
