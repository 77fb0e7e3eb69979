import json

import pytest
from click.testing import CliRunner

from exactlloyd.cli.main import main


def judge(*arguments):
    return CliRunner().invoke(main, ["judge", *arguments])


@pytest.mark.parametrize(
    ("typed", "expected", "kind", "code"),
    [
        ("-1.75", "-7/4", "number", 0),
        ("2.83", "2*sqrt(2)", "number", 0),
        ("2.8", "√8", "number", 1),
        ("2 or 3", "2", "number", 3),
        ("(3,4) (1,2)", "(1,2),(3,4)", "centers", 0),
        ("B A | C", '[["A","B"],["C"]]', "partition", 0),
        ("2 ≤ c ≤ 9", "[2,9]", "interval", 0),
        ("none", "{}", "set", 0),
        ("1", "1/", "number", 2),
        ("1", "1,2", "number", 2),
        ("[2,9]", "(2,9)", "interval", 2),
        ("1", "1", "colour", 2),
    ],
)
def test_the_exit_status_follows_the_verdict(typed, expected, kind, code):
    assert judge(typed, "--expected", expected, "--kind", kind).exit_code == code


def test_json_shows_how_the_answer_was_read():
    result = judge("J = 7⅓ ≈ 7.33", "--expected", "22/3", "--format", "json")
    assert json.loads(result.stdout) == {
        "status": "exact",
        "kind": "number",
        "read_as": "22/3 → 7.33",
        "value": "733/100",
        "reason": "",
    }
