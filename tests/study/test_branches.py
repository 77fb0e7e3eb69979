from fractions import Fraction
from itertools import pairwise, product

from hypothesis import example, given, settings
from hypothesis import strategies as st

import exactlloyd as el
from tests.study.oracles import means, nearest, problems


def moves_by_definition(points, weights, centres):
    """Every move between states that some choice of nearest centres reaches."""

    def assigned(centres):
        return {(centres, z) for z in product(*[nearest(x, centres) for x in points])}

    pending, moves = assigned(tuple(centres)), {}
    while pending:
        state = pending.pop()
        moves[state] = assigned(means(points, weights, state[1], state[0]))
        pending |= {after for after in moves[state] - moves.keys() if after[1] != state[1]}
    return {(a, b) for a in moves for b in moves[a]}


def moves_of(branches):
    trails = ([(step.centres, tuple(step.labels)) for step in b.run.rounds] for b in branches)
    return {move for trail in trails for move in pairwise(trail)}


@settings(max_examples=60)
@example(([(1,), (2,), (0,)], [Fraction(1)] * 3, [(0,), (2,), (0,)]))
@given(problems(most=3, centres=2) | problems(most=2, centres=3))
def test_the_branches_make_every_legal_move_and_no_other(problem):
    points, weights, centres = problem
    legal = moves_by_definition(points, weights, centres)
    every = el.tie_branches(points, centres, weights=weights, merge_duplicates=False)
    assert every.complete
    assert moves_of(every) == legal

    def pooled(moves):
        return {
            tuple((c, *sorted(zip(points, weights, z, strict=True))) for c, z in m) for m in moves
        }

    merged = el.tie_branches(points, centres, weights=weights)
    assert pooled(moves_of(merged)) == pooled(legal)
    for name in ("keep", "lowest", "highest", "switch"):
        (branch,) = [branch for branch in every if name in branch.rules]
        assert branch.run.labels == el.run(points, centres, weights=weights, tie=name).labels


@settings(max_examples=60)
@given(st.lists(st.integers(0, 8), min_size=4, max_size=8, unique=True), st.integers(2, 3))
def test_where_each_change_lowers_w_every_whole_path_is_a_branch(values, k):
    points, ones = [(Fraction(v),) for v in values], [1] * len(values)

    def paths(centres, trail):
        for z in product(*[nearest(x, centres) for x in points]):
            if trail and z == trail[-1]:
                yield (*trail, z)
            else:
                yield from paths(means(points, ones, z, centres), (*trail, z))

    found = [
        tuple(tuple(step.labels) for step in b.run.rounds)
        for b in el.tie_branches(points, points[:k])
    ]
    assert sorted(found) == sorted(paths(points[:k], ()))


def test_a_tie_decides_the_final_loss_of_a_course_exercise():
    found = el.tie_branches([6, 12, 18, 24, 30, 42, 48], [10, 20])
    assert {b.rules: b.run.loss for b in found} == {
        ("keep", "highest"): 432,
        ("lowest", "switch"): 348,
    }
    assert found[1].choices == ((2, 3, (0, 1), 0),)


def test_exercise_4_swaps_for_ever_at_loss_zero_unless_labels_are_kept():
    found = {name: b.run for b in el.tie_branches([0, 0], labels=[0, 1]) for name in b.rules}
    assert [tuple(step.labels) for step in found["switch"].rounds] == [
        (0, 1),
        (1, 0),
        (0, 1),
        (1, 0),
    ]
    assert (found["switch"].outcome, found["switch"].loss) == ("cycle", 0)
    assert (found["keep"].outcome, found["keep"].round_count) == ("fixed-point", 1)


def test_equal_points_do_not_multiply_the_branches():
    found = el.tie_branches([0, *[1] * 30, 2], [0, 2])
    assert found.complete
    assert {sum(branch.run.rounds[0].labels[1:-1]) for branch in found} == set(range(31))
    assert len(found) < 100


def test_a_trade_between_equal_points_shows_as_a_cycle():
    found = el.tie_branches([0, 1, 1, 2], ["1/2", "3/2"])
    assert "cycle" in {branch.run.outcome for branch in found}


def test_a_search_that_is_cut_short_says_so_and_still_has_the_named_rules():
    for cut in ({"budget": 0}, {"limit": 5}):
        found = el.tie_branches([(0, y) for y in range(40)], [(-1, 0), (1, 0)], **cut)
        assert not found.complete
        assert sum(len(branch.rules) for branch in found) == 4
