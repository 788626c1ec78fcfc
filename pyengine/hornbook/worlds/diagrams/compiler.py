"""From formulas to diagrams. No one variable order suits every model, so a few of them race."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter

from .diagram import Node, Outgrown
from .formulas import Formulas
from .network import Network
from .ordering import Walks, by_first_use, by_last_use, plan
from .sweep import Paused, Sweep

_EASY_WORK_PER_GATE = 12
_TURN = 10_000
_LEADERS_SHARE = 4
# After this fraction of the limit, a race ends if all have so many times the limit still to do.
_TRIAL, _HOPELESS = 5, 8


@dataclass
class Compiled:
    nodes: list[Node]
    roots: list[int]
    variables: dict[int, int]  # from a level to the variable that it tests


def compile_formulas(
    formulas: Formulas,
    roots: list[int],
    limit: int,
    show_progress: Callable[[float], None],
    on_top: Collection[int] = (),
    effort: int | None = None,
) -> Compiled:
    """Diagrams for the roots, with the variables `on_top` above all others.

    Raises `Outgrown` at the limit of nodes or once it is in sight, and after `effort` steps.
    """
    racers: list[Sweep] = []

    def watch() -> None:
        if len(formulas.gates) > limit:
            raise Outgrown
        if effort is not None and sum(racer.work for racer in racers) > effort:
            raise Outgrown
        show_progress(max([racer.progress for racer in racers], default=0.0))

    network = Network(formulas, roots, watch)
    walks = Walks(network)
    first, *later = walks.all()
    usual_walk = first()
    usual = plan(network, by_last_use(usual_walk))
    racers.append(Sweep(network, usual, limit, watch, below=False, on_top=on_top))
    with suppress(Paused, Outgrown):
        return _finish(racers[0], _TURN + _EASY_WORK_PER_GATE * len(network.inputs))

    others = [walk() for walk in later]
    crowding = attrgetter("crowding")
    above = min([usual] + [plan(network, by_last_use(met)) for met in others], key=crowding)
    if above is not usual:
        racers[0] = Sweep(network, above, limit, watch, below=False, on_top=on_top)
    below = min([plan(network, by_first_use(met)) for met in [usual_walk, *others]], key=crowding)
    layered = not on_top
    racers.append(Sweep(network, below, limit, watch, below=True, layered=layered, on_top=on_top))
    while racers:
        spent = sum(racer.work for racer in racers)
        if spent > limit // _TRIAL and all(r.work_ahead() > _HOPELESS * limit for r in racers):
            break
        leader = max(racers, key=attrgetter("progress"))
        for racer in racers.copy():
            try:
                return _finish(racer, _TURN * (_LEADERS_SHARE if racer is leader else 1))
            except Paused:
                continue
            except Outgrown:
                racer.diagrams.seal()
                racer.diagrams.nodes.clear()
                racers.remove(racer)
    raise Outgrown


def _finish(sweep: Sweep, allowance: int) -> Compiled:
    roots = sweep.run(allowance)
    sweep.diagrams.seal()
    variables = {level: variable for variable, level in sweep.levels.items()}
    return Compiled(sweep.diagrams.nodes, roots, variables)
