"""Running a learner, and data from programs whose truth is known."""

import random
import warnings

from hornbook import Prolog


def ask(program, goal):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return Prolog(program, seed=1).once(goal)


def learnt(answer):
    return next(report for report in answer.reports if "clauses" in report)


def clauses_of(answer):
    return [clause["text"] for clause in learnt(answer)["clauses"]]


def models(facts_of, count, seed=0):
    """`count` models in cplint's form. The first three quarters are the fold `train`."""
    source, cut = random.Random(seed), 3 * count // 4
    lines = [f"fold(train, {list(range(cut))}).", f"fold(test, {list(range(cut, count))})."]
    for name in range(count):
        facts = " ".join(f"{fact}." for fact in facts_of(source))
        lines.append(f"begin(model({name})). {facts} end(model({name})).")
    return "\n".join(lines)


PARCEL_LANGUAGE = """
output(damaged/0).
modeh(*, damaged).
modeb(*, item(-item)).
modeb(*, material(+item, #material)).
modeb(*, on(+item, -item)).
modeb(*, heavy(+item)).
modeb(*, route(#route)).
modeb(*, taped).
"""


def parcel(source):
    """Damaged with 0.9 if a heavy item lies on glass, 0.6 if sent by sea, and 0.02 anyway."""
    items = [f"i{n}" for n in range(source.randint(2, 4))]
    material = {item: source.choice(["glass", "wood", "paper"]) for item in items}
    heavy = [item for item in items if source.random() < 0.5]
    on = [(a, b) for a in items for b in items if a < b and source.random() < 0.6]
    route = source.choice(["sea", "air", "road", "rail"])
    crushes = any(a in heavy and material[b] == "glass" for a, b in on)
    causes = [0.02] + [0.9] * crushes + [0.6] * (route == "sea")
    return [
        *["damaged"] * any(source.random() < chance for chance in causes),
        *["taped"] * (source.random() < 0.5),
        *[f"item({item}). material({item}, {material[item]})" for item in items],
        *[f"heavy({item})" for item in heavy],
        *[f"on({a}, {b})" for a, b in on],
        f"route({route})",
    ]
