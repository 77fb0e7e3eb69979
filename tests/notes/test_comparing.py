import pytest

from exactlloyd import compare_notes

SOURCE = r"""<!-- exactlloyd p
points = [1, 2]
-->
With $k$ centres, and $k$ fixed, the loss is $50$ at centre $2$. Later the loss is $38$.

$$F_{k+1} \leq \frac{1}{2} \quad\text{for all } k.$$

    cost=7.333333

Then $J$ and $F$ agree, so $J$ is $4+1=5$.
"""
TRANSLATION = r"""<!-- exactlloyd p
points = [1, 2]
-->
固定 $k$ 個中心，損失為 $50$，中心在 $2$。

之後損失為 $38$。

\[ F_{k + 1}\le 1/2 \quad\text{對所有 } k \]

    cost=7.333333

於是 $F$ 與 $J$ 相同，$J$ 就是 $4 + 1 = 5$。
"""


def differences(saved, translation, source=SOURCE):
    report = compare_notes(saved(source, "a.md"), saved(translation, "b.md"))
    return [(finding.stated, finding.expected) for finding in report.findings]


def test_layout_words_and_the_order_of_a_sentence_do_not_count(saved):
    assert differences(saved, TRANSLATION) == []


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("$38$", "$39$", ("$39$", "$38$")),
        ("$38$", "三十八", (None, "$38$")),
        ("於是", "於是 $1<2$，", ("$1<2$", None)),
        ("，$J$", "，$F$", ("$F$", "$J$")),
        ("4 + 1", "3 + 2", ("$3 + 2 = 5$", "$4+1=5$")),
        ("7.333333", "7.333334", ("7.333334", "7.333333")),
        ("[1, 2]", "[1, 3]", (None, None)),
    ],
)
def test_a_change_of_mathematics_is_found(saved, old, new, found):
    assert differences(saved, TRANSLATION.replace(old, new)) == [found]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (r"a\le b", "a<b"),
        ("x_1", "x_2"),
        (r"\|x\|_2", r"\|x\|_1"),
        (r"\{1,2\}", "(1,2)"),
        ("x^{23}", "x^2 3"),
        (r"\frac{a}{bc}", r"\frac{ab}{c}"),
        (r"\min_j d", r"\max_j d"),
        ("1,2", "12"),
        (r"\frac{12}{2}=6", "18/3=6"),
        (r"\begin{pmatrix}1&2\\3&4\end{pmatrix}", r"\begin{pmatrix}1&2&3&4\end{pmatrix}"),
    ],
)
def test_formulas_that_differ_a_little_are_different(saved, ours, theirs):
    assert differences(saved, f"${theirs}$", f"${ours}$") == [(f"${theirs}$", f"${ours}$")]


def test_two_losses_that_change_places_are_found(saved):
    source = "The loss is $50$, and then the loss is $38$."
    assert len(differences(saved, "損失為 $38$，然後損失為 $50$。", source)) == 2


def test_other_values_in_another_order_get_a_remark(saved):
    report = compare_notes(
        saved("loss $53$ at centre $2$", "a.md"), saved("中心 $2$ 的損失是 $53$")
    )
    assert (report.status, [remark.kind for remark in report.remarks]) == ("holds", ["order"])


def test_a_formula_may_be_split_and_a_fraction_respelled(saved):
    assert differences(saved, "$a=2/4$，$b=½$", r"$a=\frac24, b=0.5$") == []


@pytest.mark.parametrize("row", ["| A | {} | 4 |", r"A & 4 & {} \\"])
def test_whole_numbers_in_a_table_are_compared(saved, row):
    assert differences(saved, row.format(13), row.format(12)) == [("13", "12")]


def test_a_value_in_another_paragraph_gets_a_remark(saved):
    report = compare_notes(saved("$50$\n\n$38$", "a.md"), saved("$38$\n\n$50$"))
    assert (report.status, [remark.kind for remark in report.remarks]) == ("holds", ["order"])
