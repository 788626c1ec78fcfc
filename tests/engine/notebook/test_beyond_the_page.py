"""The HTML report, Jupyter's cell, pandas frames, the version, and the rest of the help."""

import re
import tomllib

import pytest
from fronts import ROOT, hornbook

from hornbook import Prolog
from hornbook.cli import main
from hornbook.model.distributions import DISTRIBUTIONS
from hornbook.notebook.reference import reference

NOTEBOOK = """<div class="notebook" data-seed="5" data-title="A &lt;title&gt;">
<div class="nb-cell markdown">
# Coins &lt;script&gt;one()&lt;/script&gt;

Ask =prob/2= for $p^2 \\text{&lt;script&gt;}$. [Link](javascript:two())
</div>
<div class="nb-cell program">heads:0.25.</div>
<div class="nb-cell query">mc_sample(heads, 100, P), bar(P, Chart), X = '&lt;script&gt;'.</div>
<div class="nb-cell query">member(X, [1, 2]), sweep(heads, heads = [0, 1], _).</div>
<div class="nb-cell query">missing.</div>
</div>"""


def test_the_report_holds_every_output_and_no_markup_of_the_users(tmp_path):
    pytest.importorskip("mistune")
    (file := tmp_path / "a.swinb").write_text(NOTEBOOK)
    result = hornbook(file, "--html", tmp_path / "a.html")
    report = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert (result.status, result.out) == (2, "")
    for part in (
        *("<title>A &lt;title&gt;</title>", "<h1>Coins", "<code>prob/2</code>", "<msup>"),
        *("95% interval", "<th>Probability</th>", "more answers", "Unknown predicate", "Seed 5"),
    ):
        assert part in report
    assert report.count("<svg") == 2
    assert not re.search("<script|javascript:two", report.replace("[Link](javascript", ""))
    # A notebook after the option is one to run, and not the file to write.
    assert hornbook("--html", file).out == report
    assert file.read_text() == NOTEBOOK


@pytest.fixture
def jupyter(monkeypatch, tmp_path):
    shells = pytest.importorskip("IPython.core.interactiveshell")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell, shown = shells.InteractiveShell(), []
    monkeypatch.setattr("IPython.display.display", lambda data, raw: shown.append(data))
    shell.run_line_magic("load_ext", "hornbook")

    def run(text, form="text/html"):
        shown.clear()
        shell.run_cell(f"%%hornbook\n{text}", store_history=True).raise_error()
        return shown[-1][form] if shown else ""

    yield run, shell
    shell.restore_sys_module_state()


def test_a_jupyter_cell_replaces_itself_and_shares_its_program_with_python(jupyter):
    run, shell = jupyter
    prolog = shell.user_ns["prolog"]
    prolog.facts("bias", [0.25])
    assert "P = 0.5" in run("heads:0.5.\n?- prob(heads, P).")
    html = run("heads:P :- bias(P).\n?- prob(heads, P),\n   bar(P, C).\n?- nothing.")
    assert "P = 0.25" in html and "<svg" in html and "line 4, column 4" in html
    assert "Syntax error" in run("heads:0.9 oops.")
    assert prolog.once("prob(heads, P)") == {"P": 0.25}
    assert "<td>heads</td><td>0.25</td>" in run("query(heads).")


def test_a_jupyter_cell_has_its_answers_as_text_and_is_named_by_its_number(jupyter):
    run, _ = jupyter
    assert run("heads:0.5.") == ""
    assert run("?- prob(heads, P).\n?- nothing.", "text/plain").splitlines() == [
        *("?- prob(heads, P).", "P = 0.5", "", "?- nothing."),
        "Error in In [2], line 2, column 4: Unknown predicate nothing/0.",
    ]


def test_a_query_that_lacks_its_mark_does_not_become_a_fact(jupyter):
    run, _ = jupyter
    run("heads:0.5.")
    for goal in ("prob(heads, P).", "mc_sample(heads, 10, P)."):
        assert "start the line with `?-`" in run(goal)
    assert "P = 0.5" in run("?- prob(heads, P).")
    run("prob(rain, 0.2).\nprob(snow, 0.1).")
    assert "P = 0.1" in run("?- prob(snow, P).")


def test_the_cells_outlast_a_reload_and_follow_a_new_prolog(jupyter):
    run, shell = jupyter
    run("a(1).")
    shell.run_line_magic("reload_ext", "hornbook")
    assert "X = 1" in run("b(2).\n?- a(X).")
    shell.user_ns["prolog"] = Prolog("a(3).")
    assert "X = 3" in run("?- a(X).")


def test_ipython_shows_a_fault_in_a_query_without_the_engines_frames(jupyter, capsys):
    jupyter[1].run_cell("prolog.once('nothing')")
    _, call, message = capsys.readouterr().out.splitlines()
    assert call.strip() == "prolog.once('nothing')"
    assert message.endswith("Unknown predicate nothing/0.")


def test_several_plain_answers_are_rows_of_one_table(jupyter):
    run, _ = jupyter
    html = run("a(1):0.5. a(2):0.25.\n?- prob(a(X), P).")
    assert "<th>X</th><th>P</th>" in html and "<td>2</td><td>0.25</td>" in html
    sampled = run("?- member(X, [1, 2]), mc_sample(a(X), 100, P).")
    assert sampled.count("95% interval") == 2


@pytest.mark.parametrize(
    ("goal", "parts", "charts"),
    [
        ("posterior(w(B), y(1, 2.0))", ["<th>97.5%</th>", "<td>w(B)</td>", "draws"], 1),
        ("posterior_check((y(1, 2.0), y(2, 2.5), y(3, 1.0)))", ["the data seen"], 1),
        ("network(b, [])", ["<td>b</td><td>true</td><td>0.1</td>", "2 variables"], 0),
        ("trace, c('<i>')", ["Call: (1) c(&#x27;&lt;i&gt;&#x27;)", "<img"], 0),
    ],
)
def test_the_report_has_the_pages_views_as_tables_and_pictures(tmp_path, goal, parts, charts):
    (file := tmp_path / "a.pl").write_text(
        "w(B):normal(B, 0, 9). y(_, Y):normal(Y, B, 1) :- w(B). a:0.5. b:0.2 :- a. c(_)."
    )
    report = hornbook(file, "-g", goal, "--html", "--seed", 1).out
    assert [part for part in parts if part not in report] == []
    assert report.count("<svg") == charts


def test_the_manuals_jupyter_cell_runs(jupyter):
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    html = jupyter[0](re.search(r"```jupyter\n%%hornbook\n(.*?)```", manual, re.DOTALL)[1])
    assert "P = 0.3" in html and "<svg" in html


def test_answers_become_a_frame_with_their_intervals():
    pytest.importorskip("pandas")
    prolog = Prolog("heads(P):P.", seed=1)
    frame = prolog.query("member(B, [0.2, 0.8]), mc_sample(heads(B), 500, P)").to_pandas()
    assert list(frame.columns) == ["B", "P", "low", "high"]
    assert ((frame.low < frame.P) & (frame.high > frame.P)).all()
    assert list(prolog.query("member(X, [])").to_pandas().columns) == ["X"]


def test_the_command_says_the_projects_version(capsys):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"hornbook {project['version']}\n"


def test_help_covers_distributions_options_and_python():
    entries = {(e.get("kind"), e["name"], e["arity"]): e for e in reference()}
    assert all(("distribution", name, arity + 1) in entries for name, arity in DISTRIBUTIONS)
    assert entries["distribution", "gaussian", 3]["signature"] == "gaussian(X, Mean, Variance)"
    assert "discards" in entries["option", "mix", 1]["doc"]
    assert "histogram/3" in entries["option", "nbins", 1]["topic"]
    assert (
        entries["python", "prolog.facts", 0]["signature"] == "prolog.facts(name, rows, arity=None)"
    )
    assert "slider" in entries["field", "between", 2]["doc"]
    assert entries["python", "chart.line", 0]["signature"] == "chart.line(x, y, name='')"
    assert all(entry["doc"] for entry in entries.values())
