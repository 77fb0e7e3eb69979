from fractions import Fraction
from math import floor

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import exactlloyd as el
from exactlloyd import checker
from exactlloyd.core.rationals import decimal_text, exact_text
from exactlloyd.core.roots import root_sum

RADICANDS = st.integers(0, 20) | st.sampled_from([131 * 131 * 2, 137 * 137 * 2, 131 * 137])
TERMS = st.lists(st.tuples(RADICANDS, st.fractions(-3, 3, max_denominator=3)), max_size=4)


def as_sympy(terms):
    return sympy.Add(*(el.to_sympy(q) * sympy.sqrt(a) for a, q in terms))


def test_a_tie_that_floats_miss_is_exact():
    assert el.sqrt(2) + el.sqrt(8) == el.sqrt(18)
    assert el.sqrt(2 * 1009**2) - 1009 * el.sqrt(2) == Fraction(0)
    assert hash(el.sqrt(2 * 1009**2)) == hash(1009 * el.sqrt(2))


def test_a_gap_far_below_float_precision_has_the_right_sign():
    big = 10**40
    assert el.sqrt(big - 1) + el.sqrt(big + 1) < 2 * el.sqrt(big)


@given(TERMS, TERMS)
def test_comparison_agrees_with_sympy_in_the_engine_and_the_checker(left, right):
    sign = sympy.sign(as_sympy(left) - as_sympy(right))
    a, b = root_sum(left), root_sum(right)
    assert (a > b) - (a < b) == checker.Roots(left).sign_against(checker.Roots(right)) == sign
    assert (a == b) == (sign == 0)
    assert (el.to_sympy(a), floor(a)) == (as_sympy(left), sympy.floor(as_sympy(left)))


@given(TERMS, TERMS)
def test_division_undoes_multiplication(left, right):
    a, b = root_sum(left), root_sum(right) or Fraction(1)
    assert a * b / b == a


def test_roots_print_as_radicals_and_round_correctly():
    value = 1 / el.sqrt(2) + el.sqrt(10)
    assert (exact_text(value), decimal_text(value, 4)) == ("sqrt(2)/2 + sqrt(10)", "3.8694")
    assert float(el.sqrt(2)) == 2**0.5


def test_a_negative_root_is_bad_input():
    with pytest.raises(el.InvalidInput, match="negative"):
        el.sqrt(-1)
