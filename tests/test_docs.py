"""The examples in the README, the manual and the docstrings are run as they are written."""

import doctest
import importlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
SOURCES = [p for p in sorted((ROOT / "exactlloyd").rglob("*.py")) if ">>> " in p.read_text("utf-8")]


def blocks(page):
    return re.findall(r"^```(pycon|console)\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


def check_console(block):
    """A command's shown output must match. With none shown, it must exit with 0."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
        done = subprocess.run(
            command,
            shell=True,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, "PATH": path},
            stdin=subprocess.DEVNULL,
        )
        printed = done.stdout or done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        if shown.strip():
            assert doctest.OutputChecker().check_output(shown, printed, FLAGS), command + printed
        else:
            assert done.returncode == 0, command + printed


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p)], ids=lambda page: page.name)
def test_a_pages_examples_print_what_it_shows(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    monkeypatch.chdir(tmp_path / ("." if page.name == "README.md" else "docs/examples"))
    names = {}
    for language, block in blocks(page):
        if language == "console":
            check_console(block)
        else:
            example = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            result = doctest.DocTestRunner(optionflags=FLAGS).run(example, clear_globs=False)
            assert not result.failed
            names = example.globs


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_a_modules_docstring_examples_hold(source):
    module = importlib.import_module(".".join(source.relative_to(ROOT).with_suffix("").parts))
    assert not doctest.testmod(module, optionflags=FLAGS).failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_to_files(page):
    prose = re.sub(r"^```.*?^```$|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.M | re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
