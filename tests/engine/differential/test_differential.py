from pathlib import Path

import pytest

from differential.swipl import TOPICS, Topic, hornbook_differences
from hornbook.prolog import registry
from hornbook.prolog.loader import Loader, Source
from hornbook.prolog.machine import Machine
from hornbook.terms.errors import PrologError
from hornbook.terms.reader import Reader
from hornbook.terms.term import indicator

LIBRARY = Path(registry.__file__).parent / "library"
# SWI-Prolog lacks these, ends at them, or prints something else each time.
NOT_COMPARABLE = {"halt", "time", "python_listing", "hornbook.prolog.builtins.matrix"}
NOT_COMPARABLE |= {"proof_tree", "mapdict", "put_attr", "get_attr"}


@pytest.mark.parametrize("topic", TOPICS)
def test_hornbook_gives_the_answers_recorded_from_swi_prolog(topic):
    differences = hornbook_differences(Topic(topic))
    assert not differences, "\n".join(differences)


def test_there_are_over_a_thousand_goals():
    assert sum(len(Topic(topic).goals) for topic in TOPICS) > 1000


def mentioned_predicates():
    pending = []
    for topic in map(Topic, TOPICS):
        loader = Loader(Machine(), checking=True)
        loader.load([Source("program", topic.program)])
        pending += [parsed.term for parsed in Reader(topic.program, loader.machine.operators)]
        for goal in topic.goals:
            try:
                pending.append(loader.read_query(goal.text, "goal").term)
            except PrologError:
                continue  # it needs an operator, or is a syntax error on purpose
    found = set()
    while pending:
        term = pending.pop()
        if type(term) is tuple:
            pending += term[1:]
        if type(term) in (tuple, str):
            name, arity = indicator(term)
            # A grammar rule, or a closure, is written with fewer arguments than it has.
            found |= {(name, arity), (name, arity + 2)}
    return found


def test_every_builtin_and_library_predicate_is_in_some_goal():
    libraries = Machine().libraries
    offered = {
        (name, arity)
        for (name, arity), module in libraries.exports().items()
        if libraries.files()[module].parent == LIBRARY and not {name, module} & NOT_COMPARABLE
    }
    for (name, arity), builtin in registry.BUILTINS.items():
        module = builtin.function.__module__
        if module.startswith("hornbook.prolog.") and not {name, module} & NOT_COMPARABLE:
            offered.add((name, arity))
    missing = offered - mentioned_predicates()
    assert sorted(f"{name}/{arity}" for name, arity in missing if name[0] != "$") == []
