import json
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def library_results():
    """What KMeans(tol=0) of scikit-learn 1.9.1 returned. It varies by processor, so is stored."""
    cases = json.loads(Path(__file__).with_name("library_results.json").read_text())
    for case in cases.values():
        for key in ("points", "labels", "predict", "exact_labels"):
            case[key] *= case.get("repeats", 1)
    return cases
