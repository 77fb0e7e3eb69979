from decimal import ROUND_DOWN, ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from exactlloyd import judge
from exactlloyd.answers.formulas import read_formula, value_of
from exactlloyd.answers.precision import STATUSES
from exactlloyd.answers.vocabulary import SIGNS, WORDS
from exactlloyd.core.rationals import exact_text, to_sympy
from exactlloyd.core.roots import root_sum
from exactlloyd.render.numbers import Numbers, exact

rationals = st.builds(Fraction, st.integers(-(10**30), 10**30), st.integers(1, 10**12))
small = st.builds(Fraction, st.integers(-3000, 3000), st.integers(1, 400))
sums_of_roots = st.lists(st.tuples(st.integers(0, 500), small), max_size=6).map(root_sum)
values = rationals | small | sums_of_roots


@given(values)
def test_every_exact_form_that_we_print_reads_back(value):
    stated = Numbers(longest=None).stated("J", value)
    for text in (exact_text(value), exact(value).text, exact(value).latex):
        assert judge(text, value).status == "exact"
        assert not judge(text, value + Fraction(1, 10**40)).accepted
        assert value_of(read_formula(text)[0].links[0]) == value
    assert {judge(text, value).status for text in (stated.text, stated.latex)} == {"exact"}


@given(st.lists(values, min_size=2, max_size=4))
def test_every_printed_point_reads_back(point):
    shown = Numbers(longest=None).point(point)
    assert {judge(text, point, "point").status for text in (shown.text, shown.latex)} == {"exact"}


@settings(max_examples=30)
@given(sums_of_roots)
def test_a_sympy_value_is_the_same_expected_value(value):
    assert judge(exact_text(value), to_sympy(value)).status == "exact"


@settings(max_examples=500)
@given(small, st.integers(0, 6), st.integers(-2, 2))
def test_a_decimal_is_accepted_just_when_the_policy_says(value, places, offset):
    unit = Decimal(1).scaleb(-places)
    close = Context(prec=60).divide(value.numerator, value.denominator)
    fair = {close.quantize(unit, mode) for mode in (ROUND_DOWN, ROUND_HALF_DOWN, ROUND_HALF_UP)}
    typed = close.quantize(unit) + offset * unit
    if Fraction(typed) == value:
        status = "exact"
    elif typed not in fair or not places:
        status = "wrong"
    else:
        status = "rounded" if places >= 2 and len(typed.as_tuple().digits) >= 2 else "imprecise"
    assert judge(f"{typed:f}", value).status == status


@given(small, small, st.sampled_from([" or ", " = ", " ≈ ", ", ", "; ", " 或 ", "\n", " → "]))
def test_a_second_value_is_never_passed_over(right, other, joint):
    if other != right:
        assert not judge(f"{right}{joint}{other}", right).accepted
        assert not judge(f"{other}{joint}{right}", right).accepted


EXPECTED = {
    "number": 1,
    "point": [1, 2],
    "centres": [[1, 2], [3, 4]],
    "labels": [0, 1],
    "partition": [["A"], ["B", "C"]],
    "interval": [1, 2],
    "set": [1, 2],
    "names": ["A", "B"],
    "table": [[1, 2], [3, 4]],
}
pieces = st.sampled_from([*SIGNS]) | st.sampled_from([*WORDS]) | st.text(max_size=2)
pieces |= st.sampled_from([*"0123 ,()ABx=\n½²", "1.5", "分之", "十"])


@settings(max_examples=300)
@given(st.lists(pieces, max_size=10).map("".join))
def test_no_text_raises(text):
    assert all(judge(text, EXPECTED[kind], kind).status in STATUSES for kind in EXPECTED)
    assert all(0 <= chain.start <= chain.end <= len(text) for chain in read_formula(text))
