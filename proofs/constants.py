"""The fast path's constants and formulas as exact z3 terms, taken from the code itself."""

import ast
import inspect
import operator
from fractions import Fraction
from functools import cache
from types import ModuleType, SimpleNamespace
from typing import Any

import z3

from exactlloyd.fast import margins
from proofs.claims import Unconfirmed

_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Pow: operator.pow,
}


def exact(value: Any) -> Any:
    """z3 would read a float as its shortest decimal."""
    return value if z3.is_expr(value) else z3.RealVal(str(Fraction(value)))


u, v = exact(2.0**-24), exact(2.0**-53)
"""The unit roundoffs of float32 and float64. They are facts of the formats, not of the code."""


def gamma(count: Any, unit: Any = v) -> Any:
    """The greatest relative effect of `count` roundings."""
    return count * unit / (1 - count * unit)


@cache
def _margin_lines() -> dict[str, tuple[float, float]]:
    """Each margin's intercept and slope in d, after confirming that it is exactly that line."""
    at_zero, at_one = margins.margins(0), margins.margins(1)
    lines = [(a, b - a) for a, b in zip(at_zero, at_one, strict=True)]
    for d in range(margins.MAX_DIMENSION + 1):
        if list(margins.margins(d)) != [a + slope * d for a, slope in lines]:
            raise Unconfirmed(f"the margins are not linear at d = {d}")
    return dict(zip(at_zero._fields, lines, strict=True))


def margins_at(d: Any) -> SimpleNamespace:
    return SimpleNamespace(
        **{name: exact(a) + exact(slope) * d for name, (a, slope) in _margin_lines().items()}
    )


def in_code(module: ModuleType, formula: str, **values: Any) -> Any:
    """The exact value of a formula that must occur in the module, so that a change there shows.

    A name or call in it takes its value from `values`, or else is one of the module's constants.
    """
    tree = ast.parse(formula, mode="eval").body
    if ast.unparse(tree) not in _expressions(module):
        raise Unconfirmed(f"{module.__name__} no longer has the formula {formula}")

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=int() | float() as number):
                return Fraction(number)
            case ast.UnaryOp(op=ast.USub()):
                return -value(node.operand)
            case ast.BinOp():
                pair = [value(node.left), value(node.right)]
                if any(map(z3.is_expr, pair)):
                    pair = list(map(exact, pair))
                return _OPERATORS[type(node.op)](*pair)
            case ast.IfExp():
                return value(node.body if value(node.test) else node.orelse)
            case ast.Call():
                return value(node.func)
            case ast.Name(id=name) | ast.Attribute(attr=name):
                return values[name] if name in values else Fraction(float(getattr(module, name)))
        raise Unconfirmed(f"cannot evaluate {ast.unparse(node)}")

    return exact(value(tree))


@cache
def _expressions(module: ModuleType) -> set[str]:
    nodes = ast.walk(ast.parse(inspect.getsource(module)))
    return {ast.unparse(node) for node in nodes if isinstance(node, ast.BinOp)}
