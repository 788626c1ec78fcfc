"""A large fit's chains, each by itself: the digits never depend on where they ran."""

import pickle
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor

import numpy as np
import pytest
from fitting import is_near

from hornbook.circuits.tape import operations
from hornbook.circuits.tape.places import product
from hornbook.inference.parallel import executors
from hornbook.inference.posterior.samplers import stretches
from hornbook.prolog.functions import FUNCTIONS
from models import Loaded

LEVEL = """
level(M):normal(M, 0, 1).
reading(_, Y):normal(Y, M, 1) :- level(M).
seen :- reading(1, 1.0), reading(2, 2.0), reading(3, 3.0).
"""
HIERARCHY = """
spread(S):gamma(S, 4, 0.25).
level(_, M):normal(M, 0, S) :- spread(S).
reading(G, Y):normal(Y, M, 0.3) :- level(G, M).
seen :- reading(1, 1.0), reading(2, -1.0), reading(3, 0.5).
"""
TWO_MODES = """
level(M):normal(M, 0, 2).
reading(Y):normal(Y, Square, 0.3) :- level(M), Square is M*M.
seen :- reading(4.0).
"""
GOAL = "posterior(level(M), seen)"


class Counting(Executor):
    """It loses every task after the first `lasts`."""

    def __init__(self, executor, lasts=np.inf, counts_sender=False):
        self.executor, self.lasts, self.counts_sender = executor, lasts, counts_sender
        self.futures = []

    def submit(self, *call):
        if len(self.futures) < self.lasts:
            future = self.executor.submit(*call)
        else:
            (future := Future()).set_exception(BrokenExecutor())
        self.futures.append(future)
        return future


@pytest.fixture(scope="module")
def pool():
    with executors.processes(2) as (executor, _):
        yield executor


@pytest.fixture
def every_fit_is_large(monkeypatch):
    monkeypatch.setattr(stretches, "_LEAST_NODES_A_GROUP", 0)


def loaded(text, executor=None):
    program = Loaded(text)
    if executor:
        program.machine.workers.use(executor, 2, worthwhile_seconds=0)
    return program


def rows(text, goal=GOAL, executor=None):
    program = loaded(text, executor)
    program.ask(goal)
    return program.reports[-1]["rows"]


@pytest.mark.parametrize(
    ("text", "goal", "mean"),
    [(LEVEL, GOAL, 1.5), (TWO_MODES, GOAL, 0), (HIERARCHY, "posterior(level(3, M), seen)", 0.4407)],
    ids=["smooth", "two modes", "hierarchy"],
)
def test_workers_give_the_digits_of_one_core(text, goal, mean, pool, every_fit_is_large):
    alone = rows(text, goal)
    assert rows(text, goal, counting := Counting(pool)) == alone
    assert len(counting.futures) > 8
    assert not any(future.exception() for future in counting.futures)
    assert is_near(alone[0], mean)


def test_lost_workers_threads_and_a_sender_that_shares_change_no_digit(pool, every_fit_is_large):
    alone = rows(LEVEL)
    with ThreadPoolExecutor(2) as threads:
        for executor in (Counting(pool, lasts=5), Counting(pool, counts_sender=True), threads):
            assert rows(LEVEL, executor=executor) == alone


def test_stop_keeps_the_stretches_that_workers_have_finished(pool, every_fit_is_large):
    class Stopped(Counting):
        def submit(self, *call):
            if len(self.futures) == 30:
                raise KeyboardInterrupt
            return super().submit(*call)

    program = loaded(LEVEL, Stopped(pool))
    with pytest.raises(KeyboardInterrupt):
        program.ask(GOAL)
    assert program.reports[-1]["partial"]
    assert is_near(program.reports[-1]["rows"][0], 1.5)


def test_only_a_fit_with_much_data_is_split(pool):
    text = """
    level(M):normal(M, 0, 1).
    flag(I):P :- level(M), P is 1/(1 + exp(-M*I/16000)).
    seen :- forall(between(1, 16000, I), (I mod 3 > 0 -> flag(I) ; \\+ flag(I))).
    """
    rows(LEVEL, executor=(counting := Counting(pool)))
    assert not counting.futures
    (row,) = rows(text, executor=counting)
    assert counting.futures
    index, grid = np.arange(1, 16001), np.linspace(0.8, 1.3, 101)
    signed = np.where(index % 3, index, -index) / 16000
    logs = np.array([-np.logaddexp(0, -m * signed).sum() - m * m / 2 for m in grid])
    assert is_near(row, np.average(grid, weights=np.exp(logs - logs.max())))


@pytest.mark.parametrize("shape", [(3, 5000), (5000, 3), (1, 5000), (5000, 1)])
def test_a_long_product_with_one_column_is_the_matrix_product(shape):
    rng = np.random.default_rng(1)
    matrix, source = rng.normal(size=shape), rng.normal(size=(shape[1], 1))
    product(matrix, source, out := np.empty((shape[0], 1)))()
    assert np.allclose(out, matrix @ source)


def test_every_operation_can_go_to_a_worker():
    found = [*vars(operations).values(), *[operations.of_prolog(*key) for key in FUNCTIONS]]
    for operation in [each for each in found if type(each) is operations.Operation]:
        assert pickle.loads(pickle.dumps(operation)) is operation
