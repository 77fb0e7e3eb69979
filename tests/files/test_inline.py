import pytest

from exactlloyd import InvalidInput
from exactlloyd.files.inline import parse_list, parse_points


@pytest.mark.parametrize(
    "text", ["0,2,1/3", "0 2 1 / 3", "[0, 2, 1/3]", "X = {0, 2, 1/3}", "0; 2; 1/3", "0，2，1/3,"]
)
def test_points_on_the_line_are_read_however_they_are_typed(text):
    assert parse_points(text, "f") == ([["0"], ["2"], ["1/3"]], None)


@pytest.mark.parametrize(
    "text",
    [
        "(1.5,2),(-3,4)",
        "(1.5, 2) (−3, 4)",
        "[[1.5, 2], [-3, 4]]",
        "{(1.5,2), (-3,4)}",
        "1.5,2; -3,4",
        "1.5,2 -3,4",
        "[1.5 2; -3 4]",
        "(1,5; 2)\n(-3; 4)",
        "（1.5，2）、（-3，4）",
    ],
)
def test_points_in_the_plane_are_read_however_they_are_typed(text):
    assert parse_points(text, "f") == ([["1.5", "2"], ["-3", "4"]], None)


def test_points_may_be_named():
    assert parse_points("A1(2,10), B2 = (2,5)", "f") == ([["2", "10"], ["2", "5"]], ["A1", "B2"])
    assert parse_points("a=1, b=2", "f") == ([["1"], ["2"]], ["a", "b"])


def test_round_brackets_hold_one_point():
    assert parse_points("(0,2,3)", "f") == ([["0", "2", "3"]], None)


@pytest.mark.parametrize("text", ["(1,2),(3,4", "1,,2", "A(1,2),(3,4)", "1,5, 2,5", "1,000, 20"])
def test_broken_or_ambiguous_points_are_refused(text):
    with pytest.raises(InvalidInput):
        parse_points(text, "f")


def test_a_list_may_be_in_brackets():
    assert parse_list("[0, 1, 1]", "f") == parse_list("0 1 1", "f") == ["0", "1", "1"]
