"""Formulas over the outcomes of variables, cheap enough to make several for each row of a table.

An event is an integer: twice the number of a gate, plus 1 if it is negated. A gate is a conjunction
of two events, or says that a variable has one of the outcomes in a mask. The mask of a negated
gate is negative: it holds the outcome `OTHER`, which stands for every one that is not listed.
"""

from typing import TypeAlias

FALSE, TRUE = 0, 1
OTHER = -1
_MOST_IMPLIED = 16

Masks: TypeAlias = dict[int, int]  # by variable
_NOTHING: Masks = {}


def allows(mask: int, outcome: int) -> bool:
    return mask < 0 if outcome == OTHER else bool(mask >> outcome & 1)


class Events:
    """A contradiction is seen if it lies in a few of the outcomes that a conjunction implies.
    Any other survives until the formula is summed, which costs time and no accuracy."""

    def __init__(self) -> None:
        # By gate: two events; or the complement of a variable's number, and a mask.
        self.gates: list[tuple[int, int]] = [(0, 0)]
        # By gate: the range of the variables under it.
        self.oldest = [0]
        self.newest = [-1]
        self._implied: dict[int, Masks] = {}  # by event
        self._numbers: dict[tuple[int, int], int] = {}
        self._assuming: dict[tuple[int, int], int] = {}

    def literal(self, variable: int, mask: int, can_clash: bool = True) -> int:
        if mask < 0:
            return self.literal(variable, ~mask, can_clash) ^ 1
        if not mask:
            return FALSE
        event = self._numbers.get(gate := (~variable, mask))
        if event is None:
            event = self._numbers[gate] = self._add(gate, variable, variable)
            if can_clash:
                self._implied[event] = {variable: mask}
                self._implied[event ^ 1] = {variable: ~mask}
        return event

    def as_literal(self, event: int) -> tuple[int, int] | None:
        """The variable and the mask, if the event is about one variable only."""
        first, mask = self.gates[event >> 1]
        return (~first, ~mask if event & 1 else mask) if first < 0 else None

    def _add(self, gate: tuple[int, int], oldest: int, newest: int) -> int:
        self.gates.append(gate)
        self.oldest.append(oldest)
        self.newest.append(newest)
        return 2 * len(self.gates) - 2

    def both(self, a: int, b: int) -> int:
        if a < 2:
            return b if a else FALSE
        if b < 2 or a == b:
            return a if b else FALSE
        event = self._numbers.get((a, b))
        if event is None:
            event = self._numbers[a, b] = self._conjoin(a, b)
        return event

    def _conjoin(self, a: int, b: int) -> int:
        x, y, gates = a >> 1, b >> 1, self.gates
        if x == y:
            return FALSE
        if gates[x][0] == gates[y][0] < 0:
            masks = [~gates[e >> 1][1] if e & 1 else gates[e >> 1][1] for e in (a, b)]
            return self.literal(~gates[x][0], masks[0] & masks[1])
        if self.newest[y] >= self.oldest[x] and self.newest[x] >= self.oldest[y]:
            if self._extends(b, a):
                return b
            if not a & 1 and gates[x][0] >= 0 and gates[x][1] >> 1 == y:
                return a if gates[x][1] == b else FALSE
        these, those = self._implied.get(a, _NOTHING), self._implied.get(b, _NOTHING)
        implied = these or those
        if these and those:
            implied = these.copy()
            for variable, mask in those.items():
                implied[variable] = mask & implied.get(variable, -1)
                if not implied[variable]:
                    return FALSE
            if gates[y][0] < 0 and implied == these:
                return a
            # The oldest are shared by many rows, and the newest belong to this one.
            for variable in sorted(implied)[_MOST_IMPLIED // 2 : -_MOST_IMPLIED // 2]:
                del implied[variable]
        oldest, newest = min(self.oldest[x], self.oldest[y]), max(self.newest[x], self.newest[y])
        event = self._add((a, b), oldest, newest)
        if implied:
            self._implied[event] = implied
        return event

    def _extends(self, event: int, context: int) -> bool:
        """Whether an event was made by adding conditions to a context."""
        while event > context and not event & 1 and self._numbers.get((context, event)) != event:
            event = self.gates[event >> 1][0]
        return event == context or self._numbers.get((context, event)) == event

    def either(self, a: int, b: int) -> int:
        return self.both(a ^ 1, b ^ 1) ^ 1

    def without(self, a: int, b: int) -> int:
        return self.both(a, (self._given(a, b) if a > TRUE else b) ^ 1)

    def _given(self, context: int, event: int) -> int:
        """An event that was built on a context, with the context taken out."""
        if event >> 1 <= context >> 1:
            return event ^ context ^ 1 if event >> 1 == context >> 1 else event
        a, b = self.gates[event >> 1]
        if a < 0:
            return event
        if a == context:
            return b ^ (event & 1)
        result = self._assuming.get((context, event))
        if result is None:
            b = self._given(context, b) if event & 1 or b == context else b
            result = self.both(self._given(context, a), b) ^ (event & 1)
            self._assuming[context, event] = result
        return result

    def conjuncts(self, event: int, seen: set[int]) -> list[int]:
        """The parts of a conjunction, in order. `seen` gains them and the conjunctions met."""
        found = []
        pending = [event]
        while pending:
            event = pending.pop()
            if event not in seen and event != TRUE:
                seen.add(event)
                a, b = self.gates[event >> 1]
                if event & 1 or a < 0 or event == FALSE:
                    found.append(event)
                else:
                    pending += (b, a)
        return found

    def assuming(self, event: int, variable: int, outcome: int, known: dict[int, int]) -> int:
        """What is left of an event when a variable has an outcome. `known` remembers, by gate."""
        gate = event >> 1
        if not self.oldest[gate] <= variable <= self.newest[gate]:
            return event
        result = known.get(gate)
        if result is None:
            a, b = self.gates[gate]
            if a < 0:
                result = int(allows(b, outcome))
            elif result := self.assuming(a, variable, outcome, known):
                result = self.both(result, self.assuming(b, variable, outcome, known))
            known[gate] = result
        return result ^ (event & 1)

    def rewritten(self, event: int, masks: Masks, known: dict[int, int]) -> int:
        """An event where some variables lie in masks, and the gates in `known` are replaced."""
        gate = event >> 1
        result = known.get(gate) if gate else FALSE
        if result is None:
            a, b = self.gates[gate]
            if a < 0:
                mask = masks.get(~a, -1)
                result = FALSE if not mask & b else 2 * gate if mask & ~b else TRUE
            elif result := self.rewritten(a, masks, known):
                result = self.both(result, self.rewritten(b, masks, known))
            known[gate] = result
        return result ^ (event & 1)

    def first_variable(self, event: int) -> int:
        """The variable that Prolog would ask for first."""
        while event >= 0:
            event = self.gates[event >> 1][0]
        return ~event
