"""The readers of `.swinb` and `.pl` files, and scope, on the fixtures that the page's share."""

import json

import pytest
from fronts import ROOT, hornbook, json_lines

from hornbook import HornbookError
from hornbook.notebook.cells import Cell, position_of, scope
from hornbook.notebook.formats import read_file

FIXTURES = ROOT / "tests/fixtures/formats"
FILES = sorted(file for file in FIXTURES.iterdir() if file.suffix != ".json")


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_a_file_gives_the_cells_and_scopes_of_its_fixture(file):
    expected = json.loads(file.with_suffix(".json").read_text(encoding="utf-8"))
    if expected.get("error"):
        with pytest.raises(HornbookError):
            read_file(file)
        return
    notebook = read_file(file)
    code = [c._replace(start=None) for c in notebook.cells if c.kind not in ("markdown", "html")]
    wanted = zip(code, expected["cells"], strict=True)
    assert code == [Cell(**{"name": c.name, "text": c.text} | fields) for c, fields in wanted]
    assert notebook.seed == expected.get("seed")
    for name, names in expected.get("scope", {}).items():
        seen = scope(notebook.cells, position_of(notebook.cells, name))
        assert [cell.name for cell in seen] == names


def test_a_downloaded_notebook_gives_its_own_answers_and_loads_as_plain_prolog(tmp_path):
    lines = json_lines(hornbook(FIXTURES / "download.pl", "--json"))
    assert [line["answers"][0]["P"] for line in lines] == ["0.5", "0.9"]
    plain = tmp_path / "plain.pl"
    plain.write_text("\n" + (FIXTURES / "download.pl").read_text(encoding="utf-8"))
    assert hornbook(plain, "-g", "row(X, 2)").out == "X = 1\n"


def test_a_damaged_marker_is_refused_at_its_line(tmp_path):
    (file := tmp_path / "a.pl").write_text('%% hornbook {}\n\n%% cell {"kind":\na.\n')
    assert "line 3" in hornbook(file).err


def test_a_prolog_file_of_examples_goes_with_the_model_beside_it(tmp_path):
    (model := tmp_path / "model.pl").write_text("t(_)::a.")
    (seen := tmp_path / "seen.pl").write_text("evidence(a, true).\n---\nevidence(a, false).\n")
    assert hornbook(model, seen).out == "0.5::a.\n"
