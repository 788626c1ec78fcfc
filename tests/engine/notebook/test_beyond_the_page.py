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

    def run(text):
        shell.run_cell_magic("hornbook", "", text)
        return shown[-1]["text/html"]

    yield run, shell.user_ns["prolog"]
    shell.restore_sys_module_state()


def test_a_jupyter_cell_replaces_itself_and_shares_its_program_with_python(jupyter):
    run, prolog = jupyter
    prolog.facts("bias", [0.25])
    assert "P = 0.5" in run("heads:0.5.\n?- prob(heads, P).")
    html = run("heads:P :- bias(P).\n?- prob(heads, P),\n   bar(P, C).\n?- nothing.")
    assert "P = 0.25" in html and "<svg" in html and "line 4, column 4" in html
    assert "Syntax error" in run("heads:0.9 oops.")
    assert prolog.once("prob(heads, P)") == {"P": 0.25}
    assert "<td>heads</td><td>0.25</td>" in run("query(heads).")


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
    assert all(entry["doc"] for entry in entries.values())
