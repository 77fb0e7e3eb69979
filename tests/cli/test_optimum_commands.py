import json
from fractions import Fraction

import pytest
from click.testing import CliRunner

from exactlloyd.cli.main import Commands

PAIRS = ["--points", "0,1,8,9,20,21"]
PLANE = ["--points", "(0,0),(7,1),(2,9),(5,5),(9,8),(1,4),(8,3),(3,2),(6,9)"]


def invoke(*arguments):
    return CliRunner().invoke(Commands(), list(map(str, arguments)))


def test_a_proved_optimum_exits_with_0():
    result = invoke("optimum", *PAIRS, "-k", 3, "--format", "json")
    data = json.loads(result.stdout)
    assert (result.exit_code, data["proved"], data["loss"]) == (0, True, "3/2")
    assert data["labels"] == [0, 0, 1, 1, 2, 2]


def test_a_spent_budget_exits_with_3_and_claims_no_proof():
    result = invoke("optimum", *PLANE, "-k", 3, "--budget", 0)
    assert result.exit_code == 3
    assert "not proved optimal" in result.stdout
    assert "proved optimum" not in result.stdout


def test_a_problem_file_gives_k_and_the_objective(tmp_path):
    path = tmp_path / "problem.toml"
    path.write_text('points = [0, 2, 3, 9, 10]\ncentres = [0, 3]\nupdate = "median"\n')
    data = json.loads(invoke("optimum", path, "--format", "json").stdout)
    assert (data["k"], data["objective"], data["loss"]) == (2, "k-median", "4")


def test_the_elbow_marks_which_rows_are_proved():
    result = invoke("elbow", *PLANE, "--max-k", 3, "--budget", 0, "--format", "json")
    rows = json.loads(result.stdout)["rows"]
    assert (result.exit_code, rows[0]["proved"], rows[2]["proved"]) == (3, True, False)
    assert Fraction(rows[2]["lower_bound"]) < Fraction(rows[2]["loss"])
    lines = invoke("elbow", *PLANE, "--max-k", 3, "--budget", 0).stdout.splitlines()
    assert "proved optimum" in lines[-3]
    assert "best found; lower bound" in lines[-1]


def test_the_elbow_is_drawn(tmp_path):
    assert invoke("elbow", *PAIRS, "--plot", tmp_path / "elbow.svg").exit_code == 0
    assert "<svg" in (tmp_path / "elbow.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["optimum", *PAIRS], "give -k"), (["elbow", *PAIRS, "--plot", "elbow.txt"], ".svg")],
)
def test_bad_input_exits_with_2_before_any_result(arguments, message):
    result = invoke(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
