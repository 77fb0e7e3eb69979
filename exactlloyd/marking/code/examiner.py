"""Putting one submission through the tests."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from exactlloyd.marking.code.cases import SMALLEST, TESTS
from exactlloyd.marking.code.diagnoses import diagnose
from exactlloyd.marking.code.keys import example, fits, keys, misfit
from exactlloyd.marking.code.sandbox import ENDINGS, Reply, Sandbox, sandbox
from exactlloyd.marking.code.shrinking import shrink
from exactlloyd.marking.code.tasks import Case, Task

SHRINKING_EFFORT = 900
"""For one submission, in quick calls. Counting them, not seconds, keeps results repeatable."""
_LARGE = 200


@dataclass(frozen=True)
class Failure:
    """What went wrong and, if the function could be called, on which input."""

    problem: str
    arguments: dict[str, Any] | None = None
    expected: Any = None
    returned: Any = None
    diagnosis: str | None = None
    earlier: dict[str, Any] | None = None
    """The arguments of a call that has to come first."""


Results = dict[str, Failure | None]
"""For each test by name, its failure if it has one."""


def all_failed(problem: str) -> Results:
    return dict.fromkeys(TESTS, Failure(problem))


def examine(file: Path, companions: Sequence[Path], task: Task) -> Results:
    with sandbox(file, companions, task.function) as box:
        loaded = box.load()
        if not box.ready:
            return all_failed(loaded.message)
        examiner = _Examiner(box, task)
        tests = {name: examiner.test(cases(task)) for name, cases in TESTS.items()}
    if loaded.trouble:  # The function was defined by then, so this costs only the first test.
        first = next(iter(tests))
        tests[first] = tests[first] or Failure(loaded.message)
    return tests


class _Examiner:
    def __init__(self, box: Sandbox, task: Task) -> None:
        self.box, self.task, self.limit = box, task, task.time_limit / 1000
        self.effort = 0
        self.replies: dict[str, Reply] = {}
        """To calls made straight after loading, and to any that ran out of time."""
        self.shrunk: dict[str | None, Case] = {}
        """The first shrunk input for each symptom."""
        self.previous: Case | None = None

    def test(self, cases: Iterable[Case]) -> Failure | None:
        """The calls share one loading of the file, so that kept state shows."""
        for case in cases:
            if not keys(self.task, case):
                continue
            previous, name = self.previous, self.name([case], self.limit)
            reply = self.replies.get(name)
            if reply is None or reply.trouble != "time":
                reply = self.call(case, self.limit)
            if reply.trouble == "time":
                self.replies[name] = reply
            if self.fault(case, reply):
                return self.explain(case, reply, previous)
        return None

    def name(self, cases: Sequence[Case], limit: float) -> str:
        return repr([limit, *map(self.task.arguments, cases)])

    def call(self, case: Case, limit: float) -> Reply:
        self.previous = case
        return self.box.call(list(self.task.arguments(case).values()), limit)

    def afresh(self, *cases: Case, limit: float | None = None) -> Reply:
        """The last reply of a newly loaded file to these calls."""
        name = self.name(cases, limit := limit or self.limit)
        if name not in self.replies:
            starts, loaded = self.box.starts, self.box.load()
            reply = self.replies[name] = [self.call(case, limit) for case in cases][-1]
            tenths = int(10 * (loaded.seconds + reply.seconds))
            self.effort += 1 + cases[-1].size // 50 + 50 * (self.box.starts - starts) + 150 * tenths
        return self.replies[name]

    def fault(self, case: Case, reply: Reply) -> tuple[str, str] | None:
        """The symptom's name, and its description."""
        if reply.trouble:
            return reply.trouble, reply.message
        if reply.changed:
            return "changed", "changed its arguments"
        answers = keys(self.task, case)
        return None if fits(answers, reply.value) else misfit(answers[0], reply.value)

    def explain(self, case: Case, reply: Reply, previous: Case | None) -> Failure:
        if self.fault(case, self.afresh(case)):
            smallest = self.smallest(case, calls=1)
            diagnosis = diagnose(self.task, [smallest, case], self.afresh)
            return self.failure(smallest, self.afresh(smallest), diagnosis)
        state = "state kept between calls: the answer is right when this call is the first"
        if self.fault(case, self.afresh(case, case)):
            previous = case = self.smallest(case, calls=2)
        if previous and self.fault(case, again := self.afresh(previous, case)):
            return self.failure(case, again, state, previous)
        return self.failure(case, reply, "the same input does not always get the same answer")

    def smallest(self, case: Case, calls: int) -> Case:
        def symptom(other: Case, limit: float | None = None) -> str | None:
            if not keys(self.task, other):
                return None
            fault = self.fault(other, self.afresh(*[other] * calls, limit=limit))
            return fault[0] if fault else None

        def may_go_on() -> bool:
            return self.effort < SHRINKING_EFFORT

        wanted = symptom(case)
        if symptom(SMALLEST) == wanted:
            return SMALLEST
        if wanted == "time" and case.size > _LARGE:
            return case  # Where a slow function crosses the limit differs from run to run.
        earlier = self.shrunk.get(wanted)
        costly = wanted in ENDINGS or case.size > _LARGE or not may_go_on()
        if earlier and costly and symptom(earlier) == wanted:
            return earlier
        # An endless loop shows in a fraction of the limit; the full limit then confirms it.
        hurry = self.limit / 15 if wanted == "time" else None
        found = shrink(case, lambda other: symptom(other, hurry) == wanted, may_go_on)
        found = found if symptom(found) == wanted else case
        self.shrunk.setdefault(wanted, found)
        return found

    def failure(
        self, case: Case, reply: Reply, diagnosis: str | None, earlier: Case | None = None
    ) -> Failure:
        fault = self.fault(case, reply)
        assert fault is not None
        expected = example(keys(self.task, case)[0])
        before = self.task.arguments(earlier) if earlier else None
        arguments = self.task.arguments(case)
        return Failure(fault[1], arguments, expected, reply.value, diagnosis, before)
