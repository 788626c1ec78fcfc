"""The instruction form: what a compiled function does, with failure and the trail still implicit.

An instruction *completes*, and the next one runs; or *fails*, to the nearest `Try`, `Cond` or loop
around it; or leaves the function. Failure with nothing around it, or after a `Commit`, returns
FAIL. Operands are Python expressions, which no pass looks into.
"""

from dataclasses import dataclass, field
from typing import TypeAlias

from ..goals import Site


class Instruction:
    site: Site | None = None  # the goal to blame for an error
    fails = False  # whether it may
    completes = True


Block: TypeAlias = list[Instruction]


def fails(block: Block) -> bool:
    for instruction in block:
        if instruction.fails:
            return True
        if type(instruction) is Commit:
            break
    return False


def completes(block: Block) -> bool:
    return not block or block[-1].completes


@dataclass
class Assign(Instruction):
    target: str | None
    value: str
    binds: bool = False  # whether finding the value may bind variables, as a call may


@dataclass
class NewVar(Instruction):
    local: str


@dataclass
class Deref(Instruction):
    local: str


@dataclass
class Bind(Instruction):
    local: str  # holds an unbound variable
    value: str


@dataclass
class Unpack(Instruction):
    """Names a compound's arguments. If it `fails`, that is on another arity."""

    parts: list[str]
    local: str
    fails: bool = False


@dataclass
class Require(Instruction):
    test: str
    fails = True


@dataclass
class Unify(Instruction):
    """Requires `call`, which may bind. That is skipped if `same` holds, or `possible` does not."""

    call: str
    same: str | None = None
    possible: str | None = None
    fails = True


@dataclass
class Return(Instruction):
    value: str
    completes = False


@dataclass
class Jump(Instruction):
    keyword: str  # continue or break
    completes = False


class Fail(Instruction):
    fails = True
    completes = False


class Commit(Instruction):
    """No other clause will be tried."""


class KeepMark(Instruction):
    """Puts in the local of the `Try` around it that one's place on the trail, for a choice."""


@dataclass
class Undo(Instruction):
    mark: str


@dataclass
class If(Instruction):
    test: str
    then: Block
    otherwise: Block

    def __post_init__(self) -> None:
        self.fails = fails(self.then) or fails(self.otherwise)
        self.completes = completes(self.then) or completes(self.otherwise)


@dataclass
class Try(Instruction):
    """Completes when its block fails, with the block's bindings undone."""

    mark: str
    block: Block  # which never completes

    def __post_init__(self) -> None:
        self.completes = fails(self.block)


@dataclass
class Cond(Instruction):
    """Prolog's if-then-else."""

    mark: str
    condition: Block
    then: Block
    otherwise: Block

    def __post_init__(self) -> None:
        self.then = self.then if completes(self.condition) else []
        taken = [self.then] * completes(self.condition) + [self.otherwise] * fails(self.condition)
        self.fails, self.completes = any(map(fails, taken)), any(map(completes, taken))


@dataclass
class Each(Instruction):
    """Runs its block for each value until it completes, and fails if it never does."""

    mark: str | None  # None if the values are a call's solutions, whose choice undoes bindings
    target: str
    source: str  # an iterable, or the local that holds the call's result
    block: Block
    undo: Block = field(default_factory=list)  # before the next value
    fails = True

    def __post_init__(self) -> None:
        self.completes = completes(self.block)


# What is left of the above once failure is explicit. Nothing inside these fails.


@dataclass
class Repeat(Instruction):
    header: str  # `while ...` or `for ... in ...`
    block: Block


@dataclass
class Catch(Instruction):
    block: Block
    exception: str
    handler: Block
    otherwise: Block


def at(site: Site | None, instruction: Instruction) -> Instruction:
    instruction.site = site
    return instruction
