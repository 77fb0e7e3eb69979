"""The sentences about a run, from which the trace, the summary and the worked solution are made."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from exactlloyd.core.problem import Problem
from exactlloyd.engine.records import Round, Run, Tie
from exactlloyd.render.document import Items, Math, Text, chain, indexed, joined, math, separated
from exactlloyd.render.numbers import Numbers
from exactlloyd.render.phrases import PHRASES
from exactlloyd.render.voice import Voice

_DESCENTS = ("descent", "strict-descent")
_MOST_LISTED = 12


@dataclass(frozen=True, slots=True)
class Teller:
    """Words for a problem's points and rules, in one language and one style of numbers."""

    problem: Problem
    say: Voice
    numbers: Numbers

    @classmethod
    def of(cls, problem: Problem, language: str = "en", numbers: Numbers | None = None) -> "Teller":
        scale = problem.points.scale
        typed_decimals = (scale > 1 and 10**15 % scale == 0) or bool(problem.rules.round_centres)
        numbers = replace(numbers or Numbers(), decimal_data=typed_decimals)
        return cls(problem, Voice(PHRASES, language), numbers)

    def name(self, i: int) -> Text:
        return indexed("x", i) if self.problem.names is None else self.problem.names[i]

    def point(self, i: int) -> Text:
        """A point's name and its place."""
        place = self.numbers.point(self.problem.points[i])
        if self.problem.names is None:
            return chain(indexed("x", i), place)
        return [self.name(i), " = " if place.exact else " ≈ ", place]

    def cluster(self, members: Iterable[int]) -> Text:
        """A set of points: by value on the line, where they have no names."""
        points = self.problem.points
        if self.problem.names is not None:
            return ["{", separated(", ", map(self.name, members)), "}"]
        places = [self.numbers.point(points[i]) for i in members] if points.d == 1 else []
        if not places or not all(place.exact for place in places):
            places = [indexed("x", i) for i in members]
        return math("{", joined(", ", places), "}")

    def clusters(self, step: Round) -> Text:
        return self.say("clusters", clusters=self.say.listed(map(self.cluster, step.groups)))

    def centre(self, step: Round, j: int) -> Math:
        assert step.centres is not None
        return self.numbers.stated(indexed("c", j), step.centres[j])

    def centres(self, step: Round) -> Text:
        stated = [self.centre(step, j) for j in range(self.problem.k)]
        return self.say("centres", centres=self.say.listed(stated))

    def term(self, key: str) -> Text:
        """The name of an update or a loss, called weighted if it is."""
        word = self.say(key)
        return word if self.problem.weights is None else self.say("weighted", what=word)

    def size(self) -> Text:
        points, say = self.problem.points, self.say
        space = say(f"space.{points.d if points.d < 3 else 'more'}", d=points.d)
        size = say("size", count=points.n, space=space, k=math(f"k = {self.problem.k}"))
        floats = say(f"floats.{self.problem.floats}") if self.problem.floats else ""
        rounded = self.numbers.values == "decimal"
        return say.sentences(
            size, floats, say("places", count=self.numbers.places) if rounded else ""
        )

    def data(self) -> list[Text]:
        problem, say = self.problem, self.say
        lines = [say("points", points=say.listed(map(self.point, range(problem.points.n))))]
        if problem.weights is not None:
            weights = [
                chain(indexed("w", i), self.numbers.point(w)) for i, w in enumerate(problem.weights)
            ]
            lines.append(say("weights", weights=say.listed(weights)))
        return lines

    def rules(self) -> list[Text]:
        rules, say = self.problem.rules, self.say
        update, until = self.term(rules.update), say(f"until.{rules.stop}")
        lines = [say("rule.steps", update=update, distance=say(rules.distance))]
        if rules.round_centres is not None:
            lines.append(say("rule.rounding", update=update, count=rules.round_centres))
        return [
            *lines,
            say("rule.names", tie=rules.tie_name, empty=rules.empty, stop=until),
            say("rule.losses", loss=self.term(rules.loss)),
            say("rule.W", loss=self.term(rules.objective), update=update),
        ]

    def heading(self, step: Round) -> Text:
        return self.say("round" if step.number else "start", number=step.number)

    def empties(self, run: Run, step: Round) -> list[Text]:
        """What the empty rule did at this round's update."""
        rules, say, lines = self.problem.rules, self.say, []
        for j in step.empties:
            if taken := [move for move in step.relabelled if move.new == j]:
                points = self.cluster([move.point for move in taken])
                how = "empty.split" if rules.empty == "split" else "empty.lent"
                verdict = say(how, old=taken[0].old + 1, points=points)
            else:
                rule = "unsplit" if rules.empty == "split" else rules.empty
                verdict = say(f"empty.{rule}", centre=self.centre(step, j), seed=str(rules.seed))
            members = run.rounds[step.number - 1].groups[j]
            lines.append(say("weightless" if members else "empty", j=j + 1, verdict=verdict))
        return lines

    def reassignment(self, run: Run, step: Round) -> list[Text]:
        """Who tied and what the rule did, and who moved."""
        if not step.number:
            return [self.tie(tie, None, step.labels[tie.point]) for tie in step.ties]
        held, say = step.held_labels or (), self.say
        ties = [self.tie(tie, held[tie.point], step.labels[tie.point]) for tie in step.ties]
        moves = [
            say("moves", point=self.point(i), old=old + 1, new=new + 1)
            for i, (old, new) in enumerate(zip(held, step.labels, strict=True))
            if old != new
        ]
        how = "undone" if run.rules.empty == "split" else "undone.relocate"
        undone = [say(how)] if moves and not step.moves else []
        return [*ties, *(moves or [say("still")]), *undone]

    def tie(self, tie: Tie, old: int | None, new: int) -> Text:
        rule, say = self.problem.rules.tie_name, self.say
        if rule in ("keep", "switch") and old not in tie.nearest:
            rule = "first" if old is None else "left"
        centres = say.all_of([indexed("c", j) for j in tie.nearest])
        verdict = say(f"tie.{rule}", new=new + 1)
        return say("tie", point=self.point(tie.point), centres=centres, verdict=verdict)

    def why_it_ended(self, run: Run) -> Text:
        rules, last, say = run.rules, run.rounds[-1], self.say
        if run.outcome == "fixed-point":
            return say("end.fixed-point", number=last.number)
        if run.cycle_start is not None:
            # A draw or a user's function may act otherwise when the same state comes again.
            loop = run.rounds[run.cycle_start + 1 :]
            drawn = rules.empty == "random" and any(step.empties for step in loop)
            repeats = "" if drawn or rules.tie_name == "function" else say("end.forever")
            cycle = say("end.cycle", number=last.number, first=run.cycle_start)
            return say.sentences(cycle, repeats)
        if last.number == rules.max_rounds:
            return say("stopped.limit", count=last.number)
        remark = say("stopped.moving" if len(last.moves) else f"stopped.{rules.empty}")
        return say.sentences(say(f"stopped.{rules.stop}", number=last.number), remark)

    def totals(self, run: Run) -> Text:
        rounds = self.say("rounds", count=run.round_count)
        iterations = self.say("iterations", count=run.iterations)
        return self.say("totals", rounds=rounds, iterations=iterations)

    def final_loss(self, run: Run) -> Text:
        return self.say("loss", loss=self.numbers.stated("F", run.loss))

    def result(self, run: Run) -> Items:
        last = run.rounds[-1]
        state = self.centres(last), self.clusters(last), self.final_loss(run)
        return Items([self.why_it_ended(run), self.totals(run), *state])

    def breaches(self, run: Run, step: Round) -> list[Text]:
        """The descents that failed in this round, with their numbers."""
        failed = [name for name in _DESCENTS if (step.number, name) in run.findings]
        return [self.say("breach", breach=self.breach(run, step, name)) for name in failed]

    def breach(self, run: Run, step: Round, name: str) -> Text:
        before, numbers = run.rounds[step.number - 1], self.numbers
        if name != "descent":
            key = "breach.stays" if before.W == step.W else "breach.rises"
            return self.say(key, old=numbers.cell(before.W), new=numbers.cell(step.W))
        given = step.number == 1 and self.problem.labels is not None
        losses = [("J" if given else "F", before.loss), ("J", step.held_loss), ("F", step.loss)]
        known = [(letter, loss) for letter, loss in losses if loss is not None]
        old, new = next((a, b) for a, b in pairwise(known) if b[1] > a[1])
        return self.say("breach.loss", old=numbers.stated(*old), new=numbers.stated(*new))

    def checks(self, run: Run) -> Items:
        """First whether the run followed its rules, then each invariant of the proof."""
        say = self.say
        lines = [say(f"check.{run.check}")]
        if run.check == "sums" and any(len(step.relabelled) for step in run.rounds):
            lines.append(say("check.split"))
        if run.check != "full":
            lines.append(say("check.more"))
        elif run.rules.tie_name == "function":
            lines.append(say("check.function"))
        lines += self._invariants(run)
        if run.findings:
            lines.append(say("fails.unpromised"))
        if self.problem.weights is not None:
            lines.append(say("check.weights"))
        return Items(lines)

    def _invariants(self, run: Run) -> Iterator[Text]:
        say, previous = self.say, None
        for name in run.checked:
            claim = say(name, pair=say(f"pair.{run.rules.tie_name}") if name == "progress" else "")
            failed = [finding.round for finding in run.findings if finding.invariant == name]
            if not failed:
                yield say("holds" if name in run.guaranteed else "holds.unpromised", claim=claim)
            elif failed == previous:
                yield say("fails.alike", claim=claim)
            else:
                yield say(
                    "fails", rounds=say.listed(_spans(failed)), count=len(failed), claim=claim
                )
            previous = failed


def _spans(numbers: Sequence[int]) -> list[str]:
    """Increasing numbers as 1-5, 9, 11-12, up to a limit."""
    stretches = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in stretch] for _, stretch in stretches]
    spans = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]
    return spans if len(spans) <= _MOST_LISTED else [*spans[:_MOST_LISTED], "…"]
