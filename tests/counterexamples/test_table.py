from itertools import product
from pathlib import Path

import exactlloyd as el
from exactlloyd.files.problems import read_problem


def expected_to_fail(tie, empty, name):
    return {
        "descent": False,
        "strict-descent": tie != "keep" or empty == "split",
        "termination": tie == "switch",
        "fixed-point": empty == "random" and tie != "switch",
    }[name]


def test_every_cell_is_the_expected_theorem_or_a_witness_that_replays():
    cells = el.rule_table()
    assert len({(cell.tie, cell.empty, cell.start, cell.name) for cell in cells}) == 4 * 5 * 2 * 4
    for cell in cells:
        fails = expected_to_fail(cell.tie, cell.empty, cell.name)
        assert cell.status == ("witness" if fails else "theorem")
        if fails:
            run = el.run(**cell.search.problem)
            assert (run.rules.tie, run.rules.empty) == (cell.tie, cell.empty)
            assert run.problem.start == cell.start
            assert cell.name in el.verify(run.certificate()).violations
    hard = [c for c in cells if (c.empty, c.start, c.name) == ("keep", "centres", "strict-descent")]
    runs = [cell.search.run for cell in hard if cell.tie in ("lowest", "highest")]
    assert [(run.points.n, run.problem.k, run.points.d) for run in runs] == [(5, 4, 2)] * 2


def test_switch_with_random_centres_stops_only_with_no_cluster_empty():
    starts = product([[0, 1, 3], [0, 0, 2, 5]], product([0, 2, 9], repeat=3))
    runs = [el.run(points, centres, tie="switch", empty="random") for points, centres in starts]
    stopped = [run for run in runs if run.outcome != "cycle"]
    assert any(step.empties for run in stopped for step in run.rounds)
    assert all(run.outcome == "fixed-point" and all(run.groups) for run in stopped)


def test_the_manuals_manhattan_example_cycles_in_the_plane_without_ties():
    run = el.run(**read_problem(Path(__file__).parents[2] / "docs/examples/manhattan-cycle.toml"))
    assert (run.points.n, run.points.d, run.round_count - run.cycle_start) == (13, 2, 14)
    assert not any(step.ties or step.empties for step in run.rounds)
    assert "termination" in el.verify(run.certificate()).violations


def test_the_start_may_be_spelled_centers():
    cells = el.rule_table(tie="keep", empty="keep", start="centers")
    assert {cell.start for cell in cells} == {"centres"}
