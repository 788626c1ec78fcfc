"""Option lists, such as `[quoted(true), max_depth(3)]`."""

from ..terms.errors import domain_error, instantiation_error
from ..terms.term import Term, Var, deref, is_compound, list_items
from .registry import KINDS, kind, wrong_type


class Options(dict[str, Term]):
    """Each option's value by its name. Options that a predicate does not know are ignored."""

    def flag(self, name: str, default: bool = False) -> bool:
        value = self.get(name)
        if value is None:
            return default
        if type(value) is not str or value not in ("true", "false", "on", "off"):
            raise wrong_type("bool", value)
        return value in ("true", "on")

    def integer(self, name: str, default: int) -> int:
        return int(KINDS["int"](self.get(name, default)))

    def choice(self, name: str, *allowed: str) -> str:
        """The value of an option that is one of some atoms; the first is the default."""
        value: str = KINDS["atom"](self.get(name, allowed[0]))
        if value not in allowed:
            raise domain_error(name, value)
        return value


@kind("option_list")
def option_list(term: Term) -> Options:
    options = Options()
    for item in list_items(term):
        if is_compound(item, "=", 2) and type(deref(item[1])) is str:
            options[deref(item[1])] = deref(item[2])
        elif type(item) is tuple and len(item) == 2:
            options[item[0]] = deref(item[1])
        elif type(item) is str:
            options[item] = "true"
        else:
            raise instantiation_error() if type(item) is Var else domain_error("option", item)
    return options


@kind("nonvar")
def _nonvar(term: Term) -> Term:
    if type(term) is Var:
        raise instantiation_error()
    return term
