import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from exactlloyd.cli.commands.search import command
from exactlloyd.cli.main import main
from exactlloyd.counterexamples.properties import PROPERTIES

OWN_CODE = """
def other(nearest, old):
    print("chatter")
    return nearest[-1] if old == nearest[0] else nearest[0]

def stops(run):
    return run.outcome != "cycle"

def broken(run):
    return 1 / 0
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(OWN_CODE)


def call(line):
    return CliRunner().invoke(main, line.split())


@pytest.mark.parametrize("name", ["find.toml", "find.json"])
def test_a_find_exits_with_1_and_its_file_runs(name):
    done = call(f"search termination --tie switch --start labels --format json --save {name}")
    data = json.loads(done.stdout)
    assert (done.exit_code, data["status"], data["problem"]["labels"]) == (1, "found", [0, 1])
    assert json.loads(call(f"run {name} --format json").stdout)["outcome"] == "cycle"


def test_a_find_is_explained_round_by_round():
    text = call("search global-optimum").stdout
    assert all(part in text for part in ("Round 1", "replayed both runs", "compared with"))


@pytest.mark.parametrize(("budget", "status"), [(100, 0), (0, 3)])
def test_an_empty_search_exits_by_whether_it_ended(budget, status):
    done = call(f"search descent --max-n 1 --max-k 1 --max-d 1 --budget {budget} --format json")
    assert (done.exit_code, json.loads(done.stdout)["status"]) == (status, "none-found")


def test_a_file_gives_the_predicate_and_the_tie_rule():
    done = call("search mine.py:stops --tie mine.py:other --format json")
    assert (done.exit_code, json.loads(done.stdout)["certificate"]["outcome"]) == (1, "cycle")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("search mine.py:broken", "ZeroDivisionError"),
        ("search mine.py", "has no function"),
        ("search absent.py:stops", "FileNotFoundError"),
        ("search mine.py:stops --tie switch --save mine.py", "is an input"),
        ("table --tie middle", "tie: 'middle' is unknown"),
    ],
)
def test_bad_input_gets_one_line(line, message):
    done = call(line)
    assert (done.exit_code, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr


def test_the_help_states_every_property():
    text = " ".join(command.help.split())
    assert all(f"{name} {tested.statement}" in text for name, tested in PROPERTIES.items())


def test_the_table_leaves_cells_open_only_when_time_runs_out():
    done = call("table --tie switch --empty keep --start labels")
    assert (done.exit_code, "open" in done.stdout) == (0, False)
    assert "W1   points 0, 0; labels 1, 2." in done.stdout
    done = call("table --tie switch --empty keep --start labels --budget 0 --format json")
    statuses = [cell["status"] for cell in json.loads(done.stdout)["cells"]]
    assert (done.exit_code, statuses) == (3, ["theorem", "open", "open", "theorem"])
