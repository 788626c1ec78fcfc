"""The tracer's ports: printed on a terminal, and recorded for the page to step through.

The page gets them a stretch at a time. For a later stretch it has the query run again, which with
the same seed takes the same steps. So stepping needs no waiting kernel, and can go backwards.
"""

from collections.abc import Callable

from ...prolog.registry import control
from ...prolog.results import FAIL, Result, each
from ...prolog.streams import emit
from ...prolog.tracer.interpreter import Frame, Interpreter, Port
from ...prolog.tracer.proofs import Prover
from ...terms.errors import PrologError
from ...terms.place import Origin, Place
from ...terms.reader import Parsed
from ...terms.term import Term, Var, deref, indicator, list_items
from ...terms.writer import format_term
from ..machine import NotebookMachine
from .stream import Item
from .trees import proof_picture

MOST_STEPS = 1000  # in one stretch
_MOST_STRETCHES = 20
_DEEPEST_TERM = 12
_LONGEST_GOAL = 140
_STEPS_SEARCHED = 300_000


class _Names(dict[Var, str]):
    """Numbers the variables that have no name, in the order in which they are first shown."""

    numbered = 0

    def get(self, var: Var, _: object = None) -> str:
        if var not in self:
            self.numbered += 1
            self[var] = f"_{self.numbered}"
        return self[var]

    def __bool__(self) -> bool:
        return True


class _Tracer(Prover):
    def __init__(self, machine: NotebookMachine) -> None:
        super().__init__()
        self.machine = machine
        self.named: list[Term] = []
        self._names = _Names()
        self._is_on = True
        self._calls = 0

    def switch(self, on: bool) -> None:
        self._is_on = on

    def port(self, port: Port, frame: Frame) -> None:
        super().port(port, frame)
        if port == "Call":
            self._calls += 1
            frame.note = (self._calls, self._text(frame.goal))
        if self._is_on and frame.note:
            number, called = frame.note
            self.show(port, frame, number, self._text(frame.goal) if port == "Exit" else called)

    def _text(self, goal: Term) -> str:
        for _, name, value in self.named:
            if type(value := deref(value)) is Var:
                self._names[value] = name
        text = format_term(
            goal,
            self.machine.operators,
            True,
            spacing=True,
            max_depth=_DEEPEST_TERM,
            names=self._names,
        )
        return text if len(text) <= _LONGEST_GOAL else text[:_LONGEST_GOAL] + "..."

    def show(self, port: Port, frame: Frame, number: int, text: str) -> None:
        emit(self.machine, f"   {port}: ({frame.depth}) {text}\n", "user_error")

    def finish(self, ending: str, proof: Callable[[], Term] | None = None) -> None:
        """The traced goal has an answer, has failed or has raised an error."""


class _Found(BaseException):
    """Ends a query that ran again only to find a stretch."""


class _Recorder(_Tracer):
    def __init__(self, machine: NotebookMachine) -> None:
        super().__init__(machine)
        self._front = machine.reporter
        self.after = 0
        self.starts_at: Callable[[Port, Frame, int], bool] | None = None
        self._count = self._stretches = 0
        self._passed: tuple[Port, Frame, int, str] | None = None
        self._steps: list[list[object]] = []
        self._places: dict[tuple[Place, Place], int] = {}
        self._spans: dict[tuple[Origin, int], tuple[Place, Place]] = {}

    def show(self, port: Port, frame: Frame, number: int, text: str) -> None:
        self._count += 1
        if self.starts_at and not self._steps:
            if self._count <= self.after:
                return
            is_in_reach = self._count < self.after + _STEPS_SEARCHED
            if is_in_reach and not self.starts_at(port, frame, number):
                self._passed = (port, frame, number, text)
                return
        self._record(port, frame, number, text)

    def _record(self, port: Port, frame: Frame, number: int, text: str) -> None:
        span = self.span(port, frame)
        place = None if span is None else self._places.setdefault(span, len(self._places))
        predicate = "{}/{}".format(*indicator(frame.goal))
        self._steps.append([port, frame.depth, number, text, predicate, place])
        if len(self._steps) == MOST_STEPS:
            self.finish("more")
            self.is_watching = False

    def span(self, port: Port, frame: Frame) -> tuple[Place, Place] | None:
        """The clause that has held or is next to be tried; otherwise the goal in its caller."""
        own = frame.clause and frame.clause.origin
        if port in ("Exit", "Redo") and isinstance(own, Parsed):
            return own.place, own.end
        origin = frame.caller and frame.caller.origin
        if not isinstance(origin, Parsed):
            return None
        key = (origin, id(frame.source))
        if key not in self._spans:
            self._spans[key] = origin.span_of(frame.source)
        return self._spans[key]

    def finish(self, ending: str, proof: Callable[[], Term] | None = None) -> None:
        if (
            self._passed and self.after and not self._steps
        ):  # no target was met, so the search stops here
            self._record(*self._passed)
        if not self._steps:
            return
        self._stretches += 1
        item: Item = {
            "type": "trace",
            "query": self.machine.rendering.query,
            "first": self._count - len(self._steps) + 1,
            "steps": self._steps,
            "places": [[start._asdict(), end._asdict()] for start, end in self._places],
            "ending": "more" if self._stretches == _MOST_STRETCHES else ending,
        }
        if proof and (drawn := proof_picture(proof(), self._text)):
            item["proof"] = drawn
        self._steps, self._places = [], {}
        self.is_watching = self._stretches < _MOST_STRETCHES
        if self.starts_at:
            self._front(item)
            raise _Found
        self.machine.report(item)


@control("$trace(:Goal, +Names) is nondet, prints")
def trace(machine: NotebookMachine, goal: Term, names: Term) -> Result:
    rendering = machine.rendering
    if rendering.tracer is None:
        rendering.tracer = (_Recorder if rendering.draws else _Tracer)(machine)
    tracer: _Tracer = rendering.tracer
    tracer.named, base = list_items(names), Frame(None)
    tracer.switch(True)

    def outcome(step: Callable[[], Result]) -> Result:
        try:
            result = step()
        except PrologError:
            tracer.finish("error")
            raise
        if result is FAIL:
            tracer.finish("failure")
            return FAIL
        tracer.finish("answer", lambda: tracer.proof(goal, base))
        return result if result is True else [True, lambda _: outcome(lambda: result[1](result))]

    return outcome(lambda: Interpreter(machine, tracer, base).solve(goal))


@control("$trace_from(+After:int, +Targets:list, :Query)")
def trace_from(machine: NotebookMachine, after: int, targets: list[Term], query: Term) -> Result:
    """Report the stretch that starts at the first step, past number After, that meets a target.

    A target is `any`, `call(Number)`, `predicate(Indicator)` or `line(Cell, Line)`.
    """
    recorder = machine.rendering.tracer = _Recorder(machine)
    wanted = set(targets)

    def starts_at(port: Port, frame: Frame, number: int) -> bool:
        span = recorder.span(port, frame)
        predicate = ("predicate", "{}/{}".format(*indicator(frame.goal)))
        line = span and ("line", span[0].cell, span[0].line)
        return not wanted.isdisjoint(["any", ("call", number), predicate, line])

    recorder.after, recorder.starts_at = after, starts_at
    fronts = machine.output, machine.reporter
    machine.output, machine.reporter = lambda _: None, lambda _: None
    try:
        for _ in each(machine.call(query)):
            pass
    except (_Found, PrologError):
        pass
    finally:
        machine.output, machine.reporter = fronts
    return True
