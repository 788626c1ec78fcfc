"""The pass that makes failure explicit, in a language that has no goto.

Where failure is final it returns FAIL. Elsewhere the code that follows a test is nested under it,
and to fail is to fall out of the nest. A flag is used only where two ways of succeeding meet.
"""

from collections.abc import Callable

from .instructions import (
    Assign,
    Block,
    Catch,
    Commit,
    Cond,
    Each,
    Fail,
    If,
    Instruction,
    Jump,
    Repeat,
    Require,
    Return,
    Try,
    Unpack,
    at,
    completes,
    fails,
)

_GIVE_UP = Return("FAIL")


class Structure:
    def __init__(self, new_local: Callable[[str], str]) -> None:
        self._new_local = new_local
        self._depth = 0

    def _flag(self, hint: str) -> str:
        """A flag is read straight after the block that sets it, so one for each depth serves."""
        return self._new_local(f"{hint}{self._depth}")

    def of(self, block: Block, final: bool = True) -> Block:
        self._depth += 1
        whole: Block = []
        done = whole  # the innermost block so far
        pending = block[::-1]
        while pending:
            step = pending.pop()
            if type(step) is Require:
                test = step.test
                while pending and type(more := pending[-1]) is Require and more.site is step.site:
                    test = f"{test} and {more.test}"
                    pending.pop()
                node = If(test, [], [_GIVE_UP] if final else [])
                done.append(at(step.site, node))
                done = done if final else node.then
            elif type(step) is Unpack and step.fails:
                unpack = Unpack(step.parts, step.local)
                catch = Catch([unpack], "ValueError", [_GIVE_UP] if final else [], [])
                done.append(catch)
                done = done if final else catch.otherwise
            elif type(step) is If:
                self._branch(step, done, pending, final)
            elif type(step) is Cond:
                pending += self._condition(step, final)[::-1]
            elif type(step) is Try:
                done += self.of(step.block, False)
            elif type(step) is Each:
                pending += self._loop(step)[::-1]
            elif type(step) is Commit:
                final = True
            elif type(step) is Fail:
                done += [_GIVE_UP] * final
                break
            else:
                done.append(step)
        self._depth -= 1
        return whole

    def _branch(self, step: If, done: Block, pending: Block, final: bool) -> None:
        then, otherwise = step.then, step.otherwise
        if step.fails and step.completes and pending and not final:
            rest = pending[::-1]
            pending.clear()
            if completes(then) and completes(otherwise) and not _is_trivial(rest):
                flag = self._flag("ok")
                done.append(Assign(flag, "False"))
                pending += [*reversed(rest), Require(flag)]
                rest = [Assign(flag, "True")]
            then, otherwise = (part + rest * completes(part) for part in (then, otherwise))
        done.append(at(step.site, If(step.test, self.of(then, final), self.of(otherwise, final))))

    def _condition(self, step: Cond, final: bool) -> Block:
        condition, then, otherwise = step.condition, step.then, step.otherwise
        sure = next((n for n, part in enumerate(condition) if part.fails), len(condition))
        before, condition = condition[:sure], condition[sure:]
        if not condition:
            return before + then
        tests = [p.test for p in condition if type(p) is Require and p.site is condition[0].site]
        if len(tests) == len(condition):
            return [*before, at(condition[0].site, If(" and ".join(tests), then, otherwise))]
        if not completes(condition):
            return [*before, Try("", condition), *otherwise]
        if not completes(then) and (final or not fails(then)):
            return [*before, Try("", [*condition, Commit(), *then]), *otherwise]
        flag = self._flag("found")
        attempt = Try("", [*condition, Assign(flag, "True")])
        return [*before, Assign(flag, "False"), attempt, If(flag, then, otherwise)]

    def _loop(self, step: Each) -> Block:
        flag = self._flag("found") if step.completes else None
        block, target, choice = step.block, step.target, step.source
        if flag:
            cut: Block = [] if step.mark else [Assign(choice, "None")]
            block = [*block, Assign(flag, "True"), *cut, Jump("break")]
        block = self.of(block, False)
        if step.mark:
            loop = Repeat(f"for {target} in {step.source}", block + step.undo)
        else:
            loop = Repeat(f"while {choice} is not FAIL", _over_solutions(step, block))
        at(step.site, loop)
        return [Assign(flag, "False"), loop, Require(flag)] if flag else [loop, Fail()]


def _is_trivial(block: Block) -> bool:
    """Whether a block is as well written out twice."""
    return len(block) <= 4 and all(type(step) in (Assign, Commit, Return, Jump) for step in block)


def _over_solutions(step: Each, block: Block) -> Block:
    value, choice = step.target, step.source
    signalled: Block = [at(step.site, Assign(choice, f"settle({choice})")), Jump("continue")]
    take: Instruction = If(
        f"type({choice}) is not list",
        [Assign(value, choice), Assign(choice, "None")],
        [If(f"type({value} := {choice}[0]) is Signal", signalled, [])],
    )
    retry = Assign(choice, f"{choice}[1]({choice}) if {choice} else FAIL")
    return [take, *block, at(step.site, retry)]
