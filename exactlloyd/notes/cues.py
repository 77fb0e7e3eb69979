"""What the words right beside a value call it, in English and Chinese."""

import re

ORDINAL = "ordinal"
"""The value numbers something, as in "round 2", and is no result."""

_LOSSES = """loss held_loss mean_loss median_loss medoid_loss euclidean_loss squared_loss
    manhattan_loss extra_loss W cluster_losses held_cluster_losses loss_per_point medoid_costs
    terms held_terms"""
_CENTRES = "centres mean median medians medoid medoids"
_DISTANCES = "distances euclidean_distances seed_distances"

FAMILIES = {
    "loss": _LOSSES.split(),
    "mean": ["mean", "centres"],
    "median": ["median", "medians", "centres"],
    "medoid": ["medoid", "medoids", "centres"],
    "centre": _CENTRES.split(),
    "distance": _DISTANCES.split(),
    "moved": ["moved"],
    "stayed": ["ties", "points"],
    "point": ["points", "groups"],
    "labels": ["labels"],
    "k": ["k"],
    "n": ["n"],
}
"""The names of the quantities that each cue allows, the likeliest first."""

_LINKING = """is are was were be of now again still only just then equals? becomes? remains? falls
    drops at to"""
_JOINT = (
    rf"(?:\s+(?:{'|'.join(_LINKING.split())}))*|(?:也|則|卻|仍|同|都|只有|變|降|至|到|為|是|等於)*"
)
_BEFORE = {
    ORDINAL: r"round|iteration|step|pass|example|exercise|section|figure|table|第|例|練習",
    "loss": r"loss|cost|sse|wcss|inertia|distance sum|損失|成本|總和|平方和",
    "mean": r"means?|平均數|平均值",
    "median": r"medians?|中位數",
    "medoid": r"medoids?|中心樣本",
    "centre": r"cent(?:re|er|roid)s?|中心|質心",
    "distance": r"distances?|距離|距離平方",
    "point": r"observations|觀測值",
    "labels": r"labels",
}
_PATTERNS = {
    cue: re.compile(rf"(?i)(?<![a-z-])(?:{words})(?:{'' if cue == ORDINAL else _JOINT})\s*\Z")
    for cue, words in _BEFORE.items()
}
_MOVED_BEFORE = re.compile(r"(?i)reassignment moves\s*\Z")
_AFTER = {
    "moved": re.compile(
        r"\s*(?:(?:moves|switches) to (?:the \w+ )?cluster|[轉移][到入至]第.[簇群])"
    ),
    "stayed": re.compile(r"\s*(?:retains|keeps) its (?:old )?(?:label|cluster)"),
}
_LABELS = {
    ORDINAL: r"[ijtr]|\\ell",
    "loss": r"[JFW](?![a-zA-Z])[^-+/]*",
    "centre": r"(?:c|\\mu)(?![a-zA-Z])[^-+/]*",
    "k": "[kK]",
    "n": "[nN]",
}
_REACH = 60


def cue_of(label: str, text: str, opens: int, closes: int) -> str | None:
    """From a value's label, such as F(C), or else from the words around its formula."""
    if label:
        return next((cue for cue, form in _LABELS.items() if re.fullmatch(form, label)), None)
    before = text[max(0, opens - _REACH) : opens]
    if _MOVED_BEFORE.search(before):
        return "moved"
    cues = [cue for cue, pattern in _AFTER.items() if pattern.match(text, closes)]
    cues += [cue for cue, pattern in _PATTERNS.items() if pattern.search(before)]
    return cues[0] if cues else None
