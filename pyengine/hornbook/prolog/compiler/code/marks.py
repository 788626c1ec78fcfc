"""The pass that makes the trail explicit.

A place that failure comes back to takes its mark just before the first binding, and undoes only
if a binding can have been made. So a clause that merely reads its arguments never sees the trail.
"""

from dataclasses import dataclass, field
from typing import TypeAlias

from .instructions import (
    Assign,
    Bind,
    Block,
    Commit,
    Cond,
    Each,
    If,
    Instruction,
    KeepMark,
    Require,
    Try,
    Undo,
    Unify,
    at,
    completes,
)

_NO, _MAYBE, _YES = range(3)
_TOP = "trail[-1]"


@dataclass(eq=False)
class _Point:
    mark: str
    starts_empty: bool = False  # whether its local is read where it may not have been set
    failures: list["_Taken"] = field(default_factory=list)


# Whether each point's mark has been taken, the innermost last.
_Taken: TypeAlias = dict[_Point, int]


def place_marks(block: Block) -> Block:
    return _walk(block, {}, None, False)


def _meet(taken: _Taken, paths: list[_Taken]) -> None:
    for point in taken if paths else ():
        states = {path.get(point, taken[point]) for path in paths}
        taken[point] = states.pop() if len(states) == 1 else _MAYBE


def _take(taken: _Taken, state: int) -> list[tuple[str, str]]:
    """The assignments that must come before a binding."""
    assignments = []
    for point, old in taken.items():
        if old != _YES:
            point.starts_empty |= old == _MAYBE
            assignments.append((point.mark, f"{point.mark} or {_TOP}" if old else _TOP))
            taken[point] = state
    return assignments


def _undoing(point: _Point) -> Block:
    states = {taken[point] for taken in point.failures}
    if states <= {_NO}:
        return []
    if states == {_YES}:
        return [Undo(point.mark)]
    point.starts_empty = True
    return [If(point.mark, [Undo(point.mark)], [])]


def _start(point: _Point) -> Block:
    return [Assign(point.mark, "None")] if point.starts_empty else []


def _commits_next(rest: Block, at_the_end: bool) -> bool:
    for instruction in rest:
        if type(instruction) is Commit:
            return True
        if instruction.fails or type(instruction) in (KeepMark, If, Try, Cond):
            return False
    return at_the_end


def _walk(block: Block, taken: _Taken, catcher: _Point | None, commits: bool) -> Block:
    """`taken` is kept up to date. `commits` says that nothing after the block can fail."""
    done: Block = []
    for position, instruction in enumerate(block, 1):
        if type(instruction) is Commit:
            taken, catcher = {}, None
        elif type(instruction) is If:
            ends = bool(taken) and _commits_next(block[position:], commits)
            done.append(_branches(instruction, taken, catcher, ends))
            continue
        elif isinstance(instruction, Try | Cond | Each):
            done += _around_point(instruction, taken, catcher)
            continue
        elif type(instruction) is Unify:
            instruction = _unification(instruction, taken)
        elif taken and (
            type(instruction) is KeepMark
            or (type(instruction) is Assign and instruction.binds)
            or (type(instruction) is Bind and not _commits_next(block[position:], commits))
        ):
            done += [Assign(*assignment) for assignment in _take(taken, _YES)]
        if instruction.fails and catcher:
            catcher.failures.append(dict(taken))
        if type(instruction) is not KeepMark:
            done.append(instruction)
    return done


def _unification(unify: Unify, taken: _Taken) -> Instruction:
    state = _MAYBE if unify.same or unify.possible else _YES
    marks = [f"({mark} := {value})" for mark, value in _take(taken, state)]
    test = " and ".join(filter(None, [unify.possible, *marks, unify.call]))
    return at(unify.site, Require(f"({unify.same} or {test})" if unify.same else test))


def _branches(choice: If, taken: _Taken, catcher: _Point | None, commits: bool) -> Instruction:
    first, second = dict(taken), dict(taken)
    then = _walk(choice.then, first, catcher, commits)
    otherwise = _walk(choice.otherwise, second, catcher, commits)
    _meet(taken, [first] * completes(then) + [second] * completes(otherwise))
    return at(choice.site, If(choice.test, then, otherwise))


def _around_point(node: Try | Cond | Each, taken: _Taken, catcher: _Point | None) -> Block:
    point = _Point(node.mark or "")
    if isinstance(node, Try):  # it undoes all its own bindings, so outer points need no mark
        block = _walk(node.block, {point: _NO}, point, False)
        undo = _undoing(point)
        return [*_start(point), Try(node.mark, block), *undo]
    inner = {**taken, point: _NO} if node.mark else dict(taken)
    failed = dict(taken)
    block = _walk(node.condition if isinstance(node, Cond) else node.block, inner, point, False)
    inner.pop(point, None)
    undo = _undoing(point) if node.mark else []
    # A failure is undone, so the outer marks are needed no more than they were before.
    if isinstance(node, Each):
        if catcher:
            catcher.failures.append(failed)
        taken.update(inner)
        loop = Each(node.mark, node.target, node.source, _start(point) + block, undo)
        return [at(node.site, loop)]
    then = _walk(node.then, inner, catcher, False)
    otherwise = _walk(node.otherwise, failed, catcher, False)
    _meet(taken, [inner] * completes(then) + [failed] * completes(otherwise))
    return [*_start(point), at(node.site, Cond(node.mark, block, then, undo + otherwise))]
