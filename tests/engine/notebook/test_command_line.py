import html
import io
import os
import re
import subprocess
import sys
from functools import partialmethod

import pytest
from fronts import ROOT, hornbook, json_lines

from hornbook.cli import main
from hornbook.inference.parallel.workers import Workers

PROGRAM = """\
heads:0.25.
n(1). n(2).
/** <examples>
?- n(X).  % the first. Or is it?
?- X = 'a. b',
   % a comment. With stops.
   Y =.. [f, 0'.].
Prose between them.
?- n(3).
*/
"""


def swinb(*cells):
    def div(kind, text, attributes=""):
        if kind == "python":
            kind, attributes, text = "markdown", 'data-kind="python"', f"```python\n{text}\n```"
        return f'<div class="nb-cell {kind}" {attributes}>\n{html.escape(text)}\n</div>\n'

    return f'<div class="notebook">\n{"".join(div(*cell) for cell in cells)}</div>\n'


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    return write


@pytest.mark.parametrize(
    ("goal", "status", "out"),
    [
        ("prob(heads, P)", 0, "P = 0.25\n"),
        ("n(X), write(hi)", 0, "hi\nX = 1\n"),
        ("get_time(_T), format('~w~n', [done])", 0, "done\n"),
        ("setup_call_cleanup(true, n(X), writeln(closed))", 0, "X = 1\nclosed\n"),
        ("n(1).", 0, "true\n"),
        ("n(3)", 1, "false\n"),
        ("X is foo + 1", 2, ""),
    ],
)
def test_a_goal_prints_its_bindings_and_sets_the_exit_status(write, goal, status, out):
    result = hornbook(write("a.pl", PROGRAM), "-g", goal)
    assert (result.status, result.out, bool(result.err)) == (status, out, status == 2)


@pytest.mark.parametrize("text", [PROGRAM, "\ufeff" + PROGRAM.replace("\n", "\r\n").rstrip()])
def test_a_program_runs_its_examples(write, text):
    result = hornbook(write("a.pl", text), "--json")
    assert result.status == 1
    assert [(line["status"], line["answers"]) for line in json_lines(result)] == [
        ("true", [{"X": "1"}]),
        ("true", [{"X": "'a. b'", "Y": "f(46)"}]),
        ("false", []),
    ]


def test_a_notebook_goes_on_past_errors_and_json_holds_only_queries(write):
    text = swinb(
        ("python", "print('noise'); prolog.facts('n', [1])"),
        ("query", "missing."),
        ("query", "n(X), X < 2, write(hi)."),
    )
    result = hornbook(write("a.swinb", text), "--json")
    first, second = json_lines(result)
    assert (result.status, first["cell"], first["status"]) == (2, "q1", "error")
    assert "Error in q1, line 1" in result.err
    assert second["seconds"] >= 0
    assert {key: second[key] for key in ("cell", "query", "status", "answers", "output")} == {
        "cell": "q2",
        "query": "n(X), X < 2, write(hi).",
        "status": "true",
        "answers": [{"X": "1"}],
        "output": "hi",
    }


def test_a_goal_sees_the_background_cells_and_every_file(write):
    text = swinb(("program", "a(1).", 'data-background="true"'), ("program", "a(2)."))
    files = write("a.swinb", text), write("b.pl", "b(3)."), write("My data.csv", "x\n4\n")
    result = hornbook(*files, "-g", "findall(X, (a(X) ; b(X) ; my_data(X)), L)")
    assert result.out == "L = [1,3,4]\n"


def test_markup_in_cells_does_not_confuse_the_reader(write):
    text = """<div class="notebook"><div class="nb-cell html"><div><div>x</div></div></div>
        <div class="nb-cell query" data-chunk="5">between(1,3,X), Y = 3, X<Y, Y &gt; 2.
        </div></div>"""
    assert hornbook(write("a.swinb", text)).out.split("\n")[1:6] == [
        *("X = 1", "Y = 3", ";", "X = 2", "Y = 3")
    ]


def test_an_estimate_is_repeatable_and_its_error_travels_beside_it(write):
    arguments = write("a.pl", PROGRAM), "-g", "mc_sample(heads, 1000, P)", "--seed"
    first = hornbook(*arguments, 1)
    assert first.out == hornbook(*arguments, 1).out != hornbook(*arguments, 2).out
    assert "95% interval" in first.err
    [line] = json_lines(hornbook(*arguments, 1, "--json"))
    assert (line["reports"][0]["samples"], f"P = {line['answers'][0]['P']}\n") == (1000, first.out)


@pytest.fixture
def eager_workers(monkeypatch):
    """Any run is long enough to go to the workers, however fast the machine is."""
    monkeypatch.setattr(Workers, "use", partialmethod(Workers.use, worthwhile_seconds=0))


def test_the_digits_do_not_depend_on_the_number_of_jobs(write, eager_workers):
    arguments = write("a.pl", PROGRAM), "-g", "mc_sample(heads, 3000000, P)", "--seed", 1
    shared, alone = hornbook(*arguments, "--jobs", 2), hornbook(*arguments)
    assert shared.out == alone.out
    assert ("2 workers" in shared.err, "workers" in alone.err) == (True, False)


def test_a_program_with_a_python_predicate_says_that_it_ran_on_one_worker(write, eager_workers):
    notebook = swinb(
        ("python", "@prolog.predicate(pure=True)\ndef bias():\n    return 0.25"),
        ("program", "heads:P :- bias(P)."),
        ("query", "mc_sample(heads, 3000000, P)"),
    )
    result = hornbook(write("a.swinb", notebook), "--jobs", 2)
    assert result.status == 0
    assert re.search("Python predicates.* one worker", result.err)
    assert "2 workers" not in result.err


def test_an_error_in_a_files_examples_gives_its_place_in_the_file(write):
    text = "a.\n/** <examples>\n?- a.\n  ?- a,\n     nowhere.\n?-  X = (1 2).\n*/\n"
    result = hornbook(write("a.pl", text), "--json")
    assert re.findall(r"Error in (.*?):", result.err) == [
        "a.pl, line 5, column 6",
        "a.pl, line 6, column 12",
    ]
    assert [line["cell"] for line in json_lines(result)] == ["q1", "q2", "q3"]


def test_a_problog_file_prints_each_ground_query(write):
    write("edges.pl", "0.5::e(a). 0.25::e(b).")
    result = hornbook(write("m.pl", ":- consult(edges). some :- e(_). query(e(_)). query(some)."))
    assert (result.status, result.out) == (0, "e(a): 0.5\ne(b): 0.25\nsome: 0.625\n")


def test_a_file_with_nothing_to_run_says_so(write):
    result = hornbook(write("a.pl", "a."))
    assert (result.status, result.out, "no query" in result.err) == (0, "", True)


def test_a_terminal_shows_progress_and_ctrl_c_keeps_the_estimate_so_far(write, monkeypatch):
    class Screen(io.StringIO):
        def isatty(self):
            return True

        def flush(self):
            if self.getvalue().count("Sampling") == 1 and not pressed:
                pressed.append(True)
                raise KeyboardInterrupt

    pressed = []
    monkeypatch.setattr(sys, "stderr", screen := Screen())
    status = main(["run", write("a.pl", PROGRAM), "-g", "mc_sample(heads, 10000000000, P)"])
    assert status == 130
    assert re.search(r"\] Sampling: .* of 10,000,000,000 samples; 0\.2", screen.getvalue())
    assert re.search(r"% Partial: 0\.2.*95% interval", screen.getvalue())


def test_a_fault_in_the_program_is_reported_once_and_the_goals_still_run(write):
    result = hornbook(write("a.pl", "a.\nb :- (.\n"), "-g", "a", "-g", "a")
    assert (result.status, result.out) == (2, "true\ntrue\n")
    assert result.err.count("Error in a.pl, line 2") == 1


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.pl", b"PK\x03\x04\0\0\xff\x01" * 9, "is not text"),
        ("a.swinb", "a :- b.", "not a notebook"),
        ("a.swinb", swinb(("query", "true."))[:-20], "cut off"),
        ("a.swinb", '<div class="notebook" data-hornbook="99"></div>', "later release"),
    ],
)
def test_an_unreadable_file_gets_a_message(write, name, content, words):
    result = hornbook(write(name, content))
    assert result.status == 2
    assert words in result.err


def test_a_notebook_can_use_scipy(write):
    pytest.importorskip("scipy")
    fit = """
from scipy.optimize import isotonic_regression
prolog.facts("fitted", enumerate(isotonic_regression([1, 3, 2, 4]).x))
"""
    result = hornbook(write("a.swinb", swinb(("python", fit), ("query", "fitted(2, Y)."))))
    assert (result.status, result.out) == (0, "?- fitted(2, Y).\nY = 2.5\n\n")


def test_the_command_runs_as_a_process_in_any_locale(write):
    environment = {"PYTHONPATH": str(ROOT / "pyengine"), "LC_ALL": "C", "PYTHONUTF8": "0"}
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            "hornbook",
            "run",
            write("a.pl", "a(é)."),
            "absent.pl",
            "-g",
            "a(X)",
        ],
        env=os.environ | environment,
        capture_output=True,
    )
    assert (done.returncode, b"Cannot read absent.pl" in done.stderr) == (2, True)
    done = subprocess.run(
        [arg for arg in done.args if arg != "absent.pl"],
        env=os.environ | environment,
        capture_output=True,
    )
    assert done.stdout.decode() == "X = é\n"
