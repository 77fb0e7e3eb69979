"""What the words around a value say about it, in English and Chinese.

A cue is a word right beside a value, which rules other quantities out. A topic is a word anywhere
near it, which lets in the many small numbers of a table: they would match most slips by chance.
"""

import re

from exactlloyd.notes.scanning import BLANK_LINE

ORDINAL = "ordinal"
"""The value numbers something, as in "round 2", and is no result."""

FAMILIES = {
    "loss": (
        *("loss", "held_loss", "mean_loss", "median_loss", "medoid_loss", "euclidean_loss"),
        *("squared_loss", "manhattan_loss", "extra_loss", "W", "loss_per_point", "medoid_costs"),
        *("cluster_losses", "held_cluster_losses", "terms", "held_terms"),
    ),
    "mean": ("mean", "centres"),
    "median": ("median", "medians", "centres"),
    "medoid": ("medoid", "medoids", "centres"),
    "centre": ("centres", "mean", "median", "medians", "medoid", "medoids"),
    "distance": ("distances", "euclidean_distances", "seed_distances"),
    "moved": ("moved",),
    "stayed": ("ties", "points"),
    "point": ("points", "groups"),
    "labels": ("labels",),
    "size": ("sizes", "n"),
    "m": ("centres", "mean", "median", "medians", "medoid", "medoids", "sizes"),
    "k": ("k",),
    "n": ("n",),
}
"""The names of the quantities that each cue allows, the likeliest first."""

_TABLE = r"\|| & "
_TOPICS = {
    "distances euclidean_distances seed_distances": (
        r"distan|away|apart|\b(?:far|near|clos)\w* (?:to|from|than)|\$ from"
        rf"|距|\bd[(_^]|Vert|{_TABLE}"
    ),
    "terms held_terms": rf"\bterms?\b|contribut|\badds?\b|share|squares|\^2|項|貢獻|{_TABLE}",
    "medoid_costs": rf"candidate|\bcosts\b|\bsums\b|候選|{_TABLE}",
    "coordinates": r"coordinat|component|axis|\b[xy](?:_\S+)? ?=|[座坐]標|分量|(?m:^\|)| & ",
    "seed_chances": r"probab|chance|\+\+|機率|概率|\bp[(_]",
    "labels": (
        r"\b(?:label|assignment|cluster|group)s? (?:is |are |becomes? )?\$|\bz(?:_\w)? ?="
        rf"|標籤.? ?\$|[簇群] ?\$|{_TABLE}"
    ),
    "indices": r"ind(?:ex|ices)|\bI_|\b[CS]_\w+ ?= ?\\\{|編號",
    "round_count iterations": r"\$ (?:\w+ )?(?:round|iteration|step|pass|update)|\$ ?[輪次步]",
    "n k d sizes": (
        r"\b[nkdm](?:_\w)? ?=|size|\$[ -](?:\w+ )?(?:point|obs|cluster|cent|dim|mem)"
        r"|大小|\$ ?[個點簇維]"
    ),
}
_TOPIC_PATTERNS = {names: re.compile(pattern, re.IGNORECASE) for names, pattern in _TOPICS.items()}
DETAILS = frozenset(" ".join(_TOPICS).split())
"""The quantities that need a topic."""

_LINKING = "is|are|was|were|be|of|now|again|still|only|just|then|equals?|becomes?|remains?|falls to"
_JOINT = rf"(?:\s+(?:{_LINKING}))*|[也則卻仍同都只有變降至為是等於]*"
_BEFORE = {
    "loss": (
        r"loss|cost|sse|wcss|inertia|objective|distance sum|total distance"
        r"|sum of (?:squares|(?:squared )?distances)|損失|成本|目標函數|距離總和|總距離|平方和"
    ),
    "mean": r"means?|平均數|平均值",
    "median": r"medians?|中位數",
    "medoid": r"medoids?|中心樣本",
    "centre": r"cent(?:re|er|roid)s?|中心|質心",
    "distance": r"distances?|距離|距離平方",
    "point": r"observations|(?:labels|assignment) puts?|觀測值|(?<!重新)分配把",
    "labels": r"labels|標籤",
    "size": r"sizes?|大小",
}
# "The mean of $1$ and $5$" goes on to the points, but "a loss of $5$" gives the loss.
_OF_POINTS = re.compile(r"(?i)(?:mean|median|medoid|cent(?:re|er|roid)|distance|label)s? of\s*\Z")
_PATTERNS = {
    ORDINAL: re.compile(
        r"(?i)(?:\b(?:round|iteration|step|pass|example|exercise|section|figure|table)|第)[\s~]*\Z"
    ),
    "moved": re.compile(r"(?i)reassignment moves\s*\Z|重新分配把\s*\Z"),
    **{
        cue: re.compile(rf"(?i)(?<![a-z])(?<!k-)(?:{words})(?:{_JOINT})\s*\Z")
        for cue, words in _BEFORE.items()
    },
}
_AFTER = {
    "moved": re.compile(
        r"\s*(?:(?:moves|switches) to (?:the \w+ )?cluster|[轉移][到入至]第.[簇群])"
    ),
    "stayed": re.compile(r"\s*(?:retains|keeps) its (?:old )?(?:label|cluster)"),
}
_LABELS = {
    ORDINAL: r"[ijtr]|\\ell",
    "loss": r"[JFW](?![a-zA-Z])(?:[^-+/()]|\(.*\))*",
    "centre": r"(?:c|\\mu)(?![a-zA-Z])[^-+/]*",
    "m": r"m_[^-+/]*",
    "distance": r"(?:\\?\||\\lVert)[^|+]*-[^|+]*(?:\||\\rVert)(?:_2)?(?:\^2)?",
    "k": "[kK]",
    "n": "[nN]",
}
_NUMBERED = re.compile(
    r"(?i)(?:(?P<k>\b(?:cent(?:re|er|roid)|cluster|group)|中心|簇)|(?P<n>\bpoint|點))[\s~]*\Z"
)
_BESIDE, _NEAR = 60, 400


def cue_of(label: str, text: str, opens: int, closes: int) -> str | None:
    """From a value's label, such as F(C), or else from the words beside its formula."""
    if label:
        return next((cue for cue, form in _LABELS.items() if re.fullmatch(form, label)), None)
    before = text[max(0, opens - _BESIDE) : opens]
    cues = [cue for cue, pattern in _AFTER.items() if pattern.match(text, closes)]
    if not _OF_POINTS.search(before):
        cues += [cue for cue, pattern in _PATTERNS.items() if pattern.search(before)]
    return cues[0] if cues else None


def is_distance(working: str) -> bool:
    """Whether a calculation is one distance, such as |4 - 6|."""
    return bool(re.fullmatch(_LABELS["distance"], working))


def numbered_among(text: str, opens: int) -> str | None:
    """In "centre 2" and "point 5", the figure may be a place in a list: of k, or of n."""
    match = _NUMBERED.search(text[max(0, opens - _BESIDE) : opens])
    return match.lastgroup if match else None


def paragraph_before(text: str, at: int) -> str:
    """The part of a paragraph that leads up to an offset, or as much of it as is near."""
    return re.split(BLANK_LINE, text[max(0, at - _NEAR) : at])[-1]


def topics_near(text: str, opens: int, closes: int) -> set[str]:
    """The DETAILS that the paragraph around a formula speaks of."""
    after = re.split(BLANK_LINE, text[closes : closes + _NEAR])[0]
    near = paragraph_before(text, opens) + text[opens:closes] + after
    if near.strip() == text[opens:closes]:  # A display belongs with what introduces it.
        near = text[max(0, opens - _NEAR) : closes]
    topics = (names for names, pattern in _TOPIC_PATTERNS.items() if pattern.search(near))
    return set(" ".join(topics).split())
