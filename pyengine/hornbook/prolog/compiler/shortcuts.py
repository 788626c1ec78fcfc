"""The common cases of the builtins that take terms apart, written out in place."""

from collections.abc import Callable

from ...terms.term import CONS, Term, Var, is_compound, new_var
from ...terms.walk import variables
from ..registry import BUILTINS
from .goals import Compute, Goals, If, Primitive, Site, Test, Unify

# From a goal's arguments and its general form.
Shortcut = Callable[[tuple[Term, ...], Goals, Site], Goals]


def _when(name: str, args: tuple[Term, ...], site: Site, then: Goals, otherwise: Goals) -> Goals:
    return (If(condition=(Test(args, site, name=name),), then=then, otherwise=otherwise),)


def _when_fresh(args: tuple[Term, ...], site: Site, then: Goals, otherwise: Goals) -> Goals:
    """Chosen when compiling, by whether the first argument is a fresh variable."""
    if type(args[0]) is not Var or args[0] in variables(("", *args[1:])):
        return otherwise
    return _when("$fresh", args[:1], site, then, otherwise)


def _through(name: str, inputs: tuple[Term, ...], output: Term, site: Site) -> Goals:
    value = new_var()
    call = Primitive(inputs, site, builtin=BUILTINS[name, len(inputs) + 1], outputs=(value,))
    return call, Unify((output, value), site)


def _functor(args: tuple[Term, ...], general: Goals, site: Site) -> Goals:
    term, name, arity = args
    parts = (
        Compute((arity, term), site, template="(len({0}) - 1 or no_arguments({0}))", kind=int),
        Compute((name, term), site, template="{0}[0]", kind=str),
    )
    of_atomic = (Unify((arity, 0), site), Unify((name, term), site))
    otherwise = _when("nonvar", (term,), site, of_atomic, general)
    take_apart = _when("compound", (term,), site, parts, otherwise)
    return _when_fresh(args, site, _through("$functor", (name, arity), term, site), take_apart)


def _arg(args: tuple[Term, ...], general: Goals, site: Site) -> Goals:
    index, term, argument = args
    take = (Compute((argument, index, term), site, template="{1}[{0}]", kind=None),)
    fetch = _through("$argument", (index, term), argument, site)
    at_index = _when("$has_argument", (index, term), site, take, fetch)
    if type(index) is int:
        return at_index
    return _when("integer", (index,), site, at_index, general)


def _univ(args: tuple[Term, ...], general: Goals, site: Site) -> Goals:
    term, parts = args
    template = "make_list({0} if len({0}) > 1 else no_arguments({0}))"
    split = (Compute((parts, term), site, template=template, kind=tuple),)
    take_apart = _when("compound", (term,), site, split, general)
    if is_compound(parts, CONS, 2):
        return take_apart
    return _when_fresh((parts, term), site, take_apart, general)


def _compare(args: tuple[Term, ...], general: Goals, site: Site) -> Goals:
    simple = "('<' if {0} < {1} else '>' if {0} > {1} else '=')"
    template = simple + " if type({0}) is type({1}) in SIMPLE else '=><'[compare({0}, {1})]"
    return _when_fresh(args, site, (Compute(args, site, template=template, kind=str),), general)


SHORTCUTS: dict[tuple[str, int], Shortcut] = {
    ("functor", 3): _functor,
    ("arg", 3): _arg,
    ("=..", 2): _univ,
    ("compare", 3): _compare,
}
