import math
import random
import struct

import pytest

from hornbook.terms.operators import TYPES, Operators
from hornbook.terms.parser import make_dict
from hornbook.terms.place import Place
from hornbook.terms.reader import Reader, ReadError, read_term
from hornbook.terms.term import String, make_list, new_var
from hornbook.terms.unify import unify
from hornbook.terms.walk import variables, variant_key
from hornbook.terms.writer import format_term

ATOMS = [
    *["a", "foo", "B", "_x", "", " ", "a b", "é", "É", "日本", "e", "x1", "1", "0", "Inf"],
    *["[]", "{}", "!", ";", ",", "|", ".", "..", "/*", "%", "(", "'", '"', "`", "\\", "\n", "\0"],
    *["-", "+", "*", "^", "=", ":-", "\\+", "-->", "->", ":", "$", "**", "→", "\u201c", "\xa0"],
    *["is", "mod", "dynamic", "table"],
]


def random_term(rng, depth, shared):
    roll = rng.random() * (1 if depth else 0.4)
    if roll < 0.2:
        return rng.choice(ATOMS)
    if roll < 0.28:
        return rng.choice([0, 1, -1, 16, rng.randint(-(10**30), 10**30)])
    if roll < 0.32:
        value = struct.unpack("d", rng.randbytes(8))[0]
        return rng.choice([1.0, -0.5, 1e15, math.inf, 2.5 if math.isnan(value) else value])
    if roll < 0.35:
        return String(rng.choice(ATOMS))
    if roll < 0.4:
        return rng.choice(shared)
    args = [random_term(rng, depth - 1, shared) for _ in range(rng.choice([1, 1, 2, 2, 2, 3]))]
    if roll < 0.47:
        return make_list(args[1:], rng.choice(["[]", args[0]]))
    if roll < 0.5:
        return make_dict(rng.choice(["t", "a b", *shared]), {rng.choice(ATOMS): a for a in args})
    return (rng.choice(ATOMS), *args)


def assert_reads_back(term, operators, **options):
    names = {var: f"V{number}" for number, var in enumerate(variables(term))}
    text = format_term(term, operators, quoted=True, names=names, **options)
    assert variant_key(read_term(text, operators).term) == variant_key(term), text


@pytest.mark.parametrize("options", [{}, {"spacing": True}, {"ignore_ops": True}])
def test_what_is_written_reads_back(options):
    rng = random.Random(1)
    for _ in range(4000):
        assert_reads_back(random_term(rng, 4, [new_var(), new_var()]), None, **options)


def test_what_is_written_reads_back_under_any_operators():
    rng = random.Random(2)
    for _ in range(200):
        operators = Operators()
        # Left and right associative operators of one priority would be ambiguous.
        priorities = rng.sample([50, 150, 300, 450, 650, 999, 1001, 1199], 7)
        for name, priority in zip(
            ["a", "foo", "e", "B", "a b", "..", "→"], priorities, strict=True
        ):
            operators.add(priority, rng.choice(TYPES), name)
        for _ in range(20):
            assert_reads_back(random_term(rng, 4, [new_var()]), operators)


def test_any_text_is_read_or_refused_with_a_syntax_error():
    rng = random.Random(3)
    parts = [*ATOMS, *"()[]{},|.  \n", "f(", "X", "X.", "0'", "0x", "1.", "-1", ". ", "t{", "*/"]
    for _ in range(6000):
        text = "".join(rng.choices(parts, k=rng.randint(1, 9)))
        reader = Reader(text)
        for _ in range(len(text) + 1):
            try:
                if reader.read() is None:
                    break
            except ReadError as error:
                assert error.message.startswith("Syntax error: ")
        else:
            pytest.fail(f"reading {text!r} does not end")


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("[" + "a," * 100_000 + "b]", id="long list"),
        pytest.param("f(" * 50_000 + "a" + ")" * 50_000, id="deep arguments"),
        pytest.param("[" * 50_000 + "a" + "]" * 50_000, id="deep lists"),
        pytest.param("a+" * 50_000 + "a", id="deep to the left"),
        pytest.param("a," * 50_000 + "a", id="deep to the right"),
        pytest.param("9" * 20_000, id="huge integer"),
    ],
)
def test_a_huge_term_is_read_and_written(text):
    assert format_term(read_term(text).term) == text


def test_a_cyclic_term_is_written_as_equations():
    _, left, right = read_term("f(X, Y) = f(g(X, Y), [a|Y])").term
    unify(left, right)
    assert format_term(left[1]) == "@(S_2,[S_1=[a|S_1],S_2=g(S_2,S_1)])"
    assert format_term(left[2], max_depth=4) == "[a,a,a|...]"


def test_a_term_that_doubles_at_each_level_is_cut_short_quickly():
    term = "a"
    for _ in range(100):
        var = new_var()
        var.ref = term
        term = ("f", var, var)
    assert format_term(term, max_length=10) == "f(f(f(f(f(..."


def test_each_goal_of_a_clause_knows_its_place():
    text = "% first\nfact.\n\n  p(X) :-\n    q(X), X > 1,\n    q(X), done.\n"
    _, clause = Reader(text, cell="p1")
    body = clause.term[2]
    goals = [body[1], body[2][1], body[2][2][1], body[2][2][2]]
    assert clause.place == Place("p1", 4, 3)
    assert [clause.place_of(goal)[1:] for goal in goals] == [(5, 5), (5, 13), (6, 5), (6, 11)]


def test_quotes_and_comments_may_span_many_lines():
    lines = "a. b.\n" * 10_000
    terms = [parsed.term for parsed in Reader(f"x. /* {lines} */ y('{lines}'). z.")]
    assert terms == ["x", ("y", lines), "z"]


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("p(‘a’)", 3, "‘ is a curly quote"),  # noqa: RUF001
        ("p(“a”)", 3, "“ is a curly quote"),
        ("X is 3 \u2212 1 \u2013 2", 8, "the plain minus sign"),
        ("p(a, q(b)", 1, "`p(` is not closed"),
        ("p([a, b)", 8, "] is wanted"),
        ("p(a))", 5, "closes nothing"),
        ("p (a)", 3, "remove the space"),
        ("P(a)", 1, "P is a variable"),
        ("p(a b)", 5, "between `a` and `b`"),
        ("p(a,)", 5, "a term is missing"),
        ("X <= 1", 3, "Prolog writes =<"),
        ("X != 1", 3, "Prolog writes \\="),
        ("X #= 1", 3, "finite-domain"),
        ("X is .5", 6, "0.5"),
        ("a = b = c", 7, "parentheses"),
        ("p('c:\\dir')", 3, "\\d is not an escape"),
        ("a:-b.c", 5, "followed by a space"),
        ("_{a:1, a:2}", 1, "same key"),
        ("p. /* q", 4, "never closed"),
    ],
)
def test_a_syntax_error_names_its_cause_and_place(text, column, words):
    with pytest.raises(ReadError) as caught:
        list(Reader(text + " ."))
    assert words in caught.value.message
    assert caught.value.place.column == column
