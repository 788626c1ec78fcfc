"""Totals, headers and mixed columns: no row is dropped and no column retyped in silence."""

from pathlib import Path

import pytest
from fronts import Page, background, hornbook, query

from hornbook import Prolog
from hornbook.notebook.cells import Cell
from hornbook.notebook.tables.reader import read_data

PARTS = "part,p\npump,0.1\nvalve,0.2\nseal,0.05\n"
ROWS = [("pump", 0.1), ("valve", 0.2), ("seal", 0.05)]


def read(text, **options):
    return read_data(Cell("data1", "data", text, **options))


def said(data):
    return " ".join(found.message for found in data.diagnostics)


def table(text, predicate="row", **more):
    return {"name": "data1", "kind": "data", "predicate": predicate, "text": text, **more}


@pytest.mark.parametrize(
    "text",
    [
        PARTS + ",0.35\n",
        PARTS + "Gesamt,0.35\n",
        PARTS + "Every part,0.35\n",
        PARTS + "Typical,0.1166667\n",
        PARTS + "Average,0.12\n",
        PARTS + "\n,0.117\n",
        PARTS + "Total,0.35\nMean,0.117\nMax,0.2\nCount,3\n",
        PARTS + "Total,35%\n\nSource: the depot\nChecked in May\n",
        PARTS.replace("pump", "Total,0.35\npump"),
        PARTS.replace("seal", "Subtotal,0.3\nseal") + "Subtotal,0.05\nGrand total,0.35\n",
    ],
)
def test_a_summary_row_is_left_out_and_the_setting_keeps_it(text):
    data = read(text)
    assert data.rows == ROWS
    assert "--rows all" in said(data)
    assert len(read(text.partition("\nSource")[0], rows="all").rows) > 3


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("x,y\n1,20\n3,41\n8,5\n12,66", [(1, 20), (3, 41), (8, 5)]),
        ("id,n\n1,4\n2,7\nTotal,11", [(1, 4), (2, 7)]),
        ("who,sick\na,1\nb,0\nc,1\nAverage,0.67", [("a", 1), ("b", 0), ("c", 1)]),
        ("who,n,rate\na,3,0.5\nb,4,0.25\n,7,0.36", [("a", 3, 0.5), ("b", 4, 0.25)]),
    ],
)
def test_a_summary_row_leaves_no_trace_in_its_columns(text, rows):
    assert repr(read(text).rows) == repr(rows)


@pytest.mark.parametrize(
    "text",
    [
        "name,n\nann,1\nbob,2\ncy,3",
        "name,p\nann,0.2\nbob,0.3\ncy,0.5",
        "name,p\nann,0.1\nbob,0.3\ncy,0.2",
        "name,sick\nann,0\nbob,1\ncy,0\ndee,1",
        "name,sick\nann,1\nbob,1\ncy,1\n,1",
        "x,y\n1,1\n2,2\n3,3",
        "name,age\nAnn,30\nBo,25\nMax,30",
        "firm,n\nShell,5\nTotal,7\nBP,4",
    ],
)
def test_an_everyday_last_row_is_data_and_nothing_is_said(text):
    data = read(text)
    assert (len(data.rows), said(data)) == (text.count("\n"), "")


@pytest.mark.parametrize(
    "text",
    [
        "name,n\nann,3\nbob,4\ncy,7",
        "id,n\np1,1\np2,2\np3,4\np4,7",
        "f,n\nBP,5\nTotal,7",
        "n\n5\n1\n3\n9",
    ],
)
def test_a_row_that_may_be_a_total_is_kept_with_a_message_and_the_setting_drops_it(text):
    data = read(text)
    assert len(data.rows) == text.count("\n")
    assert "--rows no-totals" in said(data)
    assert read(text, rows="no-totals").rows == data.rows[:-1]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("who,n\nann,unknown\nbob,1\ncy,0", [("ann", "unknown"), ("bob", 1), ("cy", 0)]),
        ("who,n\nann,broken\nbob,1\ncy,0", [("ann", "broken"), ("bob", 1), ("cy", 0)]),
        ("n\n1\nlost\n#N/A\n0\nlate\nill", [(1,), ("lost",), (None,), (0,), ("late",), ("ill",)]),
        ("n\n007\n1\n0", [("007",), (1,), (0,)]),
        ("p\n7%\n12.5 %\n0.3", [(0.07,), (0.125,), (0.3,)]),
        ("a;p\nx;7,5%\ny;100%", [("x", 0.075), ("y", 1.0)]),
        ('cost\n"$1,200.50"\n-$3', [(1200.5,), (-3.0,)]),
        ("ok,too\nTRUE,True\nFALSE,NA", [("true", "true"), ("false", None)]),
        (",,Parts\n\n,,part,p\n,,pump,0.1", [("pump", 0.1)]),
        ("| part | p |\n|---|---|\n| pump | 0.1 |\n| fan | 0.3 |", [("pump", 0.1), ("fan", 0.3)]),
        ("land,2020,2021\nes,1,5\nfr,2,3", [("es", 1, 5), ("fr", 2, 3)]),
    ],
)
def test_a_number_stays_a_number_whatever_stands_beside_it(text, rows):
    assert repr(read(text).rows) == repr(rows)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("a,b\nb,c\nc,d", 3),
        ("ann,\nbob,3\ncy,5", 3),
        ("ann,NA\nbob,1\ncy,5", 3),
        ("ann,unknown\nbob,1", 2),
        ("a,b\nc,d", 1),
    ],
)
def test_a_first_row_that_might_be_data_gets_a_message_unless_the_setting_says(text, count):
    data = read(text)
    assert len(data.rows) == count
    assert "--no-header" in said(data)
    assert "header" not in said(read(text, header=True)) + said(read(text, header=False))


def test_the_message_is_on_the_answers_that_rest_on_the_table():
    cells = [table("a,b\nb,c", "edge"), background("p1", "linked(X) :- edge(X, _).")]
    page = Page(*cells, query("q1", "linked(X)"), query("q2", "X = 1"))
    [warning] = page.run("q1").of("diagnostic")
    assert (warning["severity"], warning["place"]["cell"]) == ("warning", "data1")
    assert not page.run("q2").of("diagnostic")


def test_the_command_line_and_python_have_the_settings(tmp_path):
    file = tmp_path / "edge.csv"
    file.write_text("a,b\nc,d\n")
    goal = "aggregate_all(count, edge(_, _), N)"
    assert "--no-header" in hornbook(file, "-g", goal).err
    result = hornbook(file, "--no-header", "-g", goal)
    assert (result.out, result.err) == ("N = 2\n", "")
    prolog = Prolog()
    prolog.load(file, header=False)
    assert prolog.once(goal) == {"N": 2}


def test_a_table_named_like_a_builtin_leaves_it_working():
    model = "fails(X):P :- prob(X, P).\nany :- fails(_).\nlast_of(X) :- member(X, [seal])."
    cells = [table(PARTS, name) | {"name": name} for name in ("prob", "length", "member")]
    goal = "prob(any, P), prob(fails(pump), Q), length([a], N), last_of(X), member(X, M), \
data_length(X, L), mc_sample(any, 10, _)"
    [answer] = Page(*cells, background("p1", model), query("q1", goal)).run("q1").answers
    assert float(answer.pop("P")) == pytest.approx(1 - 0.9 * 0.8 * 0.95)
    assert answer == {"Q": "0.1", "N": "1", "X": "seal", "M": "0.05", "L": "0.05"}


def test_an_empty_data_cell_breaks_nothing():
    page = Page(table("\n"), query("q1", "X = 1"), query("q2", "row(_)"))
    assert page.run("data1").status == "true"
    assert [item["type"] for item in page.run("q1").items] == ["answer"]
    assert "data1 is empty" in page.run("q2").items[0]["message"]


def test_a_query_on_a_table_that_cannot_be_read_gives_no_number():
    cells = [table("a,b\n1,2\n3"), background("p1", ":- dynamic row/2.")]
    reply = Page(*cells, query("q1", "aggregate_all(count, row(_, _), N)")).run("q1")
    assert (reply.status, reply.answers) == ("error", [])


def test_the_page_can_ask_for_a_tables_facts_as_text():
    reply = Page(table("who,n\nAnn Lee,-1\nbo,NA")).request(type="facts", cell="data1")
    assert reply.done["result"]["text"] == "row('Ann Lee',-1).\nrow(bo,missing).\n"


@pytest.mark.parametrize(
    "file", sorted(Path(__file__).with_name("tables").iterdir()), ids=lambda f: f.name
)
def test_each_saved_table_gives_the_three_numbers_and_no_other(file):
    goal = f"findall(P, ({file.stem}(_, P), number(P)), _All), msort(_All, Numbers)"
    assert hornbook(file, "-g", goal).out == "Numbers = [0.05,0.1,0.2]\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_files_encoding_is_told_from_its_bytes(tmp_path, encoding):
    (tmp_path / "town.txt").write_text("name\tn\nSão Tomé\t1\n", encoding=encoding)
    (tmp_path / "a.pl").write_text("far(N) :- town('São Tomé', N). % £", encoding=encoding)
    assert hornbook(tmp_path / "town.txt", tmp_path / "a.pl", "-g", "far(N)").out == "N = 1\n"


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", ["Łódź", "Kraków", "Gdańsk", "Białystok"]),
        ("cp1251", ["Москва", "Казань"]),
        ("cp1253", ["Αθήνα", "Πάτρα"]),
        ("shift_jis", ["東京", "さいたま", "大阪"]),
        ("cp1252", ["from £3", "from £4"]),
        ("cp1252", ["20°C", "5 µm"]),
        ("cp1252", ["Hélène", "Peña"]),
    ],
)
def test_another_code_page_is_used_only_where_it_is_much_likelier(tmp_path, encoding, words):
    text = "name,n\n" + "".join(f"{word},{n}\n" for n, word in enumerate(words))
    (tmp_path / "t.csv").write_text(text, encoding=encoding)
    assert hornbook(tmp_path / "t.csv", "-g", "forall(t(N, _), writeln(N))").out.startswith(
        "\n".join(words)
    )


def test_a_word_above_a_column_of_yes_and_no_is_its_name_beyond_doubt(tmp_path):
    (tmp_path / "t.csv").write_text("rain,sky\nyes,grey\nno,blue\nNA,blue\n")
    result = hornbook(tmp_path / "t.csv", "-g", "aggregate_all(count, t(_, _), N)")
    assert (result.out, result.err) == ("N = 3\n", "")
