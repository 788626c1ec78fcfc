"""Why? as plain text, for a terminal and a report."""

from .stream import Item


def explanation_text(item: Item) -> str:
    query, value = item["query"], item["value"] or 0
    lines = []
    if "prior" in item:
        lines.append(f"The evidence takes {query} from {item['prior']:.6g} to {value:.6g}.")
    if item.get("observations"):
        lines.append("How much higher the answer is with each observation than without it:")
        lines += [f"  {value - o['without']:+.6g}  {o['text']}" for o in item["observations"]]
    for holds, side in ((True, "with"), (False, "without")):
        if stories := [story for story in item.get("stories", []) if story["holds"] == holds]:
            lines.append(f"How it comes about {side} {query}, with the probability given it:")
            lines += _proofs(stories)
    if not item["explanations"]:
        lines.append("The query holds in no world.")
    elif not any(story["holds"] for story in item.get("stories", [])):
        lines += ["Likeliest explanations:", *_proofs(item["explanations"])]
    if item["sensitivities"]:
        lines.append("How the answer moves with each clause's probability:")
    lines += [f"  {c['derivative'] or 0:+.6g}  {_described(c)}" for c in item["sensitivities"]]
    return "\n".join(lines)


def _proofs(proofs: list[Item]) -> list[str]:
    lines = []
    for proof in proofs:
        lines.append(f"  {proof['probability'] or 0:.6g}")
        lines += [f"    {_described(choice)}" for choice in proof["choices"]]
        if proof["omitted"]:
            lines.append(f"    and {proof['omitted']:,} likelier choices")
    return lines


def _described(choice: Item) -> str:
    place = choice.get("place")
    return str(choice["text"]) + (f"  ({place['cell']}, line {place['line']})" if place else "")
