import json

import numpy as np
import pytest
from click.testing import CliRunner

from exactlloyd.cli.main import main

POINTS = np.array([[0, 0], [0, 1], [1, 1], [9, 5]], np.float32)
RESULT = {"labels": [0, 0, 0, 1], "centres": np.array([[1 / 3, 2 / 3], [9, 5]], np.float32)}


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def invoke(line):
    return CliRunner().invoke(main, line.split())


def test_an_archive_holds_the_whole_result_and_options_override_it():
    np.savez("r.npz", X=POINTS, **RESULT, inertia_=np.float32(4 / 3), init=POINTS[::3])
    done = invoke("audit r.npz --format json")
    found = json.loads(done.stdout)
    assert (done.exit_code, found["precision"], found["exact_loss"]) == (0, "float32", "4/3")
    assert found["start"]["verdict"] == "exact-run"
    done = invoke("audit r.npz --labels 0,0,1,1 --start (9,5),(0,0) --format json")
    found = json.loads(done.stdout)
    assert (done.exit_code, found["causes"]) == (1, ["labels", "centres", "loss"])
    assert (found["misplaced"][0]["point"], found["start"]["verdict"]) == (2, "neither")


def test_tables_and_arrays_go_together(tmp_path):
    (tmp_path / "d.csv").write_text("x,y,label\n0,0,0\n0,1,0\n1,1,0\n9,5,1\n")
    (tmp_path / "s.csv").write_text("y,x\n5,9\n0,0\n")
    np.save("c.npy", RESULT["centres"])
    done = invoke("audit d.csv --labels d.csv --centres c.npy --start s.csv")
    assert done.exit_code == 0
    assert "From the start: neither" in done.stdout


def test_typed_labels_keep_a_files_centres(tmp_path):
    (tmp_path / "r.json").write_text('{"points": [0, 2], "centres": [1.5], "loss": 2.0}')
    assert "fails (centres)" in invoke("audit r.json --labels 0,0").stdout
    (tmp_path / "r.json").write_text('{"points": [0, 2], "centres": [1], "update": "median"}')
    assert invoke("audit r.json").exit_code == 2


def test_an_undecided_start_exits_with_3():
    line = "audit --points 0,2,4 --labels 1,0,0 --start 1,3 --budget"
    assert (invoke(f"{line} 0").exit_code, invoke(f"{line} 9").exit_code) == (3, 0)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"points": np.array([{}], object)}, "holds Python objects"),
        ({"points": POINTS, "centre": POINTS}, "'centre' is unknown"),
        ({"points": POINTS, "X": POINTS}, "a repeat"),
        ({"points": np.array(["a"])}, "not numeric"),
        ({"points": POINTS, "labels": 3}, "labels"),
        ({"labels": [0]}, "has no points"),
    ],
)
def test_a_bad_archive_is_refused(arrays, message):
    np.savez("r.npz", **arrays)
    done = invoke("audit r.npz")
    assert done.exit_code == 2
    assert message in done.stderr


def test_a_preset_comes_from_an_option_or_a_file_and_a_rule_overrides_it(tmp_path):
    (tmp_path / "p.toml").write_text(
        'points = [0, 1, 9]\ncentres = [0, 50]\npreset = "scikit-learn"'
    )
    lines = {"": [0, 0, 1], "--preset scipy": [0, 0, 0], "--empty keep": [0, 0, 0]}
    for options, labels in lines.items():
        assert json.loads(invoke(f"run p.toml {options} --format json").stdout)["labels"] == labels


def test_summation_prints_each_method_in_both_precisions():
    line = "summation --points 16777216,1,1,1"
    assert "naive 4194304.0 -1.50 4194304.75 0.00" in " ".join(invoke(line).stdout.split())
    found = json.loads(invoke(f"{line} --format json").stdout)
    assert (found["mean"], found["results"][0]["ulps"]) == (["16777219/4"], "-3/2")
