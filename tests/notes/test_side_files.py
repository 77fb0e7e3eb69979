import re

import pytest

from exactlloyd import InvalidInput, check_notes, tag_notes, update_notes

SIDE = """
[street]
from = ["Example 1", "例 1"]
to = ["Example 12", "例 12"]
points = [1, 2, 5, 8, 13, 16]
centres = [1, 7]
also = ["optimum", "at(0, 9).loss"]
ignore = ["100"]
"""
NOTES = r"""Before it, $77$ means nothing.

Example 1. Houses are at $1,2,5,8,13,16$, out of $100$, and $k=2$. For $j=1,2$ and $n\ge1$ we
start at $(1,7)$, where the loss is $123$.

In round $1$ the means are $(3/2,21/2)$ and $J=147/2$. Reassignment moves $5$, which leaves
$F\approx55.5$.

We end with $\{1,2,5\}$ and $\{8,13,16\}$:
$$
C=(8/3,37/3),\qquad F=26/3+98/3=124/3.
$$
At best the loss is $69/2$.

Example 12. Here $78$ means nothing.
"""


@pytest.fixture
def side(saved):
    return saved(SIDE, "side.toml")


def test_every_result_of_an_example_is_matched(saved, side):
    report = check_notes(saved(NOTES), side=side)
    assert (report.findings, report.counts["matched"]) == ((), 13)


@pytest.mark.parametrize(
    ("old", "new", "nearest"),
    [
        ("$123$", "$124$", "rounds[0].loss"),
        ("k=2", "k=3", "k"),
        ("(3/2,21/2)", "(3/2,23/2)", "rounds[1].centres"),
        ("moves $5$", "moves $8$", "rounds[1].moved[0]"),
        ("55.5", "55.6", "rounds[1].loss"),
        (r"\{1,2,5\}", r"\{1,2,8\}", "rounds[1].groups[0]"),
        ("69/2", "67/2", "optimum.loss"),
    ],
)
def test_a_slip_is_reported_with_the_nearest_quantity(saved, side, old, new, nearest):
    [finding] = check_notes(saved(NOTES.replace(old, new)), side=side).findings
    assert (finding.kind, finding.path) == ("unmatched", f"street.{nearest}")


def test_a_tables_entry_counts_only_where_the_paragraph_speaks_of_it(saved, side):
    assert check_notes(saved("例 1 距離是 $36$。例 12"), side=side).status == "holds"
    assert check_notes(saved("例 1 結果是 $36$。例 12"), side=side).status == "fails"


@pytest.mark.parametrize("name", ["notes.md", "notes.tex"])
def test_inserted_tags_change_no_prose_and_then_follow_the_data(saved, side, name):
    path = saved(NOTES, name)
    assert tag_notes(path, side=side).counts == {"tagged": 13}
    text = path.read_text("utf-8")
    assert re.sub(r"<!--(?s:.*?)-->|%.*\n", "", text).replace(" ", "").replace("\n", "") == "".join(
        NOTES.split()
    )
    assert tag_notes(path, side=side).counts == {"tagged": 0}
    saved(text.replace("13, 16]", "13, 17]"), name)
    assert update_notes(path).status == "holds"
    assert "C=(8/3,38/3)" in path.read_text("utf-8")
    with pytest.raises(InvalidInput, match="each have a different problem street"):
        check_notes(path, side=side)


def test_a_distance_that_several_pairs_have_is_a_guess(saved, side):
    [remark] = tag_notes(saved("Example 1: $|2-1|=1$. Example 12"), side=side).remarks
    assert "distances" in remark.path


def test_a_tag_that_is_a_guess_is_pointed_out(saved, side):
    [remark] = tag_notes(saved("Example 1: take $1$. Example 12"), side=side).remarks
    assert "street.points[0], but it also equals street.rounds[0].centres[0]" in remark.message


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"Example 1",', '"Example 7",', "does not have 'Example 7'"),
        ('"Example 12",', '"The end",', "3:1: street starts here"),
        ('from = ["Example 1", "例 1"]', "", "has no start"),
        ('["100"]', "100", "give a text"),
        ('"optimum"', '"optimun"', "did you mean optimum"),
        ("[street]", "", "no example"),
        ("[street]", "version = 2\n[street]", "this release reads version 1"),
    ],
)
def test_a_bad_side_file_is_refused(saved, old, new, complaint):
    with pytest.raises(InvalidInput, match=complaint):
        check_notes(saved(NOTES), side=saved(SIDE.replace(old, new), "side.toml"))


def test_a_figure_that_only_numbers_a_point_is_no_result(saved, side):
    assert check_notes(saved("Example 1: point $6$. Example 12"), side=side).status == "holds"
    assert check_notes(saved("Example 1: point $9$. Example 12"), side=side).status == "fails"


def test_tags_that_would_close_an_open_comment_are_not_written(saved, side):
    path = saved(text := "Example 1 <!-- $(1,7)$ and $123$. Example 12")
    with pytest.raises(InvalidInput, match="close its unclosed"):
        tag_notes(path, side=side)
    assert path.read_text("utf-8") == text


@pytest.mark.parametrize(("true", "slip"), [("$m_1=8/3$", "$m_1=13$"), ("size $3$", "size $13$")])
def test_a_named_value_is_not_matched_with_a_data_point(saved, side, true, slip):
    assert check_notes(saved(f"Example 1: {true}. Example 12"), side=side).status == "holds"
    assert check_notes(saved(f"Example 1: {slip}. Example 12"), side=side).status == "fails"


@pytest.mark.parametrize(
    ("text", "path"),
    [
        (r"$\|B-m_1\|^2=9$", "rounds[1].distances[1][0]"),
        (r"a total distance of $21.89$", "medoid_loss"),
    ],
)
def test_a_value_is_tagged_as_what_it_is_and_not_as_a_coordinate(saved, text, path):
    points = [[1, 1], [2, 4], [3, 1], [6, 5], [8, 4], [7, 9]]
    side = f'[w]\nfrom = "Wells"\npoints = {points}\ncentres = {points[:2]}\nalso = ["medoid_loss"]'
    file = saved(f"Wells: {text}")
    tag_notes(file, side=saved(side, "side.toml"))
    assert f"<!-- = w.{path} -->" in file.read_text("utf-8")
