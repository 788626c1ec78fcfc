"""Which of the shared variables a Python cell reads and writes.

Reads come from the compiled code, and from that of the functions and classes that it can reach.
Writes come from comparing the variables before and after. Neither slows the cell's own code.
"""

import dis
import sys
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from ..uses import Uses

_MOST_PARTS = 200_000  # of a value, in which a change is looked for
_SCALARS = frozenset([int, float, str, bool, bytes, complex, type(None)])
_ABSENT = object()


class Watch:
    """Made before a cell's code runs, and finished after it."""

    def __init__(self, namespace: dict[str, Any], codes: Iterable[CodeType]) -> None:
        self._namespace = namespace
        self._before = dict(namespace)
        self._assigned: set[str] = set()
        wanted: set[str] = set()
        for code in codes:
            wanted |= self._inputs(code)
        self._read = _reachable(wanted, namespace, self._assigned - wanted)
        self._prints = {name: _fingerprint(namespace[name]) for name in self._read & set(namespace)}

    def _inputs(self, code: CodeType) -> set[str]:
        """The names that top-level code loads before it has surely stored them."""
        loaded: set[str] = set()
        conditional_until, is_loop_variable = 0, False
        for step in dis.get_instructions(code):
            if step.opname in ("LOAD_NAME", "LOAD_GLOBAL") and step.argval not in self._assigned:
                loaded.add(step.argval)
            elif step.opname == "STORE_NAME" and (
                step.offset >= conditional_until or is_loop_variable
            ):
                self._assigned.add(step.argval)
            elif step.opname.startswith("POP_JUMP"):
                conditional_until = max(conditional_until, step.argval)
            is_loop_variable = step.opname == "FOR_ITER" or (
                is_loop_variable and step.opname in ("UNPACK_SEQUENCE", "STORE_NAME")
            )
        inner = {name for each in _nested(code) for name in _globals_of(each)}
        return loaded | (inner - self._assigned)

    def finish(self, uses: Uses, provided: Iterable[str]) -> None:
        now, before = self._namespace, self._before
        written = {n for n in now | before if now.get(n, _ABSENT) is not before.get(n, _ABSENT)}
        written |= self._assigned & set(now)
        written |= {
            name
            for name in self._prints.keys() - written - set(provided)
            if _fingerprint(now[name]) != self._prints[name]
        }
        builtins = vars(sys.modules["builtins"]).keys() - before.keys()
        for name in self._read - builtins - set(provided):
            if (name in before or name not in now) and not name.startswith("__"):
                uses.reads.add(f"variable {name}")
        for name in written:
            if not name.startswith("__"):
                uses.write("variable", name)


def variables_behind(function: object, namespace: dict[str, Any]) -> set[str]:
    """The shared variables that a call of the function can read."""
    return _reachable(_used_by(function, namespace), namespace, set()) & set(namespace)


def _reachable(names: set[str], namespace: dict[str, Any], own: set[str]) -> set[str]:
    found, pending = set(names), list(names)
    while pending:
        new = _used_by(namespace.get(pending.pop()), namespace) - found - own
        found |= new
        pending += new
    return found


def _used_by(value: object, namespace: dict[str, Any]) -> set[str]:
    """The globals of the cells' own functions in a value: a function, a class or an instance."""
    kind = value if isinstance(value, type) else type(value)
    own_classes = [base for base in kind.__mro__ if base.__module__ == "__main__"]
    parts = [value, *(member for base in own_classes for member in vars(base).values())]
    if type(value) in (list, tuple, dict):
        parts += list(value.values() if isinstance(value, dict) else value)[:100]  # type: ignore[call-overload]
    names: set[str] = set()
    for part in parts:
        if isinstance(part, MethodType | staticmethod | classmethod):
            part = part.__func__
        elif isinstance(part, property):
            part = part.fget
        elif callable(part) and not isinstance(part, type):
            part = _attributes(part).get("__wrapped__", part)
        if isinstance(part, FunctionType) and part.__globals__ is namespace:
            names.update(
                n for c in (part.__code__, *_nested(part.__code__)) for n in _globals_of(c)
            )
    return names


def _attributes(value: object) -> dict[str, Any]:
    """An object's own attributes, got without running any of its code."""
    try:
        found = object.__getattribute__(value, "__dict__")
    except AttributeError:
        return {}
    return found if type(found) is dict else {}


def _nested(code: CodeType) -> Iterator[CodeType]:
    pending = [code]
    while pending:
        inner = [constant for constant in pending.pop().co_consts if isinstance(constant, CodeType)]
        yield from inner
        pending += inner


def _globals_of(code: CodeType) -> set[str]:
    steps = dis.get_instructions(code)
    return {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}


def _fingerprint(value: object) -> int:
    """A number that changes when a container, an array, a frame or one's own object does."""
    marks: list[int] = []
    seen: set[int] = set()
    pending: list[Any] = [value]
    while pending and len(marks) < _MOST_PARTS:
        part = pending.pop()
        kind = type(part)
        if kind in _SCALARS:
            marks.append(hash(part) if part == part else 0)
        elif id(part) not in seen and not isinstance(part, ModuleType | type):
            seen.add(id(part))
            inner = _parts(part)
            marks += (hash(kind), len(inner))
            pending += inner[:_MOST_PARTS]
    return hash(tuple(marks))


def _parts(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [*dict.keys(value), *dict.values(value)]
    kind = type(value)
    if isinstance(value, list | tuple | set) or kind.__name__ == "deque":
        return list(value)
    if kind.__name__ == "ndarray":
        return [value.shape, value.ravel().tolist() if value.dtype.hasobject else value.tobytes()]
    if kind.__module__.startswith("pandas") and kind.__name__ in ("DataFrame", "Series"):
        return [*(axis.to_numpy() for axis in value.axes), value.to_numpy()]
    return list(_attributes(value).values()) if kind.__module__ == "__main__" else []
