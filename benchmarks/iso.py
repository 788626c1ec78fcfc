"""ISO conformance, on the tests of a checkout of ciao-lang/iso_tests.

    python benchmarks/iso.py CHECKOUT [--failures]

Every test counts, those that Ciao itself leaves out too. They run in order on one machine, with
the default flags but for `double_quotes=codes`, and with their files in a temporary folder.
"""

import argparse
import contextlib
import re
import tempfile
from collections import Counter
from pathlib import Path

from hornbook.prolog.declarations import declare_operators
from hornbook.prolog.loader import Loader, Source
from hornbook.prolog.machine import Machine
from hornbook.terms.errors import PrologError
from hornbook.terms.operators import Operators
from hornbook.terms.reader import Reader, ReadError
from hornbook.terms.term import Term, indicator, is_compound, make_list, new_var, operands
from hornbook.terms.unify import mark, undo
from hornbook.terms.writer import format_term

# What the tests need of Ciao's libraries, and the meaning of its assertions.
HARNESS = r"""
once_port_reify(Goal, Port) :-
    catch(( call(Goal) -> Port = success ; Port = failure ), Ball, Port = exception(Ball)).
port_call(success).
port_call(exception(Ball)) :- throw(Ball).
near(X, Y, Error) :- abs(X - Y) =< Error.

'$passes'(Goal, Before, After, Properties, Outcome) :-
    ( memberchk(setup(Setup), Properties) -> once(Setup) ; true ),
    once(Before),
    (   memberchk(user_output(Expected), Properties)
    ->  with_output_to(codes(Written), once_port_reify(Goal, Port))
    ;   once_port_reify(Goal, Port)
    ),
    (   '$as_stated'(Port, After, Properties), Written = Expected
    ->  Outcome = passed
    ;   Outcome = Port-Goal
    ),
    ( memberchk(cleanup(Cleanup), Properties) -> once_port_reify(Cleanup, _) ; true ).

'$as_stated'(Port, After, Properties) :-
    (   memberchk(exception(Stated), Properties)
    ->  Port = exception(Ball), subsumes_term(Stated, Ball)
    ;   memberchk(fails, Properties)
    ->  Port == failure
    ;   Port == success, once_port_reify(After, success)
    ).
"""
_ASSERTIONS = [(1150, "fx", "test"), (1100, "xfx", "#"), (975, "xfx", "=>"), (400, "xfy", ":")]


def _split(term: Term, operator: str, otherwise: Term) -> tuple[Term, Term]:
    return term[1:] if is_compound(term, operator, 2) else (term, otherwise)


def _goal_of(assertion: Term, outcome: Term) -> tuple[str, Term]:
    """From `Head : Before => After + Properties # Comment`, of which only Head must be there."""
    assertion, _ = _split(assertion, "#", "")
    if is_compound(assertion, "=>", 2):
        call, (after, properties) = assertion[1], _split(assertion[2], "+", "true")
    else:
        (call, properties), after = _split(assertion, "+", "true"), "true"
    head, before = _split(call, ":", "true")
    if is_compound(head, "/", 2):
        head = head[1] if not head[2] else (head[1], *[new_var() for _ in range(head[2])])
    stated = make_list(operands(properties, ","))
    return indicator(head)[0], ("$passes", head, before, after, stated, outcome)


def _add(machine: Machine, clause: Term) -> None:
    """The tests define stand-ins, which fail, for the ISO predicates that Ciao lacks."""
    if not machine.may_be_builtin(indicator(_split(clause, ":-", "true")[0])):
        with contextlib.suppress(PrologError):
            machine.add_clause(clause)


def _load(machine: Machine, text: str) -> list[Term]:
    """Add the clauses, and give the assertions."""
    operators = Operators()
    for declaration in _ASSERTIONS:
        declare_operators(operators, *declaration)
    text = re.sub(r'# "\[ISO.*"\.', '# "".', text)  # a comment's backslashes are not escapes
    reader = Reader(text, operators, double_quotes="codes")
    assertions: list[Term] = []
    while True:
        with contextlib.suppress(ReadError):  # its test then fails
            if (parsed := reader.read()) is None:
                return assertions
            if not is_compound(parsed.term, ":-", 1):
                _add(machine, parsed.term)
            elif is_compound(directive := parsed.term[1], "test", 1):
                assertions.append(directive[1])
            elif is_compound(directive, "dynamic", 1):
                machine.once(directive)


def run(text: str) -> dict[str, str | None]:
    """For each test, what went wrong, or None."""
    machine = Machine()
    machine.output = lambda _: None
    Loader(machine).load([Source("harness", HARNESS)])
    machine.flags["double_quotes"] = "codes"
    results: dict[str, str | None] = dict.fromkeys(
        re.findall(r"(?m)^:- ?test (\w+)", text), "its assertion cannot be read"
    )
    for assertion in _load(machine, text):
        outcome, start = new_var(), mark()
        name, goal = _goal_of(assertion, outcome)
        try:
            machine.once(("call_with_time_limit", 5, goal))
            shown = format_term(outcome, quoted=True, max_length=150)
        except PrologError as error:
            shown = f"in its setup: {error}"
        results[name] = None if shown == "passed" else shown
        undo(start)
        machine.once((",", ("set_input", "user_input"), ("set_output", "user_output")))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--failures", action="store_true", help="list the tests that fail")
    options = parser.parse_args()
    text = (options.checkout / "src/iso_tests.pl").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        results = run(re.sub(r"'/(tmp|dev)/", f"'{folder}/", text))
    failures = {name: why for name, why in results.items() if why}
    for name, why in failures.items() if options.failures else ():
        print(f"{name}: {why}")
    topics = Counter(re.sub(r"_?test.*", "", name) for name in failures)
    most = ", ".join(f"{topic} {count}" for topic, count in topics.most_common(6))
    print("| Tests | Passed | Most failures |\n|--:|--:|---|")
    print(f"| {len(results)} | {len(results) - len(failures)} | {most} |")


if __name__ == "__main__":
    main()
