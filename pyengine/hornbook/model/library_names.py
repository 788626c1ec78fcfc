"""What to say when a program asks for a library that is not in the catalogue."""

from difflib import get_close_matches

from ..prolog.catalogue import libraries

# SWI-Prolog's and ProbLog's libraries whose predicates are built in here, or in another library.
_BUILT_IN = frozenset(
    """apply_macros arithmetic assert backcomp charsio cplint_util ctypes cut dashboard date dialect
    dif edinburgh format gensym kbest listing main matrix mcintyre occurs pita pitaind pprint
    prolog_code quintus readutil record strings system tables tabling time viterbi when
    """.split()  # noqa: SIM905
)
# These change how a program reads, so one that asks for them cannot be run.
LACKING_OF_PROBLOG = frozenset(["collect", "nlp4plp", "scope"])


def complaint(name: str) -> str | None:
    known = {*libraries(), *_BUILT_IN}
    if name.replace("/", "_") in known:
        return None
    alike = get_close_matches(name, sorted(known), 1, 0.75)
    advice = f" Did you mean library({alike[0]})?" if alike else ""
    return f"Hornbook has no library({name}), so its predicates are unknown.{advice}"
