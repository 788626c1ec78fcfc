"""The examples in README.md and docs/ work as printed.

In a `prolog` fence, a query starts with `?- `, and the lines after it, up to a blank one, are what
`hornbook run --seed 1` prints. There, `...` matches anything, and `Error: words` expects an error
with those words. The rest of the fence is the program; a fence with none uses the page's last.
The `python` fences of a page share their variables. A fence marked `ignore` is left out.
A fence whose language is followed by a file's name is that file, for the `$ hornbook run` commands
of the page's `console` fences, each of which is followed by what it prints. In a `console sampled`
fence, a decimal may be off by a quarter, and a count of thousands by any amount.
"""

import re
import shlex

import pytest
from fronts import ROOT, hornbook

from hornbook import Prolog
from hornbook.notebook.programs import new_machine
from hornbook.notebook.reference import markdown, reference
from hornbook.prolog.registry import BUILTINS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CONSOLE = "console(?: sampled)?"
QUERY = re.compile(
    r"^\?- (.*?\.)[ \t]*(?:%[^\n]*)?\n((?:(?!\?- )[^\n]+\n)*)", re.DOTALL | re.MULTILINE
)


def fences(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def prolog_examples():
    for page in PAGES:
        program = ""
        for number, fence in enumerate(fences(page, "prolog"), 1):
            if (text := QUERY.sub("", fence)).strip():
                program = text
            for goal, expected in QUERY.findall(fence) or [("true.", "")]:
                yield pytest.param(program, goal, expected, id=f"{page.name} {number} {goal[:40]}")


def squeezed(text):
    return re.sub(r",\s+", ",", text.strip())


def pattern_for(expected):
    return ".*".join(map(re.escape, squeezed(expected).split("...")))


@pytest.mark.parametrize(("program", "goal", "expected"), list(prolog_examples()))
def test_a_prolog_example_prints_what_the_manual_says(tmp_path, program, goal, expected):
    path = tmp_path / "example.pl"
    path.write_text(program, encoding="utf-8")
    result = hornbook(path, f"--goal={goal}", "--seed", 1)
    expected = expected.removesuffix("\ntrue\n")  # after written output, -g leaves this out
    pattern = pattern_for(expected.removeprefix("Error: "))
    if expected.startswith("Error: "):
        assert result.status == 2
        assert re.search(pattern.replace("\\\n", r"\s"), squeezed(result.err), re.DOTALL), (
            result.err
        )
    else:
        assert result.status == (expected.strip().endswith("false")), result.err
        assert re.fullmatch(pattern or ".*", squeezed(result.out), re.DOTALL), result.out


@pytest.mark.parametrize("page", [p for p in PAGES if fences(p, "python")], ids=lambda p: p.name)
def test_the_python_examples_run_and_their_assertions_hold(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    namespace = {"prolog": Prolog()}  # as in a Python cell
    for fence in fences(page, "python"):
        exec(compile(fence, page.name, "exec"), namespace)


def assert_roughly(printed, expected):
    for found, word in zip(printed.split(), expected.split(), strict=True):
        if re.fullmatch(r"-?\d+\.\d+", word):
            assert float(found) == pytest.approx(float(word), rel=0.25), printed
        elif not re.fullmatch(r"\d+,\d{3}", word):
            assert found == word, printed


@pytest.mark.parametrize("page", [p for p in PAGES if fences(p, CONSOLE)], ids=lambda p: p.name)
def test_the_commands_print_what_the_manual_says(page, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    for name, content in re.findall(
        r"^```\w+ (\S+\.\w+)\n(.*?)^```$", text, re.DOTALL | re.MULTILINE
    ):
        (tmp_path / name).write_text(content, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    session = "".join(fences(page, CONSOLE))
    for command, expected in re.findall(
        r"^\$ hornbook run (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE
    ):
        words = [ROOT / w if w.startswith("examples/") else w for w in shlex.split(command)]
        result = hornbook(*words, "--seed", 1)
        assert result.status == 0, result.err
        if any(command in fence for fence in fences(page, "console sampled")):
            assert_roughly(result.out, expected)
        else:
            assert re.fullmatch(pattern_for(expected), squeezed(result.out), re.DOTALL), result.out


def test_no_program_in_the_manual_is_in_a_fence_that_no_test_runs():
    for page in PAGES:
        for language, text in re.findall(
            r"^```(.*?)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
        ):
            if language in ("", "text", "pl", "py"):
                assert not re.search(
                    r"^(\?- |\$ hornbook run|from hornbook)", text, re.MULTILINE
                ), page


def test_the_reference_page_is_current():
    current = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8") == markdown()
    assert current, "Run: python -m hornbook.notebook.reference > docs/reference.md"


def test_every_predicate_has_help():
    helped = {
        (item["name"], item["arity"]) for item in reference() if item["doc"] and "kind" not in item
    }
    public = {key for key in (*BUILTINS, *new_machine().libraries.exports()) if key[0][0] != "$"}
    assert public - helped == set()
