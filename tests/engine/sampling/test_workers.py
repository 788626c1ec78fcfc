"""Chunks on other workers: the digits never depend on where they ran."""

import os
import pickle
import signal
from concurrent.futures import Executor, ThreadPoolExecutor

import pytest

from hornbook.inference.parallel import executors
from hornbook.terms.reader import read_term
from hornbook.terms.term import make_list
from hornbook.terms.walk import from_variant_key, variant_key
from models import Loaded

MODEL = """
:- dynamic offset/1.
values(c, [h, t]).
:- set_sw(c, [0.3, 0.7]).
worn:0.2. damp:0.3.
squeak :- worn.
squeak :- damp.
level(M):gaussian(M, 0, 4).
noise(M, Y):gaussian(Y, M, 1).
reading(Y) :- level(M), noise(M, Y).
0.5::link(a,b). 0.5::link(b,a).
path(X,Y) :- path(X,Z), link(Z,Y).
path(X,Y) :- link(X,Y).
"""
GOALS = [
    "mc_lw_expectation(level(M), reading(2.0), 300000, M, X)",
    "assertz(offset(3)), mc_expectation((offset(O), random(U), V is O + U), 600, V, X)",
    "mc_sample_arg((msw(c, C), path(a, P), random(_)), 600, f(C, P), X)",
    "mc_rejection_sample(worn, (do(damp), squeak), 300000, X)",
    "mc_mh_sample(worn, squeak, 200000, X)",
    "mc_prob(worn, X)",
]


def with_workers(executor, count, text=MODEL):
    program = Loaded(text)
    program.machine.workers.use(executor, count, worthwhile_seconds=0)
    return program


@pytest.fixture(scope="module")
def pool():
    with executors.processes(2) as opened:
        yield opened


@pytest.mark.parametrize("goal", GOALS)
def test_processes_give_the_digits_of_one_worker(goal, pool):
    alone, shared = Loaded(MODEL), with_workers(*pool)
    assert shared.ask(goal) == alone.ask(goal)
    assert shared.reports[-1] == {**alone.reports[-1], "workers": 2}


class LateExecutor(Executor):
    """Like the page's pool, it leaves a share to the sender; and no result is ever there early."""

    counts_sender = True

    def __init__(self, executor):
        self.executor, self.chunks = executor, 0

    def submit(self, function, program, task):
        self.chunks += len(pickle.loads(task)[1])
        future = self.executor.submit(function, program, task)
        future.done = lambda: False
        return future


@pytest.mark.parametrize("goal", GOALS)
def test_a_sender_that_samples_while_it_waits_changes_no_digit(goal, pool):
    assert with_workers(LateExecutor(pool[0]), 1).ask(goal) == Loaded(MODEL).ask(goal)


def test_a_sender_that_samples_while_it_waits_takes_a_share_of_the_chunks(pool):
    sharing, waiting = LateExecutor(pool[0]), LateExecutor(pool[0])
    waiting.counts_sender = False
    for executor in (sharing, waiting):
        with_workers(executor, 1).ask("mc_sample(worn, 1000000, X)")
    assert 0 < sharing.chunks < waiting.chunks


def test_an_error_met_ahead_of_its_turn_is_the_error_of_one_worker(pool):
    text = "u(U):uniform_dens(U, -0.00001, 1).\nx(X):gaussian(X, 0, V) :- u(V)."
    goal = "mc_expectation(x(X), 1000000, X, _)"
    assert with_workers(LateExecutor(pool[0]), 1, text).error(goal) == Loaded(text).error(goal)


def test_a_program_with_side_effects_stays_on_one_worker_and_says_so(pool):
    program = with_workers(*pool)
    estimate = program.estimate("mc_sample((worn, write(x)), 600, X)")
    assert estimate["workers"] == 1
    assert estimate["notes"] == ["The program has side effects, so it ran on one worker."]
    assert len("".join(program.output)) == round(600 * estimate["value"])


def test_an_error_on_a_worker_is_the_error_of_one_worker(pool):
    text = "v(-1):0.00001 ; v(1):0.99999.\nx(X):gaussian(X, 0, V) :- v(V)."
    goal = "mc_expectation(x(X), 2000000, X, _)"
    assert with_workers(*pool, text).error(goal) == Loaded(text).error(goal)


def test_threads_and_closed_pools_change_nothing():
    expected = Loaded(MODEL).ask(GOALS[0])
    with ThreadPoolExecutor(2) as threads:
        assert with_workers(threads, 2).ask(GOALS[0]) == expected
    assert with_workers(threads, 2).ask(GOALS[0]) == expected


def test_a_dask_cluster_gives_the_same_digits_though_a_worker_is_lost_in_mid_run(monkeypatch):
    distributed = pytest.importorskip("distributed")
    goal = "mc_expectation(level(M), 1000000, M, X)"
    local = distributed.LocalCluster(
        n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with local, executors.cluster(local.scheduler_address) as (executor, count):
        submit, sent = executor.submit, []

        def submit_then_lose_a_worker(*arguments):
            sent.append(submit(*arguments))
            if len(sent) == 3:
                os.kill(local.workers[0].pid, signal.SIGKILL)
            return sent[-1]

        monkeypatch.setattr(executor, "submit", submit_then_lose_a_worker)
        program = with_workers(executor, count)
        assert program.ask(goal) == Loaded(MODEL).ask(goal)
    assert len(sent) > 3
    assert program.reports[-1]["workers"] == 2


def test_a_flat_term_comes_back_as_it_was_at_any_depth():
    term = read_term('f(X, [1, 1.0, "s", a|Y], g(X, Y, h(_))).').term
    for original in (term, make_list(range(100_000))):
        assert variant_key(from_variant_key(variant_key(original))) == variant_key(original)
