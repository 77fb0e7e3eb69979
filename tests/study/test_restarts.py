from hypothesis import given, settings

import exactlloyd as el
from tests.study.oracles import problems


@settings(max_examples=30)
@given(problems())
def test_each_attempt_is_the_run_of_its_seed_and_the_best_never_rises(problem):
    points, weights, centres = problem
    given = {"k": len(centres), "weights": weights, "init": "random"}
    result = el.restarts(points, count=4, seed=7, **given)
    losses = [el.run(points, seed=seed, **given).loss for seed in range(7, 11)]
    expected = [(7 + i, losses[i], min(losses[: i + 1])) for i in range(4)]
    assert [(a.seed, a.loss, a.best_loss) for a in result.attempts] == expected
    assert result.best.loss == min(losses)


def test_a_second_start_repairs_example_2():
    result = el.restarts([0, 1, 8, 9, 20, 21], starts=[[0, 1, "29/2"], ["1/2", "17/2", "41/2"]])
    assert [attempt.best_loss for attempt in result.attempts] == [145, 1.5]


def test_a_spent_budget_still_gives_one_run():
    result = el.restarts(range(9), 2, budget=0)
    assert (len(result.attempts), result.complete) == (1, False)
