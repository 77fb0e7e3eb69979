"""Phrases in a chosen language, filled in with text and formulas."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from exactlloyd.core.errors import one_of
from exactlloyd.render.document import Code, Text, math, separated
from exactlloyd.render.text import plain

LANGUAGES = ("en", "zh-Hant")
Phrases = Mapping[str, tuple[str, str]]
"""Each key's English and Traditional Chinese. {name} is a blank, $J$ a formula, `this` code."""

_PIECES = re.compile(r"(\{\w+\}|\$.+?\$|`.+?`)")


def language_named(name: object) -> str:
    """The code in LANGUAGES that `name` spells, in any letter case."""
    codes = {code.lower(): code for code in LANGUAGES}
    spelled = name.lower().replace("_", "-") if isinstance(name, str) else name
    return codes[one_of("language", "zh-hant" if spelled in ("zh-tw", "zh-hk") else spelled, codes)]


@dataclass(frozen=True, slots=True)
class Voice:
    """`Voice(phrases, "en")("moves", point=name, old=1, new=2)` is that phrase as Text."""

    phrases: Phrases
    language: str = "en"

    def __call__(self, key: str, /, **blanks: Text | int) -> Text:
        """A phrase "one|many" chooses by the blank called `count`."""
        forms = self.phrases[key][LANGUAGES.index(self.language)].split("|")
        filled: list[Text] = []
        for place, piece in enumerate(_PIECES.split(forms[0 if blanks.get("count") == 1 else -1])):
            if place % 2 == 0:
                filled.append(piece)
            elif piece[0] == "{":
                blank = blanks[piece[1:-1]]
                filled.append(f"{blank:,}" if isinstance(blank, int) else blank)
            else:
                filled.append(math(piece[1:-1]) if piece[0] == "$" else Code(piece[1:-1]))
        return filled

    def plain(self, key: str, /, **blanks: Text | int) -> str:
        return plain(self(key, **blanks))

    def listed(self, texts: Iterable[Text]) -> Text:
        return separated(", " if self.language == "en" else "、", texts)

    def all_of(self, texts: Sequence[Text]) -> Text:
        """Two or more, as "a, b and c"."""
        return [self.listed(texts[:-1]), " and " if self.language == "en" else " 和 ", texts[-1]]

    def sentences(self, *texts: Text) -> Text:
        return separated(" " if self.language == "en" else "", filter(None, texts))
