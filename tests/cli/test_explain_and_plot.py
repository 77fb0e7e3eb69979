import json

import pytest
from click.testing import CliRunner

from exactlloyd.cli.main import main

FIVE = ["--points", "0,2,3,9,10"]
START = [*FIVE, "--centres", "0,3"]


def invoke(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.mark.parametrize(
    ("options", "fact"),
    [
        (START, "c2 = (3 + 9 + 10)/3 = 22/3"),
        ([*START, "--lang", "zh-TW", "--format", "markdown"], "## 第 1 輪"),
        ([*START, "--values", "decimal", "--places", 6], "F ≈ 5.166667"),
        ([*START, "--format", "macros", "--name", "ex1"], r"\elset{ex1.loss}{\frac{31}{6}}"),
        ([*START, "--rate", "1/2"], "With η = 1/2"),
        ([*FIVE, "-k", 2, "--seed", 5, "--weights", "1,2,0,1,1/2"], "Seeding by k-means++"),
        ([*FIVE, "-k", 2, "--init", "farthest"], "Take x5, so c2 = 10"),
    ],
)
def test_explain_prints_what_was_asked_for(options, fact):
    result = invoke("explain", *options)
    assert result.exit_code == 0
    assert fact in result.stdout


def test_the_output_file_chooses_the_format(tmp_path):
    invoke("explain", *START, "-o", tmp_path / "a.tex")
    invoke("explain", *START, "-o", tmp_path / "a.json")
    assert (tmp_path / "a.tex").read_text().startswith(r"\documentclass")
    assert json.loads((tmp_path / "a.json").read_text())["values"]["loss"]["value"] == "31/6"


def test_a_cycle_is_explained_and_exits_with_1():
    result = invoke("explain", "--points", "0,0", "--labels", "0,1", "--tie", "switch")
    assert result.exit_code == 1
    assert "A cycle" in result.stdout


def test_explain_does_not_overwrite_its_input(tmp_path):
    path, problem = tmp_path / "a.json", '{"points": [0, 1], "k": 1}'
    path.write_text(problem)
    assert invoke("explain", path, "-o", path).exit_code == 2
    assert path.read_text() == problem


def test_plot_draws_the_losses_past_two_dimensions(tmp_path):
    path = tmp_path / "a.svg"
    result = invoke("plot", "--points", "(0,0,0),(1,1,1)", "-k", 1, "-o", path, "--format", "json")
    assert json.loads(result.stdout)["path"] == str(path)
    assert "held loss J" in path.read_text(encoding="utf-8")
