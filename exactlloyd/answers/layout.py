"""From a parsed text to nested lists of values: labels come off, and chains become one value."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from exactlloyd.answers.arithmetic import unwrapped
from exactlloyd.answers.syntax import Ambiguous, Chain, Group, Node, Number, Symbol, Unreadable
from exactlloyd.core.errors import quoted

_STRENGTH = {" ": 0, ",": 1, "and": 1, "or": 1, "to": 1, ";": 2, "|": 3, "\n": 4}


@dataclass(frozen=True, slots=True)
class Nest:
    """Values in a list, each with the label that the student gave it, or ""."""

    items: tuple[Item, ...]
    labels: tuple[str, ...]
    brackets: str = ""


Item = Number | Symbol | Nest


class _Entry(NamedTuple):
    separator: str
    label: str
    item: Item


def bare(item: Item) -> Item:
    """The item without brackets that hold nothing else."""
    while isinstance(item, Nest) and len(item.items) == 1:
        item = item.items[0]
    return item


def members(item: Item) -> tuple[Item, ...]:
    return item.items if isinstance(item, Nest) else (item,)


def leaves(item: Item) -> list[Number | Symbol]:
    if isinstance(item, Nest):
        return [leaf for member in item.items for leaf in leaves(member)]
    return [item]


def laid_out(node: Node) -> Item:
    if isinstance(node, Group):
        return _nest(node)
    if isinstance(node, Chain):
        label, item = _labelled(node)
        return Nest((item,), (label,)) if isinstance(node.links[0], Number) and label else item
    return node


def restating(earlier: Item, last: Item) -> Item:
    """`last`, with each number remembering the one that was said to equal it."""
    a, b = bare(earlier), bare(last)
    if isinstance(a, Number) and isinstance(b, Number):
        return replace(b, restated=(*a.restated, replace(a, restated=()), *b.restated))
    if isinstance(a, Nest) and isinstance(b, Nest) and len(a.items) == len(b.items):
        return replace(b, items=tuple(map(restating, a.items, b.items)))
    raise Ambiguous("it equates values of different shapes")


def _labelled(chain: Chain) -> tuple[str, Item]:
    """The last label in a chain, and its value."""
    if not set(chain.relations) <= set("=≈:∈"):
        raise Ambiguous("it gives a bound, not a value")
    label, values = "", []
    for link, relation in zip(chain.links, (*chain.relations, ""), strict=True):
        inner = unwrapped(link)
        if isinstance(inner, Symbol):
            if not inner.is_label and (link is chain.links[0] or not relation):
                raise Ambiguous("it is an equation, not a value")
            if relation:
                label = inner.text or label
            elif not values:
                values.append(laid_out(link))
        elif relation == ":" and isinstance(inner, Number) and inner.places is not None:
            label = str(inner.value)
        elif relation and isinstance(inner, Group) and (names := _all_names(inner)):
            if names != sorted(names):
                raise Ambiguous("its names are out of order")
        elif relation != ":" or isinstance(inner, Number):
            values.append(laid_out(link))
    item = values.pop()
    while values:
        item = restating(values.pop(), item)
    return label, item


def _all_names(group: Group) -> list[str]:
    """The names in the (x, y) of "(x, y) = (1, 2)"."""
    names = [item.text for item in group.items if isinstance(item, Symbol)]
    return names if len(names) == len(group.items) else []


def _nest(group: Group) -> Nest:
    if group.brackets in ("(]", "[)"):
        raise Unreadable(f"the brackets {quoted(group.brackets)} do not match")
    entries: list[_Entry] = []
    for separator, node in zip(("", *group.separators), group.items, strict=False):
        label, item = _labelled(node) if isinstance(node, Chain) else ("", laid_out(node))
        if separator == " " and not label and isinstance(item, Nest):
            before = entries[-1]
            if isinstance(before.item, Symbol) and not before.label and _is_name(before.item):
                entries[-1] = _Entry(before.separator, before.item.text, item)  # C1 {0, 2}
                continue
            is_gloss = item.brackets == "()" and isinstance(bare(item), Number)
            if isinstance(before.item, Number) and is_gloss:  # 22/3 (7.33)
                entries[-1] = before._replace(item=restating(before.item, item))
                continue
        entries.append(_Entry(separator, label, item))
    return _split(entries, group.brackets)


def _is_name(symbol: Symbol) -> bool:
    """Whether it is a name like C1 or \\mu_2, and not an unknown word."""
    return len(symbol.text) == 1 or (bool(symbol.text) and not symbol.text.isalpha())


def _split(entries: list[_Entry], brackets: str = "") -> Nest:
    """Cut before each label if labels head lists, and else at the strongest separators."""
    cuts = [i for i, entry in enumerate(entries) if entry.label]
    if not (1 < len(cuts) < len(entries) and cuts[0] == 0):
        strengths = [_STRENGTH[entry.separator] for entry in entries[1:]]
        strongest = max(strengths, default=0)
        cuts = [i for i, strength in enumerate([strongest, *strengths]) if strength == strongest]
    if len(cuts) >= len(entries):
        items = [entry.item for entry in entries]
        return Nest(tuple(items), tuple([entry.label for entry in entries]), brackets)
    parts = [entries[start:end] for start, end in pairwise([*cuts, len(entries)])]
    items = [part[0].item if len(part) == 1 else _split(part) for part in parts]
    return Nest(tuple(items), tuple([part[0].label for part in parts]), brackets)
