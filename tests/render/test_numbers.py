from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactlloyd import sqrt
from exactlloyd.render.document import chain
from exactlloyd.render.numbers import Numbers, decimal, exact


@pytest.mark.parametrize(
    ("value", "text", "latex"),
    [
        (Fraction(0), "0", "0"),
        (Fraction(-22, 3), "-22/3", r"-\frac{22}{3}"),
        (sqrt("1/2") + sqrt(10), "√2/2 + √10", r"\frac{\sqrt{2}}{2} + \sqrt{10}"),
        (1 - sqrt(8), "1 - 2√2", r"1 - 2\sqrt{2}"),
    ],
)
def test_exact_values_have_a_text_and_a_latex_spelling(value, text, latex):
    assert (exact(value).text, exact(value).latex) == (text, latex)


@given(st.integers(2, 10**12), st.integers(1, 999), st.integers(0, 30))
def test_roots_round_as_the_decimal_module_rounds_them(radicand, divisor, places):
    with localcontext(prec=120):
        expected = (Decimal(radicand).sqrt() / divisor).quantize(
            Decimal(1).scaleb(-places), ROUND_HALF_UP
        )
    assert decimal(sqrt(radicand) / divisor, places).text == f"{expected:f}"


def test_a_value_just_below_a_half_rounds_down_where_a_float_would_not():
    assert decimal(Fraction(1, 8) - Fraction(1, 10**40), 2).text == "0.12"
    assert decimal(Fraction(1, 8), 2).text == "0.13"


@pytest.mark.parametrize(
    ("numbers", "value", "stated"),
    [
        (Numbers(), Fraction(19, 2), "F = 19/2 = 9.5"),
        (Numbers(), (Fraction(5, 3), Fraction(2)), "F = (5/3, 2) ≈ (1.6667, 2)"),
        (Numbers(), Fraction(1, 10101), "F = 1/10101 ≈ 0.000099"),
        (Numbers(), Fraction(-1, 2000), "F = -1/2000 = -0.0005"),
        (Numbers(), Fraction(1, 3 * 10**9), "F = 1/3000000000 ≈ 3.3333×10^-10"),
        (Numbers(), Fraction(10**5000 + 1), "F ≈ 1.0000×10^5000"),
        (Numbers(), 2 + Fraction(1, 7**900), "F ≈ 2.0000"),
        (Numbers("exact"), Fraction(22, 3), "F = 22/3"),
        (Numbers("decimal", 6), Fraction(86), "F = 86.000000"),
        (Numbers("decimal", 2), Fraction(22, 3), "F ≈ 7.33"),
        (Numbers(decimal_data=True), Fraction(51, 10), "F = 5.1"),
    ],
)
def test_a_rounded_value_is_never_called_equal(numbers, value, stated):
    assert numbers.stated("F", value).text == stated


def test_a_calculation_on_rounded_numbers_is_approximate_on_both_sides():
    assert chain("c", decimal(Fraction(1, 3), 2), exact(Fraction(1, 3))).text == "c ≈ 0.33 ≈ 1/3"
