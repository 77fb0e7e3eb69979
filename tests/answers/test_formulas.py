from fractions import Fraction

import pytest

from exactlloyd.answers.formulas import read_formula, value_of
from exactlloyd.core.roots import sqrt


def values(text):
    return [[value_of(link) for link in chain.links] for chain in read_formula(text)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("5(1-3)^2", 20),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("12/3/2", 2),
        ("-(1/2)(4)", -2),
        (r"\frac3{\sqrt3}", sqrt(3)),
        (r"2\cdot\left|1-4\right|\,+\;1", 7),
        (r"\|(3,-4)\|_2^2 + \|(3,-4)\|_1", 32),
        (r"\min\{4,9\}", 4),
        (r"\tfrac12[(1,2)+(2,6)]", (Fraction(3, 2), 4)),
        (r"\{\{1\},\{2,5\}\}", ((1,), (2, 5))),
    ],
)
def test_a_self_contained_formula_is_worked_out_exactly(text, value):
    assert values(text) == [[value]]


@pytest.mark.parametrize(
    "text",
    ["2x", "F(0,1)", r"\log 2", "3!", r"1+2+\cdots+9", "(1,x)", "(1,2)(3,4)", "0.5(2)", "1/2(4)"],
)
def test_anything_else_is_symbolic(text):
    assert values(text) == [[None]]


def test_links_are_read_one_by_one():
    assert values(r"k=2,\qquad \sum_{i=1}^n d_i &= 1+2 \\ &= 3") == [[None, 2], [None, 3, 3]]


def test_a_sum_that_is_cut_short_makes_up_no_relation():
    assert values("1+2+...+9=45") == [[None, 45]]
    assert values(r"6 = 1+2 \\ +3") == [[6, None], [None]]
    assert values(r"6 &= 1+2 \\ &+3") == [[6, 6]]


def test_a_ratio_or_a_thousands_mark_makes_up_no_relation():
    assert values("3:4=6:8") == values("1,000+500=1,500") == [[None, None]]


def test_numbers_keep_their_form_and_their_place():
    text = r"Ｃ＝\left(-\frac{5}{3},\ 19/2, 0.50, 4\right)"
    [chain] = read_formula(text)
    typed = [(text[x.start : x.end], x.form, x.places) for x in chain.links[1].items]
    assert typed == [
        (r"-\frac{5}{3}", "frac", None),
        ("19/2", "slash", None),
        ("0.50", "decimal", 2),
        ("4", "integer", 0),
    ]
