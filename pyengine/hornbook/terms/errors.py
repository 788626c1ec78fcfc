"""Prolog exceptions, and a constructor for each ISO error."""

from .place import Place
from .term import String, Term, new_var


class PrologError(Exception):
    """A thrown term. The machine fills in the place and the goal as it leaves compiled code."""

    def __init__(self, term: Term, place: Place | None = None) -> None:
        super().__init__()  # the term stays out of `args`, whose repr would recurse
        self.term = term
        self.place = place
        self.predicate: tuple[str, int] | None = None  # the user's predicate that was running

    def __str__(self) -> str:
        from .writer import format_term  # the writer raises these errors

        return str(format_term(self.term, quoted=True))


def _error(formal: Term) -> PrologError:
    return PrologError(("error", formal, new_var()))


def explained(formal: Term, message: str, place: Place | None = None) -> PrologError:
    """An error whose context carries the sentence to show for it."""
    return PrologError(("error", formal, ("context", new_var(), String(message))), place)


def instantiation_error() -> PrologError:
    return _error("instantiation_error")


def uninstantiation_error(culprit: Term) -> PrologError:
    return _error(("uninstantiation_error", culprit))


def type_error(kind: Term, culprit: Term) -> PrologError:
    return _error(("type_error", kind, culprit))


def domain_error(domain: Term, culprit: Term) -> PrologError:
    return _error(("domain_error", domain, culprit))


def existence_error(kind: Term, culprit: Term) -> PrologError:
    return _error(("existence_error", kind, culprit))


def permission_error(action: Term, kind: Term, culprit: Term) -> PrologError:
    return _error(("permission_error", action, kind, culprit))


def representation_error(limit: Term) -> PrologError:
    return _error(("representation_error", limit))


def evaluation_error(reason: Term) -> PrologError:
    return _error(("evaluation_error", reason))


def resource_error(resource: Term, message: str | None = None) -> PrologError:
    formal = ("resource_error", resource)
    return explained(formal, message) if message else _error(formal)


def syntax_error(reason: Term) -> PrologError:
    return _error(("syntax_error", reason))


def cyclic_term_error() -> PrologError:
    message = "This term is cyclic: it contains itself, as X does after X = f(X)."
    return explained(("representation_error", "acyclic_term"), message)
