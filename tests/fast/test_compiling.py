import pytest

from exactlloyd.fast import compiling


@pytest.mark.parametrize("kind", ["compiled", "reordered"])
def test_a_kernel_with_nowhere_to_be_cached_still_runs_and_says_why(kind, monkeypatch, caplog):
    monkeypatch.setattr(compiling, "_uncached", set())
    monkeypatch.setattr(compiling, "_announce", compiling._announce.__wrapped__)
    # numba finds no folder for a function without a file, just as in a read-only install.
    homeless = eval("lambda x: x + 1", {"__name__": compiling.__name__})
    assert getattr(compiling, kind)(homeless)(2) == 3
    assert "NUMBA_CACHE_DIR" in caplog.text
