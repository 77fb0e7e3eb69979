"""The independent checker: python checker.py CERTIFICATE.json

It uses only the standard library, shares no code with the engine, and restates each definition.
It keeps two questions apart. A run that breaks its declared rules raises `Violation`. An
invariant of the termination proof that fails is recorded in `findings`.

Points are integers, the coordinates times `scale`. A centre is (numerators, denominator) on that
grid, in lowest terms. docs/certificates.md specifies the format and the rules.
"""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import total_ordering
from math import gcd, isqrt, lcm
from operator import mul
from typing import Any

Row = tuple[int, ...]
Centre = tuple[Row, int]
Labels = Sequence[int]

FORMAT, VERSION = "exactlloyd-certificate", 1
METRICS = ("sqeuclidean", "euclidean", "manhattan")
KNOWN = {
    "tie": ("keep", "lowest", "highest", "switch"),
    "empty": ("keep", "zero", "farthest", "split", "random", "relocate"),
    "distance": METRICS,
    "update": ("mean", "median", "medoid"),
    "loss": METRICS,
    "stop": ("labels", "centres", "loss", "shift"),
}
NUMERIC_RULES = {"max_rounds": 2**63, "round_centres": 100, "seed": 2**256}
MAX_DIGITS = 200_000


class Violation(Exception):
    """The run did not follow its declared rules."""


class Unreadable(ValueError):
    """The data is not shaped like a certificate."""


def require(condition: object, complaint: str) -> None:
    if not condition:  # Not `assert`, which python -O drops.
        raise Violation(complaint)


@total_ordering
class Roots:
    """Σ q·√a over pairs (a, q), compared exactly."""

    def __init__(self, terms: Sequence[tuple[int, Fraction]]) -> None:
        self.terms = [(a, q) for a, q in terms if a and q]

    def sign_against(self, other: Any) -> int:
        theirs = other.terms if isinstance(other, Roots) else [(1, other)]
        terms, bits = self.terms + [(a, -q) for a, q in theirs if q], 64
        while terms:
            # Each term is cut towards zero, so the total errs by less than their number.
            cut = [isqrt(a * q.numerator**2 << 2 * bits) // q.denominator for a, q in terms]
            total = sum(c if q > 0 else -c for c, (_, q) in zip(cut, terms, strict=True))
            if abs(total) >= len(terms):
                return 1 if total > 0 else -1
            terms, bits = self.merged(terms), 2 * bits
        return 0

    @staticmethod
    def merged(terms: list[tuple[int, Fraction]]) -> list[tuple[int, Fraction]]:
        """Join √a and √b when ab is a square. What is left is linearly independent."""
        buckets: dict[tuple[int, ...], dict[int, Fraction]] = {}
        primes = (3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59)
        for a, q in terms:
            for p in primes:
                while a % (p * p) == 0:
                    a, q = a // (p * p), q * p
            # Such a and b are now squares modulo the same primes, which narrows the search.
            bucket = buckets.setdefault(tuple(pow(a, p // 2, p) for p in primes), {})
            b = next((b for b in bucket if isqrt(a * b) ** 2 == a * b), a)
            bucket[b] = bucket.get(b, 0) + q * isqrt(a * b) / b
        return [(a, q) for bucket in buckets.values() for a, q in bucket.items() if q]

    def __eq__(self, other: object) -> bool:
        return other is not None and self.sign_against(other) == 0

    def __lt__(self, other: object) -> bool:
        return self.sign_against(other) < 0


def reduced(numerators: Sequence[int], denominator: int) -> Centre:
    common = gcd(denominator, *numerators)
    return tuple([v // common for v in numerators]), denominator // common


def separations(rows: Sequence[Row], centre: Centre, metric: str) -> list[int]:
    """Manhattan distances times the denominator, or else squared ones times its square."""
    place, q = centre
    totals = [0] * len(rows)
    for a, c in enumerate(place):
        pairs = zip(totals, rows)  # noqa: B905 (equal lengths; this is the inner loop)
        if metric == "manhattan":
            totals = [t + abs(q * x[a] - c) for t, x in pairs]
        else:
            totals = [t + (gap := q * x[a] - c) * gap for t, x in pairs]
    return totals


class Ledger:
    """The proof's invariants, from each round's losses and cluster weights."""

    def __init__(self, tie: str) -> None:
        self.tie = tie
        self.number = -1
        self.findings: list[tuple[int, str]] = []
        self.last: tuple[Any, Any, Sequence[int]] = (None, None, ())

    def record(self, held: Any, loss: Any, W: Any, sizes: Sequence[int], moved: bool) -> None:
        """`moved` says whether a point of positive weight changed its label."""
        self.number += 1
        (old_loss, old_W, old_sizes), self.last = self.last, (loss, W, sizes)
        if self.number and (loss > held or (old_loss is not None and held > old_loss)):
            self.findings.append((self.number, "descent"))
        if self.number and moved and not old_W > W:
            self.findings.append((self.number, "strict-descent"))
            falls = old_W == W and self.second_key(sizes) < self.second_key(old_sizes)
            if self.tie in ("keep", "lowest", "highest") and not falls:
                self.findings.append((self.number, "progress"))

    def second_key(self, sizes: Sequence[int]) -> int:
        """What must fall when labels change at equal W."""
        if self.tie == "keep":
            return sizes.count(0)
        label_sum = sum(j * size for j, size in enumerate(sizes))
        return label_sum if self.tie == "lowest" else -label_sum


class SumsCheck(Ledger):
    """Means and squared losses, from each cluster's weight and Σx. Labels are taken on trust."""

    def __init__(self, tie: str, squares: int, unit: int) -> None:
        super().__init__(tie)
        self.squares, self.unit = squares, unit
        self.clusters: list[tuple[int, Row, int]] = []  # Weight, Σx and ‖Σx‖².

    def check(
        self, centres: Any, sizes: Sequence[int], sums: Sequence[Row], losses: Any, moved: bool
    ) -> None:
        """The next round. `centres` is None at the start, or if an empty rule moved points."""
        old, self.clusters, nearest = self.clusters, [], []
        for j, (m, s) in enumerate(zip(sizes, sums, strict=True)):
            same = bool(old) and old[j][1] is s and old[j][0] == m
            self.clusters.append(old[j] if same else (m, s, sum(map(mul, s, s))))
            if centres is not None:
                (p, q), (old_m, old_s, old_norm) = centres[j], old[j]
                if old_m and (p is not old_s or q != old_m):
                    require((p, q) == reduced(old_s, old_m), f"centre {j + 1} is not the mean")
                    old_norm //= (old_m // q) ** 2
                norm = old_norm if old_m else sum(map(mul, p, p))
                cross = norm * (m // q) if same and m else sum(map(mul, p, s))
                nearest.append((2 * q * cross - m * norm, q * q))
        held, loss, W = losses
        require(self.is_loss(W, [(norm, m) for m, _, norm in self.clusters if m]), "W is wrong")
        if centres is not None:
            require(held == self.last[1], "the held loss J is wrong")
            require(self.is_loss(loss, nearest), "the nearest loss F is wrong")
        self.record(held, loss, W, sizes, moved)

    def is_loss(self, claimed: Fraction, gains: list[tuple[int, int]]) -> bool:
        """Σ‖x − c‖² = Σ‖x‖² − (2c·Σx − m‖c‖²), with each cluster's bracket given as a ratio."""
        top, bottom = self.squares, 1
        for gain, q in gains:
            top, bottom = top * q - gain * bottom, bottom * q
        return claimed.numerator * bottom * self.unit == top * claimed.denominator


class FullCheck(Ledger):
    """Recomputes every centre, label and loss from the points, one round at a time."""

    def __init__(
        self, rows: Sequence[Row], weights: Sequence[int], scales: Row, k: int, rules: Any
    ) -> None:
        super().__init__(rules["tie"])
        self.rows, self.weights, self.k, self.rules = rows, weights, k, rules
        self.scale, self.weight_scale = scales
        self.counted = [i for i, w in enumerate(weights) if w]
        own = {"mean": "sqeuclidean", "median": "manhattan", "medoid": rules["distance"]}
        self.objective = own[rules["update"]]
        self.labels: Labels = ()
        self.centres: Any = None
        self.best: tuple[Centre | None, ...] = ()
        self.seen: set[tuple[Any, Any]] = set()
        self.outcome: str | None = None

    def groups(self, labels: Labels) -> list[list[int]]:
        groups: list[list[int]] = [[] for _ in range(self.k)]
        for i in self.counted:
            groups[labels[i]].append(i)
        return groups

    def best_centre(self, group: list[int]) -> Centre:
        rows, weights = [self.rows[i] for i in group], [self.weights[i] for i in group]
        size, columns = sum(weights), zip(*rows, strict=True)
        if self.rules["update"] == "mean":
            return reduced([sum(map(mul, weights, column)) for column in columns], size)
        if self.rules["update"] == "medoid":
            return min(
                ((x, 1) for x in rows), key=lambda c: self.loss([group], [c], self.objective)
            )

        def middle(pairs: Sequence[tuple[int, int]]) -> int:
            passed = 0
            return next(x for x, w in pairs if 2 * (passed := passed + w) >= size)

        orders = (sorted(zip(column, weights, strict=True)) for column in columns)
        return reduced([middle(order) + middle(order[::-1]) for order in orders], 2)

    def loss(self, groups: list[list[int]], centres: Any, metric: str) -> Any:
        top, bottom = 0, 1
        roots: list[tuple[int, Fraction]] = []
        for group, centre in zip(groups, centres, strict=True):
            if group:
                gaps = separations([self.rows[i] for i in group], centre, metric)
                weights, q = [self.weights[i] for i in group], centre[1] * self.scale
                if metric == "euclidean":
                    shares = [Fraction(w, q * self.weight_scale) for w in weights]
                    roots += zip(gaps, shares, strict=True)
                q *= q if metric == "sqeuclidean" else 1
                top, bottom = top * q + sum(map(mul, weights, gaps)) * bottom, bottom * q
        return Roots(roots) if metric == "euclidean" else Fraction(top, bottom * self.weight_scale)

    def distances(self, centres: Sequence[Centre]) -> Iterator[tuple[int, ...]]:
        """Each point's separations from the centres, over one denominator."""
        q = lcm(*[q for _, q in centres])
        scaled = [(tuple([v * (q // own) for v in p]), q) for p, own in centres]
        for start in range(0, len(self.rows), 1024):
            rows = self.rows[start : start + 1024]
            yield from zip(*[separations(rows, c, self.rules["distance"]) for c in scaled])  # noqa: B905

    def rounded(self, centre: Centre | None) -> Centre | None:
        if centre is None or self.rules.get("round_centres") is None:
            return centre
        (p, q), ten = centre, 10 ** self.rules["round_centres"]
        q *= self.scale
        return reduced([(2 * v * ten + q) // (2 * q) * self.scale for v in p], ten)

    def update(self) -> tuple[tuple[Any, ...], Labels]:
        """The next centres, and the labels once the empty rule has acted."""
        centres, labels = [self.rounded(c) for c in self.best], self.labels
        if self.rules["empty"] == "relocate" and self.centres and None in centres:
            gaps = [line[labels[i]] for i, line in enumerate(self.distances(self.centres))]
            far = sorted(self.counted, key=lambda i: -gaps[i])
            empties = [j for j, c in enumerate(centres) if c is None and gaps[far[0]]]
            lent = dict(zip(far, empties, strict=False))
            groups = self.groups(labels := [lent.get(i, z) for i, z in enumerate(labels)])
            heaviest = max(groups, key=lambda group: sum(self.weights[i] for i in group))
            centres = [self.rounded(self.best_centre(group or heaviest)) for group in groups]
        for j, rule in [(j, self.rules["empty"]) for j, c in enumerate(centres) if c is None]:
            if rule == "zero":
                centres[j] = (0,) * len(self.rows[0]), 1
            elif rule == "random":
                centres[j] = self.rows[self.counted[self.draw(j)]], 1
            elif rule == "farthest":
                gaps = list(map(min, self.distances([c for c in centres if c])))
                centres[j] = self.rows[max(self.counted, key=gaps.__getitem__)], 1
            elif rule == "split" and len(big := max(self.groups(labels), key=len)) > 1:
                order, half = sorted(big, key=self.rows.__getitem__), (len(big) + 1) // 2
                stay, leave, labels = sorted(order[:half]), sorted(order[half:]), list(labels)
                centres[labels[big[0]]] = self.rounded(self.best_centre(stay))
                centres[j] = self.rounded(self.best_centre(leave))
                for i in leave:
                    labels[i] = j
            else:
                require(self.centres, f"cluster {j + 1} is empty, and has no centre to keep")
                centres[j] = self.centres[j]
        return tuple(centres), labels

    def draw(self, j: int) -> int:
        """⌊u·count⌋, where the binary digits of u are a SHAKE-256 stream."""
        from hashlib import shake_256

        stream = shake_256(f"{self.rules['seed']} empty {self.number + 1} {j}".encode())
        count, size = len(self.counted), 16
        while True:
            low = int.from_bytes(stream.digest(size)) * count
            if low >> 8 * size == low + count - 1 >> 8 * size:
                return low >> 8 * size
            size *= 2

    def misplaced(self, centres: Sequence[Centre], old: Labels | None, new: Labels) -> str | None:
        """How the new labels break the assignment rule, if they do."""
        old = self.labels if self.rules["empty"] == "relocate" else old  # Its points are only lent.
        for i, line in enumerate(self.distances(centres)):
            least = min(line)
            if line[new[i]] != least:
                return f"point {i + 1} is not at a nearest centre"
            if line.count(least) > 1 and self.tie in KNOWN["tie"]:
                tied = [j for j, gap in enumerate(line) if gap == least]
                choice = tied[-1] if self.tie == "highest" else tied[0]
                if old and old[i] in tied and self.tie in ("keep", "switch"):
                    choice = tied[(tied.index(old[i]) + (self.tie == "switch")) % len(tied)]
                if new[i] != choice:
                    return f"point {i + 1} does not follow the tie rule"
        return None

    def check(self, centres: Any, labels: Labels, losses: Any, assigned: bool = True) -> None:
        """The next round. `assigned` is False for a start whose labels were given."""
        require(self.outcome is None, "the run goes on after it should have ended")
        in_range = len(labels) == len(self.rows) and min(labels) >= 0 and max(labels) < self.k
        require(in_range, "the labels are not one a point, each below k")
        metric, held, old = self.rules["loss"], None, None
        if self.labels:
            expected, old = self.update()
            require(centres == expected, f"the centres are not the {self.rules['update']}s")
            # The same labels about the same centres were added up in the last round, as W.
            known = metric == self.objective and centres == self.best
            held = self.last[1] if known else self.loss(self.groups(old), centres, metric)
        if assigned and (complaint := self.misplaced(centres, old, labels)):
            raise Violation(complaint)
        groups, same = self.groups(labels), labels == self.labels
        if not same:
            self.best = tuple([self.best_centre(group) if group else None for group in groups])
        W = self.last[1] if same else self.loss(groups, self.best, self.objective)
        loss = held if labels == old else centres and self.loss(groups, centres, metric)
        if (held, loss, W) != losses:
            names = zip(("J", "F", "W"), (held, loss, W), losses, strict=True)
            raise Violation(next(f"{name} is wrong" for name, a, b in names if a != b))
        moved = bool(old) and not same and any(labels[i] != self.labels[i] for i in self.counted)
        stops = old is not None and self.stops(centres, same, held, loss)
        self.record(held, loss, W, [sum([self.weights[i] for i in g]) for g in groups], moved)
        self.labels, self.centres = labels, centres
        self.conclude(stops, same, old)

    def stops(self, centres: Sequence[Centre], same: bool, held: Any, loss: Any) -> bool:
        rule, (before, W, _) = self.rules["stop"], self.last
        if rule == "centres":
            return bool(centres == self.centres)
        if rule == "loss":
            if before is None:  # A start from labels has no F to fall from.
                before = W if self.rules["loss"] == self.objective else held
            return not loss < before
        return same or (rule == "shift" and self.centres is not None and self.barely_moved(centres))

    def barely_moved(self, centres: Sequence[Centre]) -> bool:
        """Whether the squared shifts add up to at most 10⁻⁴ of the columns' mean variance."""
        n, columns = len(self.rows), list(zip(*self.rows, strict=True))
        old, new = ([Fraction(v, q) for p, q in cs for v in p] for cs in (self.centres, centres))
        shift = sum((a - b) ** 2 for a, b in zip(old, new, strict=True)) * 10**4 * len(columns)
        return bool(shift * n * n <= sum(n * sum(map(mul, c, c)) - sum(c) ** 2 for c in columns))

    def conclude(self, stops: bool, same: bool, old: Labels | None) -> None:
        state = bytes(self.labels) if self.k <= 256 else self.labels, self.centres
        if stops:
            centres, held = self.update()
            fixed = centres == self.centres and (
                (same and held == old) or not self.misplaced(centres, held, self.labels)
            )
            if self.rules["empty"] == "random" and None in self.best:  # Every draw must agree.
                fixed = fixed and len({self.rows[i] for i in self.counted}) == 1
            if not fixed:
                self.findings.append((self.number, "fixed-point"))
            self.outcome = "fixed-point" if same and fixed else "stopped"
        elif state in self.seen:
            self.findings.append((self.number, "termination"))
            self.outcome = "cycle"
        elif self.number == self.rules.get("max_rounds"):
            self.outcome = "stopped"
        self.seen.add(state)


def typed(value: Any, kind: type, place: str) -> Any:
    if type(value) is not kind:
        raise Unreadable(f"{place} is missing, or is not a JSON {kind.__name__}")
    return value


def read_rational(text: Any) -> Fraction:
    match = re.fullmatch(r"(-?[0-9]+)(?:/([1-9][0-9]*))?", typed(text, str, "a number"))
    if not match or len(text) > MAX_DIGITS:
        raise Unreadable(
            f"{text[:40]!r} is not a rational like 31/6, of at most {MAX_DIGITS} digits"
        )
    return Fraction(int(Decimal(match[1])), int(Decimal(match[2] or 1)))


def read_loss(text: Any) -> Any:
    if text is None or "sqrt" not in typed(text, str, "a loss"):
        return None if text is None else read_rational(text)
    terms = []
    for term in text.split(" + "):
        match = re.fullmatch(r"(?:([0-9]+)\*)?sqrt\(([0-9]+)\)(/[0-9]+)?", term)
        radicand, factor = (
            (match[2], (match[1] or "1") + (match[3] or "")) if match else ("1", term)
        )
        terms.append((read_rational(radicand).numerator, read_rational(factor)))
    return Roots(terms)


def read_grid(table: Any, place: str) -> tuple[list[Row], int]:
    """Rows of rationals, as integers over their common denominator."""
    rows = [
        [read_rational(v) for v in typed(row, list, place)] for row in typed(table, list, place)
    ]
    require(rows and rows[0] and len(set(map(len, rows))) == 1, f"{place} is not a table")
    scale = 1
    for denominator in {v.denominator for row in rows for v in row}:
        if (scale := lcm(scale, denominator)).bit_length() * len(rows) * len(rows[0]) > 2**32:
            raise Unreadable(f"the common denominator of the {place} is too long")
    return [tuple(v.numerator * (scale // v.denominator) for v in row) for row in rows], scale


def replay(certificate: dict[str, Any], check: FullCheck) -> None:
    start, labels = certificate.get("start"), []
    require(start in ("centres", "labels", "state"), "the start is not centres, labels or state")
    for number, step in enumerate(typed(certificate.get("rounds"), list, "rounds")):
        keys = {"centres", "held_loss", "loss", "W", "moves" if number else "labels"}
        if typed(step, dict, "a round").keys() != keys:
            raise Unreadable(f"round {number} must have just the keys {', '.join(sorted(keys))}")
        if number == 0:
            labels = [typed(z, int, "a label") for z in typed(step["labels"], list, "labels")]
        last = -1
        for move in typed(step.get("moves", []), list, "moves"):
            require(len(typed(move, list, "a move")) == 2, "a move is not [point, label]")
            i, label = (typed(v, int, "a move's entry") for v in move)
            require(last < i < len(labels) and labels[i] != label, "a move is idle or out of order")
            labels[last := i] = label
        centres = None
        if number or start != "labels" or step["centres"] is not None:
            rows, q = read_grid(step["centres"], "centres")
            require(number or start != "labels", "a start from labels has centres")
            require(
                (len(rows), len(rows[0])) == (check.k, len(check.rows[0])), "centres are missing"
            )
            centres = tuple(reduced([v * check.scale for v in row], q) for row in rows)
        losses = tuple(read_loss(step[key]) for key in ("held_loss", "loss", "W"))
        check.check(centres, tuple(labels), losses, assigned=number > 0 or start == "centres")
    require(check.outcome and check.outcome == certificate.get("outcome"), "the outcome is wrong")
    final = [typed(z, int, "a label") for z in typed(certificate.get("labels"), list, "labels")]
    require(final == labels, "the final labels are wrong")
    found = sorted({name for _, name in check.findings})
    require(certificate.get("violations") == found, f"the violations should be {found}")


def verify(certificate: Any) -> tuple[str, str, list[tuple[int, str]]]:
    """The status ("holds", "fails" or "undecided"), its reason, and the failed invariants."""
    if typed(certificate, dict, "the certificate").get("format") != FORMAT:
        raise Unreadable(f'its "format" is not "{FORMAT}"')
    if typed(certificate.get("version"), int, "version") != VERSION:
        return "undecided", f"this checker reads only version {VERSION}", []
    rules = typed(certificate.get("rules"), dict, "rules")
    keys = "format version points weights k rules start rounds outcome labels violations"
    unknown = sorted(certificate.keys() - keys.split() | rules.keys() - {*KNOWN, *NUMERIC_RULES})
    unknown += [f"{r} = {rules[r]}" for r in KNOWN if typed(rules.get(r), str, r) not in KNOWN[r]]
    if unknown:
        return "undecided", f"this checker does not know {unknown[0][:60]!r}", []
    check = None
    try:
        for rule in NUMERIC_RULES.keys() & rules:
            require(
                0 <= typed(rules[rule], int, rule) <= NUMERIC_RULES[rule], f"{rule} is out of range"
            )
        require(
            ("seed" in rules) == (rules["empty"] == "random"), "only the random rule has a seed"
        )
        rows, scale = read_grid(certificate.get("points"), "points")
        stated = typed(certificate.get("weights", ["1"] * len(rows)), list, "weights")
        (weights,), weight_scale = read_grid([stated], "weights")
        require(len(weights) == len(rows) and min(weights) >= 0 < max(weights), "bad weights")
        k = typed(certificate.get("k"), int, "k")
        require(0 < k <= max(len(rows), 10_000), "k is out of range")
        check = FullCheck(rows, weights, (scale, weight_scale), k, rules)
        replay(certificate, check)
    except Violation as violation:
        where = f"round {check.number + 1}: " if check and check.outcome is None else ""
        return "fails", f"{where}{violation}", []
    return (
        "holds",
        f"every round follows the declared rules; the outcome is {check.outcome}",
        check.findings,
    )


def load(data: bytes) -> Any:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(dict(pairs)) < len(pairs):  # A person and the checker might read different ones.
            raise ValueError("a key is repeated")
        return dict(pairs)

    try:
        return json.loads(data, object_pairs_hook=unique)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"it is not JSON ({error})") from None


def main(arguments: list[str]) -> int:
    try:
        if len(arguments) != 1:
            raise Unreadable("usage: python checker.py CERTIFICATE.json")
        with open(arguments[0], "rb") as file:
            status, reason, findings = verify(load(file.read()))
    except (OSError, Unreadable) as error:
        print(f"cannot read the certificate: {error}", file=sys.stderr)
        return 2
    print(f"{status}: {reason}")
    for number, name in findings:
        print(f"as the certificate states, the invariant {name} fails in round {number}")
    return {"holds": 0, "fails": 1, "undecided": 3}[status]


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
