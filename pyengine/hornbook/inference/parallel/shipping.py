"""A program and its chunks as bytes, for a worker that has only this package installed.

The program goes as the clauses that the machine holds now, so it includes asserted facts, facts
from Python and the effect of do/1, and no directive runs twice. Terms travel flat, because pickle
recurses. A worker unpickles what it is sent: use only executors that you trust.
"""

from __future__ import annotations

import os
import pickle
import sys
import threading
from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, TypeAlias

from ...model.rules import Model, Rule
from ...prolog import registry
from ...prolog.database import Key, make_clause
from ...terms.errors import PrologError
from ...terms.operators import Operators
from ...terms.term import Term
from ...terms.walk import from_variant_key, variant_key
from ..estimates.summaries import Summary
from ..machine import InferenceMachine
from ..populations.one_by_one import own_worlds
from .chunks import Chunk, run_chunk

Flat: TypeAlias = tuple[Hashable, ...]

_PACKAGE = Path(registry.__file__).parents[1]
# A worker keeps one machine, so it runs one task at a time; its threads would gain nothing.
_ONE_AT_A_TIME = threading.Lock()
_TOKEN = os.urandom(16)


class _Predicate(NamedTuple):
    key: Key
    dynamic: bool
    tabled: bool
    table_modes: dict[int, Term]
    clauses: list[Flat]


class _Program(NamedTuple):
    sender: tuple[bytes, int]
    modules: list[str]  # that declare builtins
    operators: Operators
    flags: dict[str, Flat]
    predicates: list[_Predicate]
    model: Model  # without its rules
    rules: list[tuple[Rule, Flat]]
    switches: list[int]


def pack_program(machine: InferenceMachine) -> bytes:
    model = machine.model
    modules = [name for name in sys.modules if name in _modules_with_builtins()]
    predicates = [
        _Predicate(
            key,
            predicate.dynamic,
            predicate.tabled,
            predicate.table_modes,
            [variant_key((":-", clause.head, clause.body)) for clause in predicate.clauses],
        )
        for key, predicate in machine.predicates.items()
    ]
    return pickle.dumps(
        _Program(
            (_TOKEN, os.getpid()),
            modules,
            machine.operators,
            {name: variant_key(value) for name, value in machine.flags.items()},
            predicates,
            replace(model, rules=[]),
            [(_bare(rule), variant_key(("", *rule.annotations))) for rule in model.rules],
            [rule.id for rule in machine.switches.declared],
        )
    )


def _modules_with_builtins() -> set[str]:
    names = {builtin.function.__module__ for builtin in registry.BUILTINS.values()}
    return {name for name in names if name.startswith(f"{_PACKAGE.name}.")}


def _bare(rule: Rule) -> Rule:
    bare = Rule(rule.id, rule.kind, (), (), "true", (), rule.place)
    return replace(bare, probabilities=rule.probabilities, tolerance=rule.tolerance)


def pack(chunks: list[Chunk]) -> bytes:
    """Chunks of one question and one plan."""
    question = chunks[0].question
    terms = variant_key(("", question.query, question.argument, question.evidence))
    bare = replace(question, query="true", argument="true", evidence="true")
    return pickle.dumps((terms, [replace(chunk, question=bare) for chunk in chunks]))


@lru_cache(maxsize=1)
def _machine(packed: bytes) -> InferenceMachine:
    program: _Program = pickle.loads(packed)
    if program.sender == (_TOKEN, os.getpid()):
        raise RuntimeError("A thread cannot sample beside the query that is waiting for it.")
    for name in program.modules:
        import_module(name)
    machine = InferenceMachine()
    machine.operators = program.operators
    machine.flags.update({name: from_variant_key(flat) for name, flat in program.flags.items()})
    for key, dynamic, tabled, modes, clauses in program.predicates:
        machine.database.replace(key, [make_clause(from_variant_key(flat)) for flat in clauses])
        predicate = machine.database.redefine(key)
        predicate.dynamic, predicate.tabled, predicate.table_modes = dynamic, tabled, modes
    model = machine.model
    vars(model).update(vars(program.model))
    model.rules = [
        replace(rule, annotations=from_variant_key(flat)[1:]) for rule, flat in program.rules
    ]
    machine.switches.declared = [model.rules[rule] for rule in program.switches]
    return machine


def run_task(program: bytes, task: bytes) -> list[Summary]:
    """What a worker runs: the summary of each chunk."""
    terms, chunks = pickle.loads(task)
    with _ONE_AT_A_TIME:
        machine = _machine(program)
        _, query, argument, evidence = from_variant_key(terms)
        question = replace(chunks[0].question, query=query, argument=argument, evidence=evidence)
        summaries = [Summary() for _ in chunks]
        try:
            with machine.running(), own_worlds(machine, evidence, question.goal):
                for chunk, summary in zip(chunks, summaries, strict=True):
                    for _ in run_chunk(machine, replace(chunk, question=question), summary):
                        pass
        except PrologError:
            # Its term is not safe to pickle. The sender runs the chunk, and gets the error itself.
            raise RuntimeError("A chunk raised a Prolog error.") from None
    return summaries
