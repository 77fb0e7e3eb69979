import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from exactlloyd.cli.main import main


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def call(line):
    return CliRunner().invoke(main, line.split())


def data(line):
    return json.loads(call(f"{line} --format json").stdout)


def files():
    return sorted(path.as_posix() for path in Path().rglob("*") if path.is_file())


def test_make_prints_problems_that_run_reads_and_writes_nothing():
    printed = data("make --count 3 --n 7 --k 2 --rounds 3 --seed 1")
    assert (list(printed), len(printed["problems"]), files()) == (["problems"], 3, [])
    Path("problem.json").write_text(json.dumps(printed["problems"][2]))
    assert data("run problem.json")["round_count"] == 3


@pytest.mark.parametrize(
    "roster",
    [
        "007\ns002\n",
        "Name,Student ID\nA,007\nB,s002\n",
        "\ufeffClass list 2027\r\n\r\nname;STUDENT ID\r\nA;'007\r\n;\r\nB; s002 \r\n",
    ],
)
def test_a_roster_is_read_as_people_save_it(roster):
    Path("class.csv").write_bytes(roster.encode())
    assert data("make --roster class.csv")["students"] == ["007", "s002"]


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("Matric\n007\n", "name the column with --id"),
        ("Name,ID\nA,007\nB,\n", "row 3 has no usable id"),
        ("ID\n", "no students"),
        ("s001,A\ns002,B\n", "add a header row"),
    ],
)
def test_a_doubtful_roster_is_refused(roster, message):
    Path("class.csv").write_text(roster)
    result = call("make --roster class.csv")
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_title_that_starts_like_the_id_column_is_not_its_heading():
    Path("class.csv").write_text("Student list\nStudent,Group\ns001,A\ns002,B\n")
    assert data("make --roster class.csv --id Student")["students"] == ["s001", "s002"]


def test_files_go_only_where_asked_and_under_safe_names():
    Path("class.csv").write_text("Matric\n007\n../up\n")
    line = "make --roster class.csv --id Matric --questions q --solutions s --as html --moodle m"
    assert call(line).exit_code == 0
    names = [name.split("+")[0] for name in files()]
    assert names == ["class.csv", "m", "q/007.html", "q/up", "s/007.solution.html", "s/up"]


def test_the_same_command_extends_its_exercise_and_no_other_overwrites_it():
    line = "make --roster class.csv --exercise quiz.toml"
    Path("class.csv").write_text("s1\ns3\n")
    call(line)
    before = Path("quiz.toml").read_text()
    Path("class.csv").write_text("s2\ns3\n")
    assert call(f"{line} --seed 1").exit_code == call(f"{line} --moodle class.csv").exit_code == 2
    assert Path("quiz.toml").read_text() == before
    call(line)
    assert Path("quiz.toml").read_text().startswith(before)
    assert [student["id"] for student in data("vet quiz.toml")["students"]] == ["s1", "s3", "s2"]
    assert "Warnings: none." in call("vet quiz.toml --student S2").stdout


def test_one_problem_is_an_exercise_for_everyone():
    line = "make --exercise quiz.toml --with deciding-tie"
    assert data(line) == data(line)
    report = data("vet quiz.toml")
    assert (report["status"], len(report["ends"]) > 1) == ("holds", True)


def test_an_impossible_order_exits_with_3_and_writes_nothing():
    result = call("make --n 4 --d 1 --rounds 9 --budget 0.1 --exercise quiz.toml --questions q")
    assert (result.exit_code, list(Path().iterdir())) == (3, [])
    assert "exactly round 9" in result.stderr


def test_vet_counts_from_1_for_people_and_from_0_in_json():
    line = "vet --points 0,2,3,9,10 --centres 0,3"
    result = call(line)
    assert result.exit_code == 1
    assert "Round 1: x3 = 3 is tied between c1 and c2." in result.stdout
    assert data(line)["ties"] == [{"round": 1, "point": 2, "nearest": [0, 1]}]
