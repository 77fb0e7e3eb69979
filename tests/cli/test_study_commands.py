import json
import shlex

import pytest
from click.testing import CliRunner

from exactlloyd.cli.main import main

EXAMPLE_2 = "--points 0,1,8,9,20,21"
TRIANGLE = "--points (0,0),(2,0),(0,2)"


def invoke(line):
    return CliRunner().invoke(main, shlex.split(line))


@pytest.mark.parametrize(
    ("line", "status", "key", "value", "words"),
    [
        (f"objective {TRIANGLE} --centres (1,1) --kind k-center", 0, "loss", "sqrt(2)", "√2"),
        ("objective --points 0,4 --labels 0,0 --weights 3,1", 0, "per_point", "3", "weight: 3"),
        (
            "centre mean --points 1,2,6 --at 2",
            0,
            "at",
            {"loss": "17", "least": "14", "extra": "3"},
            "17",
        ),
        ("centre median --points 0,2,9,11", 0, "high", ["9"], "[2, 9]"),
        ("centre medoid --points A=0,B=2,C=9,D=11 --costs", 0, "indices", [1, 2], "B, C"),
        ("centre medoid --matrix --points 0,1,4;1,0,2;4,2,0 --squared", 0, "loss", "5", "x2"),
        (f"centre geometric-median {TRIANGLE}", 0, "loss", "sqrt(2) + sqrt(6)", "√2 + √6"),
        (f"centre geometric-median {TRIANGLE},(7,1),(3,9)", 0, "form", "enclosed", "within ["),
        (f"centre ball {TRIANGLE}", 0, "squared_radius", "2", "(1, 1)"),
        (
            "update --points 1,2 --labels 0,0 -k 2 --empty zero",
            0,
            "centres",
            [["3/2"], ["0"]],
            "c2: 0",
        ),
        (
            "pam --points 1,2,3,8,9,10,25 --medoids 1,2 --swap 1,7",
            0,
            "swaps",
            [{"out": 0, "into": 6, "loss": "23", "change": "-22"}],
            "x1 → x5",
        ),
        ("pam --matrix --points 0,1,4;1,0,2;4,2,0 -k 1 --all-swaps", 0, "medoids", [1], "x2"),
        ("online --points 0,2 --centres 1 --batch 1 --rate 1/2", 0, "loss", "5/2", "5/2"),
        (
            "online --points 0,10,3,6 --members 1,2 --rate 1,0",
            0,
            "centres",
            [["3"], ["10"]],
            "3, 10",
        ),
        (
            f"seeds {EXAMPLE_2} -k 2 --init farthest-first --centres 21/2",
            0,
            "indices",
            [0],
            "x1, x6",
        ),
        (f"seeds {EXAMPLE_2} -k 3", 0, "indices", [3, 0, 4], "27/137"),
        (
            "chances next --points 0,1,10 --chosen 1",
            0,
            "chances",
            ["0", "1/101", "100/101"],
            "1/101",
        ),
        (
            "chances sets --points 0,1,10 -k 2 --seed-distance euclidean",
            0,
            "complete",
            True,
            "7/110",
        ),
        (f"chances loss {EXAMPLE_2} -k 3", 0, "optimum", "3/2", "0.9925"),
        (f"chances loss {EXAMPLE_2} -k 3 --budget 0", 3, "expected_loss", None, "Incomplete"),
        (f"restarts {EXAMPLE_2} -k 3 --count 3", 0, "loss", "3/2", "best so far"),
        (f"restarts {EXAMPLE_2} -k 3 --budget 0", 3, "complete", False, "Incomplete"),
        ("branches --points 0,2,3,9,10 --centres 0,3", 0, "complete", True, "lowest, switch"),
        ("branches --points 0,0 --centres 0,0", 1, "complete", True, "cycle"),
        ("branches --points 0,0 --centres 0,0 --budget 0", 3, "complete", False, "Incomplete"),
        ("fixed-points --points 0,1,2,3,4,5 -k 2", 0, "losses", ["4", "11/2", "35/2"], "11/2"),
        (f"fixed-points {EXAMPLE_2} -k 2 --budget 0", 3, "complete", False, "Incomplete"),
        ("compare 0,0,1 b,b,a", 0, "renaming", {"0": "b", "1": "a"}, "the same"),
        ("compare 0,0,1 0,1,1", 1, "split_pairs", 2, "{x1, x2} {x3}"),
    ],
)
def test_a_command_answers_in_json_and_in_words(line, status, key, value, words):
    data, text = invoke(f"{line} --format json"), invoke(line)
    assert (data.exit_code, text.exit_code) == (status, status)
    assert json.loads(data.stdout)[key] == value
    assert words in text.output


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("objective --points 1,2", "give centres, labels or both"),
        ("objective --points 1,2 --centres 1 --distance manhattan", "k-means takes sqeuclidean"),
        ("centre median --points 1,2 --squared", "--squared is for the medoid"),
        ("update --points 1,2 --centres 1", "labels"),
        ("pam --points 1,2,3 --medoids 0", "its number from 1 to 3"),
        ("pam --points 1,2,3 --medoids 1 --swap 2", "--swap"),
        ("online --points 1,2 -k 1 --rate fast", "'fast'"),
        ("seeds --points 1,2", "give -k"),
        ("seeds --points 1,2 -k 2 --centres 1", "farthest-first"),
        ("chances sets --points 1,2 -k 2 --chosen 1", "no use for chosen"),
        ("restarts --points 1,2", "give -k"),
        ("restarts --points 1,2,3 --start 1,2 --start 1", "same number of centres"),
        ("chances next --points 1,2 --tie lowest", "no use for tie"),
        ("explain --points 1,2 -k 1 -o solution.pdf", "no format has this ending"),
        ("compare missing.csv 0,1", "missing.csv"),
    ],
)
def test_bad_input_gets_one_line(line, complaint):
    result = invoke(line)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert complaint in result.stderr


def test_problem_files_are_run_and_compared_with_files_of_labels(tmp_path):
    (tmp_path / "mine.toml").write_text("points = [0, 2, 3, 9, 10]\ncentres = [0, 3]\n")
    (tmp_path / "theirs.csv").write_text("label\n2\n2\n2\n1\n1\n")
    result = invoke(f"compare {tmp_path / 'mine.toml'} {tmp_path / 'theirs.csv'}")
    assert (result.exit_code, "c1 → 2, c2 → 1" in result.stdout) == (0, True)


def test_online_centres_are_printed_in_full_past_4300_digits():
    result = invoke("online --points 0,1 --centres 0 --rate 1e-50 --passes 50 --format json")
    assert len(json.loads(result.stdout)["centres"][0][0]) > 2 * 4300


@pytest.mark.parametrize("start", ["centres = [0, 3]", "labels = [0, 0, 1, 1, 1]"])
@pytest.mark.parametrize("name", ["fixed-points", "restarts", "chances loss", "seeds", "optimum"])
def test_a_problem_files_start_gives_k(name, start, tmp_path):
    path = tmp_path / "problem.toml"
    path.write_text(f"points = [0, 2, 3, 9, 10]\n{start}\n")
    result = invoke(f"{name} {path.as_posix()}")
    assert (result.exit_code, result.stdout) == (
        0,
        invoke(f"{name} --points 0,2,3,9,10 -k 2").stdout,
    )


@pytest.mark.parametrize("name", ["objective", "optimum", "elbow"])
@pytest.mark.parametrize(
    ("rule", "options", "aim"),
    [
        ('update = "median"', "", ["k-median", "manhattan"]),
        ('update = "medoid"\ndistance = "manhattan"', "", ["k-medoids", "manhattan"]),
        ('distance = "manhattan"', "", ["k-means", "sqeuclidean"]),
        ('update = "median"', "--objective k-center", ["k-center", "euclidean"]),
    ],
)
def test_commands_agree_on_a_problem_files_objective(name, rule, options, aim, tmp_path):
    path = tmp_path / "problem.toml"
    path.write_text(f"points = [[0, 0], [2, 1], [5, 5]]\ncentres = [[0, 0]]\n{rule}\n")
    data = json.loads(invoke(f"{name} {path.as_posix()} {options} --format json").stdout)
    assert [data["objective"], data["distance"]] == aim


def test_online_shows_where_a_point_of_weight_0_went():
    assert "x1 → c1" in invoke("online --points 0,4 --centres 1,3 --weights 0,1").stdout


def test_compare_takes_the_labels_of_a_saved_result_or_certificate(tmp_path):
    result, proof, listed = (str(tmp_path / f"{name}.json") for name in ("result", "proof", "list"))
    five = ["run", "--points", "0,2,3,9,10", "--centres", "0,3", "--format", "json"]
    saved = CliRunner().invoke(main, [*five, "--certificate", proof])
    (tmp_path / "result.json").write_text(saved.stdout)
    (tmp_path / "list.json").write_text("[1, 1, 0, 0, 0]")
    assert CliRunner().invoke(main, ["compare", result, proof]).exit_code == 0
    assert CliRunner().invoke(main, ["compare", result, listed]).exit_code == 1
