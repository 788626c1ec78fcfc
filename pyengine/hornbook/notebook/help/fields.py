"""Help on what describes a field of `parameters/1`."""

from collections.abc import Iterator

from ..display.stream import Item

_FIELDS = {
    "between(Low, High)": "A slider, of whole numbers if both bounds are. With `inf`, a box.",
    "probability": "A slider from 0 to 1.",
    "oneof(List)": "A menu of these values.",
    "boolean": "A tick box, which gives `true` or `false`.",
    "integer": "A box for a whole number.",
    "nonneg": "A box for a whole number from 0 up.",
    "positive_integer": "A box for a whole number from 1 up.",
    "float": "A box for a number, which becomes a float.",
    "number": "A box for any number.",
    "atom": "A box for text, which becomes an atom just as it is typed.",
    "string": "A box for text, which becomes a string just as it is typed.",
    "term": "A box for any Prolog term.",
    "list(Type)": "A box for a list, each of whose members is of this type.",
    "default(Value)": "The field's first value, which the command line uses.",
    "label(Text)": "What the form calls the field.",
    "step(Size)": "How far a slider moves at a time.",
}


def fields() -> Iterator[Item]:
    for written, doc in _FIELDS.items():
        name, _, arguments = written.partition("(")
        arity = arguments.count(",") + 1 if arguments else 0
        entry = {"name": name, "arity": arity, "signature": written, "doc": doc}
        yield entry | {"topic": "parameters/1", "kind": "field"}
