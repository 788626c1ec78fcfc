"""Dicts: `Tag{key: Value}`."""

from collections.abc import Iterable

from ...terms.errors import PrologError, existence_error, instantiation_error, type_error
from ...terms.parser import make_dict
from ...terms.term import (
    CONS,
    DICT,
    NIL,
    Term,
    Var,
    deref,
    indicator,
    is_compound,
    list_items,
    make_list,
    new_var,
)
from ...terms.unify import unify
from ..registry import builtin, generator, kind, wrong_type

Entries = dict[str | int, Term]


def _is_dict(term: Term) -> bool:
    return type(term) is tuple and term[0] == DICT


def _entries(term: Term) -> Entries:
    if not _is_dict(term):
        raise type_error("dict", term)
    return dict(zip(term[2::2], term[3::2], strict=True))


@kind("dict_key")
def _key(term: Term) -> str | int:
    if type(term) is str or type(term) is int:
        return term
    raise wrong_type("dict-key", term)


def _entries_or_pairs(term: Term) -> Entries:
    """The entries of a dict, or of a list of `K=V`, `K-V`, `K:V` and `K(V)`."""
    if _is_dict(term):
        return _entries(term)
    entries: Entries = {}
    for item in list_items(term):
        if type(item) is tuple and len(item) == 3 and item[0] in ("=", "-", ":"):
            key = _key(deref(item[1]))
        elif type(item) is tuple and len(item) == 2:
            key = item[0]
        else:
            raise type_error("key-value", item)
        if key in entries:
            raise PrologError(("error", ("duplicate_key", key), new_var()))
        entries[key] = item[-1]
    return entries


@builtin("is_dict(+Term)", pure=True)
@builtin("is_dict(+Term, ?Tag)", pure=True)
def is_dict(term: Term, tag: Term = None) -> bool:
    """Term is a dict, with this Tag."""
    return _is_dict(term) and (tag is None or unify(term[1], tag))


@generator("get_dict(?Key, +Dict, -Value)", pure=True)
def get_dict(key: Term, mapping: Term) -> Iterable[tuple[Term, Term]]:
    """Dict has Value under Key. It fails if the key is missing."""
    entries = _entries(mapping)
    if type(key) is Var:
        return entries.items()
    return [(key, entries[key])] if _key(key) in entries else []


@builtin("put_dict(+New, +Dict, -Result)", pure=True)
def put_entries(new: Term, mapping: Term) -> Term:
    """Result is Dict with the entries of New, a dict or a list of pairs."""
    entries = _entries_or_pairs(mapping) | _entries_or_pairs(new)
    return make_dict(mapping[1] if _is_dict(mapping) else new_var(), entries)


@builtin("put_dict(+Key:dict_key, +Dict, +Value, -Result)", pure=True)
def put_dict(key: str | int, mapping: Term, value: Term) -> Term:
    """Result is Dict with Value under Key."""
    return put_entries((DICT, new_var(), key, value), mapping)


@generator("del_dict(?Key, +Dict, -Value, -Result)", pure=True)
def del_dict(key: Term, mapping: Term) -> Iterable[Term]:
    """Result is Dict without Key, which held Value."""
    entries = _entries(mapping)
    for found, value in get_dict(key, mapping):
        rest = {other: entries[other] for other in entries if other != found}
        yield found, value, make_dict(mapping[1], rest)


@builtin("dict_create(-Dict, +Tag, +Pairs)", pure=True)
def dict_create(tag: Term, pairs: Term) -> Term:
    """Dict has this Tag and Pairs, each `Key=Value`, `Key-Value`, `Key:Value` or `Key(Value)`."""
    return make_dict(tag, _entries_or_pairs(pairs))


@builtin("dict_pairs(?Dict, ?Tag, ?Pairs)", pure=True)
def dict_pairs(mapping: Term, tag: Term, pairs: Term) -> bool:
    """Dict has this Tag, and Pairs lists its entries as `Key-Value`, in the order of the keys."""
    if type(mapping) is Var:
        return unify(mapping, dict_create(tag, pairs))
    entries = make_list([("-", key, value) for key, value in _entries(mapping).items()])
    return unify(tag, mapping[1]) and unify(pairs, entries)


@builtin("dict_keys(+Dict, -Keys)", pure=True)
def dict_keys(mapping: Term) -> Term:
    """Keys lists the keys of Dict in order."""
    return make_list(list(_entries(mapping)))


@builtin("dict_size(+Dict, -Size)", pure=True)
def dict_size(mapping: Term) -> int:
    """Dict has Size entries."""
    return len(_entries(mapping))


@builtin("'>:<'(+Dict1, +Dict2)", pure=True)
def overlap(left: Term, right: Term) -> bool:
    """The tags unify, and so do the values under each key that both dicts have."""
    ours, theirs = _entries(left), _entries(right)
    shared = [key for key in ours if key in theirs]
    return unify(left[1], right[1]) and all(unify(ours[key], theirs[key]) for key in shared)


@builtin("':<'(+Part, +Dict)", pure=True)
def select(part: Term, whole: Term) -> bool:
    """Dict has every key of Part, and their values and tags unify."""
    return _entries(part).keys() <= _entries(whole).keys() and overlap(part, whole)


@builtin("select_dict(+Part, +Dict, -Rest)", pure=True)
def select_dict(part: Term, whole: Term) -> Term | None:
    """As `Part :< Dict`, and Rest has the other entries."""
    taken = _entries(part)
    rest = {key: value for key, value in _entries(whole).items() if key not in taken}
    return make_dict(new_var(), rest) if select(part, whole) else None


def _path(term: Term) -> list[str | int]:
    """The keys of `a/b/c`."""
    keys = []
    while is_compound(term := deref(term), "/", 2):
        keys.append(_key(deref(term[2])))
        term = term[1]
    return [_key(term), *reversed(keys)]


def _get_path(mapping: Term, path: Term) -> Term | None:
    for key in _path(path):
        mapping = deref(_entries(mapping).get(key))
        if mapping is None:
            return None
    return mapping


def _put_path(mapping: Term, keys: list[str | int], value: Term) -> Term:
    if len(keys) > 1:
        inner = deref(_entries(mapping).get(keys[0]))
        value = _put_path(inner if _is_dict(inner) else (DICT, new_var()), keys[1:], value)
    return put_dict(keys[0], mapping, value)


@generator("'.'(+Dict, ?Key, -Value)", pure=True)
def dot(mapping: Term, key: Term) -> Iterable[Term]:
    """What `Dict.Key` calls: a missing key is an error.

    The functions are `get(Key)`, `get(Key, Default)`, `put(New)` and `put(Key, Value)`.
    """
    if type(mapping) is Var:
        raise instantiation_error()
    if indicator(mapping) in ((CONS, 2), (NIL, 0)):
        mapping = dict_create(new_var(), mapping)
    entries = _entries(mapping)
    if type(key) is Var:
        return entries.items()
    if type(key) is not tuple:
        if _key(key) not in entries:
            raise PrologError(("error", ("existence_error", "key", key, mapping), new_var()))
        return [(key, entries[key])]
    match indicator(key):
        case "get", 1 if type(deref(key[1])) is Var:
            return [(("get", found), value) for found, value in entries.items()]
        case "get", 1 | 2:
            found = _get_path(mapping, key[1])
            return [(key, value) for value in (key[2:] if found is None else [found])]
        case "put", 1:
            return [(key, put_entries(deref(key[1]), mapping))]
        case "put", 2:
            return [(key, _put_path(mapping, _path(key[1]), key[2]))]
    raise existence_error("dict_function", ("/", *indicator(key)))
