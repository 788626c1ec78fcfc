"""The common cases of the builtins that take terms apart, written out in place."""

from collections.abc import Callable

from ...terms.term import CONS, Term, Var, is_compound, new_var
from ..registry import BUILTINS
from .goals import Compute, Goals, If, Primitive, Site, Test, Unify

# From a goal's arguments, those of them that are new variables, and its general form.
Shortcut = Callable[[tuple[Term, ...], list[Var], Goals, Site], Goals]


def _functor(args: tuple[Term, ...], new: list[Var], general: Goals, site: Site) -> Goals:
    term, name, arity = args
    if type(term) is Var and term in new:
        made = new_var()
        make = Primitive((name, arity), site, builtin=BUILTINS["$functor", 3], outputs=(made,))
        return make, Unify((term, made), site)
    parts = (
        Compute((name, term), site, template="{0}[0]"),
        Compute((arity, term), site, template="len({0}) - 1"),
    )
    return (
        If(condition=(Test((term,), site, name="$has_arguments"),), then=parts, otherwise=general),
    )


def _arg(args: tuple[Term, ...], _: list[Var], general: Goals, site: Site) -> Goals:
    index, term, argument = args
    exists = Test((index, term), site, name="$has_argument")
    take = Compute((argument, index, term), site, template="{1}[{0}]", is_bound=False)
    if type(index) is int:
        found = new_var()
        fetch = Primitive((index, term), site, builtin=BUILTINS["$argument", 3], outputs=(found,))
        general = (fetch, Unify((argument, found), site))
    return (If(condition=(exists,), then=(take,), otherwise=general, usually_holds=True),)


def _univ(args: tuple[Term, ...], new: list[Var], general: Goals, site: Site) -> Goals:
    term, parts = args
    is_new = [type(arg) is Var and arg in new for arg in args]
    if is_new[0] or not (is_new[1] or is_compound(parts, CONS, 2)):
        return general
    split = Compute((parts, term), site, template="make_list({0})")
    return (
        If(
            condition=(Test((term,), site, name="$has_arguments"),),
            then=(split,),
            otherwise=general,
        ),
    )


def _compare(args: tuple[Term, ...], new: list[Var], general: Goals, site: Site) -> Goals:
    if type(args[0]) is Var and args[0] in new:
        return (Compute(args, site, template="('=', '>', '<')[compare({0}, {1})]"),)
    return general


SHORTCUTS: dict[tuple[str, int], Shortcut] = {
    ("functor", 3): _functor,
    ("arg", 3): _arg,
    ("=..", 2): _univ,
    ("compare", 3): _compare,
}
