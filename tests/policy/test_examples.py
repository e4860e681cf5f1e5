import re
import runpy
from pathlib import Path

PROJECT = Path(__file__).parents[2]


def output_of(name, capsys):
    runpy.run_path(str(PROJECT / "examples" / name), run_name="__main__")
    return capsys.readouterr().out.splitlines()


def test_help_desk(capsys):
    assert output_of("help_desk.py", capsys) == [
        "I forgot my password -> Account",
        "The server is down -> ask a person: Hardware or Software",
        "The printer is jammed -> General",
        "Printer out of toner -> Hardware",
    ]


def test_approaches(capsys):
    similar, failed, faded = output_of("approaches.py", capsys)
    assert similar.startswith("slow query: add an index")
    assert (failed, faded) == ("flaky test: no suggestion", "a year later: no suggestion")


def test_recurring_choice(capsys):
    assert re.fullmatch(
        r"after 60: mirror (9\d|100)%", output_of("recurring_choice.py", capsys)[-1]
    )


def test_the_code_in_the_policy_page_runs():
    page = (PROJECT / "docs" / "policy.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["best"].action == "Account"
    assert names["report"].summary == "0 of 16 confirmations"
