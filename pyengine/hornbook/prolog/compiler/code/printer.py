"""Writes instructions, once their failure and their marks are explicit, as lines of Python."""

from ....terms.term import VAR_STARTS_UNBOUND
from ..goals import Site
from .instructions import (
    Assign,
    Bind,
    Block,
    Catch,
    Deref,
    If,
    Instruction,
    Jump,
    NewVar,
    Repeat,
    Return,
    Undo,
    Unpack,
)

_STEP = "    "
_ONE_LINERS = (Assign, Return, Jump, Unpack)


def _statement(step: Instruction) -> str:
    match step:
        case Assign(target, value):
            return f"{target} = {value}" if target else value
        case Return(value):
            return f"return {value}"
        case Unpack(parts, local):
            return f"_, {', '.join(parts)} = {local}" if parts else f"_, = {local}"
        case Deref(x):
            return f"while type({x}) is Var and {x}.ref is not None: {x} = {x}.ref"
        case NewVar(local):
            return f"{local} = Var()" + ("" if VAR_STARTS_UNBOUND else f"; {local}.ref = None")
        case Bind(local, value):
            return f"{local}.ref = {value}; trail.append({local})"
        case Undo(mark):
            # Reset before dropping: an interrupt between the two must not lose a bound variable.
            return f"while (_ := trail[-1]) is not {mark}: _.ref = None; del trail[-1]"
        case Jump(keyword):
            return keyword
    raise TypeError(f"{type(step).__name__} should not outlast the passes")


def _is_at(step: Instruction, site: Site | None) -> bool:
    return step.site is None or step.site is site


class Printer:
    def __init__(self, name: str, parameters: list[str], block: Block) -> None:
        self.lines: list[str] = []
        self.sites: list[Site | None] = [None]  # by line number
        self._suite("", f"def {name}({', '.join(parameters)})", None, block)

    def _line(self, text: str, site: Site | None) -> None:
        self.lines.append(text)
        self.sites.append(site)

    def _suite(self, margin: str, header: str, site: Site | None, block: Block) -> None:
        if not block:
            self._line(f"{margin}{header}: pass", site)
        elif len(block) == 1 and type(block[0]) in _ONE_LINERS and _is_at(block[0], site):
            self._line(f"{margin}{header}: {_statement(block[0])}", site)
        else:
            self._line(f"{margin}{header}:", site)
            self._block(margin + _STEP, block)

    def _block(self, margin: str, block: Block) -> None:
        for step in block:
            if type(step) is If:
                self._if(margin, "if", step)
            elif type(step) is Repeat:
                self._suite(margin, step.header, step.site, step.block)
            elif type(step) is Catch:
                self._suite(margin, "try", None, step.block)
                self._suite(margin, f"except {step.exception}", None, step.handler)
                if step.otherwise:
                    self._suite(margin, "else", None, step.otherwise)
            else:
                self._line(margin + _statement(step), step.site)

    def _if(self, margin: str, keyword: str, step: If) -> None:
        if step.otherwise and not step.then:
            self._suite(margin, f"{keyword} not ({step.test})", step.site, step.otherwise)
            return
        self._suite(margin, f"{keyword} {step.test}", step.site, step.then)
        if len(step.otherwise) == 1 and type(other := step.otherwise[0]) is If:
            self._if(margin, "elif", other)
        elif step.otherwise:
            self._suite(margin, "else", None, step.otherwise)
