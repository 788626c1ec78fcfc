import pytest

from hornbook.model.loader import ModelLoader
from hornbook.model.machine import ModelMachine
from hornbook.prolog.libraries import read_library
from hornbook.prolog.loader import Loader, Source
from hornbook.prolog.machine import Machine
from hornbook.prolog.messages import describe
from hornbook.terms.errors import PrologError
from hornbook.terms.operators import Operators
from hornbook.terms.writer import format_term


class Program:
    def __init__(self, *texts, loader=Loader, **options):
        self.machine = ModelMachine() if loader is ModelLoader else Machine()
        self.written, self.reports = [], []
        self.machine.output, self.machine.reporter = self.written.append, self.reports.append
        self.loader = loader(self.machine, **options)
        self.diagnostics = self.loader.load(
            [Source(f"p{number}", text) for number, text in enumerate(texts, 1)]
        )

    @property
    def output(self):
        return "".join(self.written)

    @property
    def faults(self):
        return [(found.severity, found.place.line) for found in self.diagnostics]

    def values(self, goal):
        """What the goal binds X to, in each solution."""
        query = self.loader.read_query(goal, "q1")
        x = query.variable_names["X"]
        return [format_term(x, quoted=True) for _ in self.machine.solve(query.term)]

    def error(self, goal):
        query = self.loader.read_query(goal, "q1")
        with pytest.raises(PrologError) as caught:
            self.machine.query(query.term, query.origin).next()
        return describe(self.machine, caught.value, query.origin)


@pytest.mark.parametrize(
    "broken",
    ["p(2 3).", "p(don't).", 'p("open).', "p(2.", "p(2)", "p(2) :- q(a), .", "p(“two”).", ")."],
)
def test_a_syntax_error_skips_one_clause(broken):
    program = Program(f"p(1).\n{broken}\np('3').\np(\"4\").\n")
    assert program.faults == [("error", 2)]
    assert program.values("p(X)") == ["1", "'3'", '"4"']


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.rstrip(),
    ],
)
def test_text_loads_the_same_however_it_was_saved(change):
    program = Program(change("p(X) :- % note\n  X = 'a\\\nb'.\nq(Lonely).\n"))
    assert program.values("p(X)") == ["ab"]
    assert [found.place for found in program.diagnostics] == [("p1", 4, 3)]


def test_a_singleton_variable_warns_and_suggests_the_near_name():
    (first, second) = Program("p(Total, _Ignored, _) :-\n  q(Totl).\nq(_).").diagnostics
    assert "Total appears only once" in first.message
    assert "Did you mean Total?" in second.message
    assert (second.place, second.end) == (("p1", 2, 5), ("p1", 2, 9))


def test_scattered_clauses_warn_once_and_still_load():
    program = Program("p(1).\nq.\np(2).\nq2.\np(3).")
    assert program.faults == [("warning", 3)]
    assert program.values("p(X)") == ["1", "2", "3"]


@pytest.mark.parametrize(
    "directive", ["discontiguous p/1", "dynamic [q/0, p/1]", "style_check(-discontiguous)"]
)
def test_a_declaration_allows_scattered_clauses(directive):
    assert Program(f":- {directive}.\np(1).\nq.\np(2).").faults == []


def test_a_directive_without_its_neck_warns_and_loading_goes_on():
    program = Program("use_module(library(apply)).\np(1).")
    assert program.faults == [("warning", 1)]
    assert ":-" in program.diagnostics[0].message
    assert program.values("p(X)") == ["1"]


def test_directives_run_in_order_and_initialization_runs_last():
    program = Program(":- initialization(last).\n:- write(a).", "?- write(b).\nlast :- write(c).")
    assert program.output == "abc"


def test_halt_in_a_directive_stops_the_loading():
    program = Program(":- write(a), halt.\n:- write(b).", ":- write(c).")
    assert (program.output, program.faults) == ("a", [])


def test_a_directive_that_fails_or_raises_is_reported_at_its_line():
    program = Program(":- fail.\n:- X is 1/0, write(X).\n:- nope.\np(1).\n3.\nX :- X.")
    assert program.faults == [("warning", 1), *[("error", line) for line in (2, 3, 5, 6)]]
    assert program.values("p(X)") == ["1"]


def test_operators_and_flags_reach_later_cells_and_queries():
    program = Program(
        ":- op(700, xfx, likes).\n:- set_prolog_flag(double_quotes, codes).", 'a likes "b".'
    )
    assert program.values("?- a likes X.") == ["[98]"]


def test_conditional_compilation_nests_and_ignores_what_it_skips():
    program = Program("""
        :- if(fail).
          p(1). this is not ( Prolog.
          :- if(true). p(2). :- else. p(3). :- endif.
        :- elif(1 < 2).
          p(4).
          :- if(fail). p(5). :- else. p(6). :- endif.
        :- elif(true).
          p(7).
        :- else.
          p(8).
        :- endif.
        p(9).""")
    assert (program.faults, program.values("p(X)")) == ([], ["4", "6", "9"])


def test_unbalanced_conditionals_are_errors():
    assert Program(":- endif.\n:- if(true).").faults == [("error", 1), ("error", 2)]


def test_modules_and_qualifiers_are_accepted():
    program = Program("""
        :- module(mine, [p/1, op(200, xfy, ~)]).
        :- use_module(library(lists)), use_module(library(not_here), [x/1]).
        user:p(a~b).
        mine:p(X) :- lists:member(X, [1]).""")
    assert (program.faults, program.values("mine:p(X)")) == ([], ["~(a,b)", "1"])


def test_term_and_goal_expansion_rewrite_the_clauses_after_them():
    program = Program("""
        term_expansion(both(A, B), [p(A), p(B)]).
        goal_expansion(twice(X, Y), Y is 2 * X).
        both(1, 2).
        p(X) :- ( twice(4, X) ; twice(5, X) ).""")
    assert program.values("p(X)") == ["1", "2", "8", "10"]


def test_rules_with_a_double_arrow_match_without_binding_and_commit():
    program = Program("size([], N) => N = 0.\nsize([_|T], N), is_list(T) => size(T, M), N is M+1.")
    assert program.values("size([a,b], X)") == ["2"]
    assert program.error("size(L, _)").message.startswith("No `=>` rule matches size(")


def test_a_query_can_use_dots():
    assert Program().values("D = _{a:_{b:[1,2]}}, member(X, D.a.b)") == ["1", "2"]


def test_files_load_once_from_beside_the_file_that_names_them(tmp_path):
    (tmp_path / "part.pl").write_text("p(1).\n:- consult(part).\noops(.\n")
    program = Program()
    (fault,) = program.loader.load([Source(str(tmp_path / "main.pl"), ":- [part].\np(2).")])
    assert fault.place[:2] == (str(tmp_path / "part.pl"), 3)
    assert program.values("p(X)") == ["1", "2"]


def test_checking_runs_none_of_the_program():
    text = ":- op(700, xfx, likes), write(a).\n:- initialization(write(b)).\na likes Who."
    program = Program(text, checking=True)
    assert (program.output, program.faults) == ("", [("warning", 3)])


def test_fallback_operators_are_tried_only_after_a_syntax_error():
    class WithActions(Loader):
        def fallback_operators(self):
            return Operators().add_all([(1150, "fx", "action")])

    program = Program("p(X) :- X = action - 1.\naction b.", loader=WithActions)
    assert (program.values("p(X)"), program.values("action(X)")) == (["action-1"], ["b"])


def test_a_library_is_read_with_its_own_operators():
    terms = [term for term, _ in read_library(":- op(200, xfy, ~).\na ~ b.\nc --> [].")]
    assert [term[0] for term in terms] == ["~", ":-"]


def test_terms_and_bytes_go_to_a_file_and_come_back(tmp_path):
    program = Program(f"file('{tmp_path / 'data'}').")
    goal = """file(F), tell(F), writeq(p('é')), write('.\n'), told,
              open(F, append, S), portray_clause(S, q), close(S),
              see(F), read(A), seen, read_file_to_terms(F, Ts, []), X = A-Ts"""
    assert program.values(goal) == ["p(é)-[p(é),q]"]
    goal = """file(F), open(F, write, O, [type(binary)]), put_byte(O, 200), close(O),
              open(F, read, I, [type(binary)]), get_byte(I, A), peek_byte(I, B), X = A/B"""
    assert program.values(goal) == ["200/ -1"]
    assert "not UTF-8" in program.error("file(F), read_file_to_string(F, _, [])").message


def test_a_listing_keeps_the_names_of_variables():
    program = Program("p(Item, _) :- Item > 0.\n:- listing(p/2).")
    assert program.output == "p(Item, _) :-\n    Item>0.\n\n"


def test_a_listing_shows_a_probabilistic_clause_as_it_was_written():
    program = Program("c(h):0.5 ; c(t):0.5.\n:- listing(c/1).", loader=ModelLoader)
    assert program.output == "c(h):0.5 ; c(t):0.5.\n\n"


def test_print_message_shows_warnings_and_uses_the_programs_own_wording():
    program = Program("""
        prolog:message(odd(N)) --> ['~d is odd'-[N]].
        :- print_message(warning, odd(3)), print_message(informational, format("a~w", [b])).""")
    assert program.reports == [{"type": "warning", "message": "3 is odd"}]
    assert program.output == "% ab\n"


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ("ancestr(a, _)", "Unknown predicate ancestr/2. Did you mean ancestor/2?"),
        ("ancestor(a)", "There is ancestor/2"),
        ("lenght([], _)", "Did you mean length/2?"),
        ("apend([], [], _)", "append/3"),
        ("atom_length(_, _)", "not sufficiently instantiated in atom_length/2"),
        ("atom_length(f(Thing), _)", "The goal is `atom_length(f(Thing), _)`."),
        ("X is foo + 1", "needs a number, but found the atom foo"),
        ("X is foo(1)", "no function foo/1"),
        ("X is 1 / 0", "Division by zero"),
        ("assertz(ancestor(a, b))", ":- dynamic ancestor/2."),
        ("assertz(atom_length(a, b))", "built in"),
        ("X = _{a:1}.b", "There is no key b in _{a:1}"),
        ('format("~w ~w", [a])', "more directives"),
        ("term_to_atom(_, 'a b')", 'in the text "a b"'),
        ("throw(oops(1))", "Unhandled exception: oops(1)"),
        ("throw(error(type_error(_, _), context(_:_/_, _)))", "Type error"),
        ("numlist(1, 9999, L), atom_length(f(L), _)", "..."),
    ],
)
def test_an_error_is_a_sentence(goal, words):
    found = Program("ancestor(a, b).").error(goal)
    assert words in found.message
    assert len(found.message) < 300
    assert found.place.cell == "q1"


def test_an_error_in_a_clause_points_at_its_goal():
    program = Program("p(X) :-\n    q,\n    Y is X + 1, write(Y).\nq.")
    found = program.error("p(_)")
    assert found.place == ("p1", 3, 7)
    assert found.message.endswith("The goal is `Y is X+1`.")
