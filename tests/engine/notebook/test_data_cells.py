import pytest
from fronts import Page, python, query

from hornbook import HornbookError
from hornbook.notebook.cells import Cell
from hornbook.notebook.tables.reader import read_data

CLEAN = 'name,age,pay\nAnn,34,1200.5\n"Lee, Bo",28,-3.25\nÉva,45,7\n'
ROWS = [("Ann", 34, 1200.5), ("Lee, Bo", 28, -3.25), ("Éva", 45, 7.0)]


def read(text, **options):
    return read_data(Cell("data1", "data", text, **options))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n").rstrip(),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",,\n"),
        "Staff list\n" + CLEAN,
        "Staff list,,\nExported,today,\n,,\n" + CLEAN,
        CLEAN + "Total,107,1204.25\n",
        CLEAN + "\nSource: payroll\n",
        CLEAN.replace("Éva", "name,age,pay\nÉva"),
        CLEAN.replace("Ann", ",years,EUR\nAnn"),
        "Who,,Money\n" + CLEAN,
        "name;age;pay\nAnn;34;1.200,5\nLee, Bo;28;-3,25\nÉva;45;7\n",
        "sep=;\nname;age;pay\nAnn;34;1 200,5\nLee, Bo;28;\u22123,25\nÉva;45;7\n",
        "name\tage\tpay\nAnn\t34.0\t1,200.5\nLee, Bo\t28.0\t(3.25)\nÉva\t45.0\t7\n",
        'name, age, pay\n Ann , 34, 1200.5\n "Lee, Bo", 28, -3.25\nÉva, 45, 7\n',
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_files_rows(text):
    data = read(text)
    assert (data.columns, repr(data.rows)) == (["name", "age", "pay"], repr(ROWS))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1,a\n2,b", [(1, "a"), (2, "b")]),
        ("zip,n\n007,1\n123,NA", [("007", 1), ("123", None)]),
        ("land,n\nNA,1\n,2", [("NA", 1), (None, 2)]),
        (",2020\na,1\nb,2", [("a", 1), ("b", 2)]),
        ("n\n1.5\n2", [(1.5,), (2.0,)]),
        ("n\n1,5\n2,25\n3", [(1.5,), (2.25,), (3.0,)]),
        ("a;b\n1,234;0,5", [(1.234, 0.5)]),
        ("a,b\nx,\ny,1\nz,2", [("x", None), ("y", 1), ("z", 2)]),
        ('a,b\n"two\nlines",12345678901234567890', [("two\nlines", 12345678901234567890)]),
    ],
)
def test_values_keep_their_meaning(text, rows):
    assert repr(read(text).rows) == repr(rows)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a;b\nx;1.234", 2, "decimal mark"),
        ("a;b\nx;1.5\ny;2.5\nz;3,5", 4, "mixes decimal marks"),
        ("a,b\n1,2\n3,4,5\n6,7", 3, "3 fields"),
        ("a,b\n1,2\n3\n6,7", 3, "1 field"),
        ('a,b\n1,"2\n3,4', 2, "quotes"),
        ("a,b\n1,K\ufffdln", 2, "UTF-8"),
    ],
)
def test_text_that_could_mean_two_things_is_refused_at_its_line(text, line, words):
    with pytest.raises(HornbookError, match=words) as raised:
        read(text)
    assert raised.value.diagnostic.place.line == line


def test_a_cell_can_settle_what_the_text_leaves_open():
    assert read("a;b\nx;1.234", decimal=",").rows == [("x", 1234)]
    assert read("a,b\nc,d", header=False).rows == [("a", "b"), ("c", "d")]


def test_text_past_the_limit_is_refused():
    with pytest.raises(HornbookError, match="limit of 50,000,000 characters"):
        read("a" * 50_000_001)


def test_text_among_numbers_earns_a_warning():
    [warning] = read("a,b\n1,2\n2,about 3\n3,4").diagnostics
    assert (warning.severity, warning.place.line) == ("warning", 3)


def test_prolog_and_python_get_the_same_rows():
    cell = {"name": "data1", "kind": "data", "predicate": "staff", "text": CLEAN + "Ian,,1\n"}
    page = Page(query("q1", "staff(N, missing, _)"), cell, python("py1", "data['staff'][3]"))
    assert page.run("q1").answers == [{"N": "'Ian'"}]
    assert page.run("py1").text == "{'name': 'Ian', 'age': None, 'pay': 1.0}\n"
    assert page.run("data1").items[0]["caption"] == "staff/3: 4 facts"
