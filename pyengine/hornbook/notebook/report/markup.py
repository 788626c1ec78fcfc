"""HTML in which text stays text: only what `tag` has made goes in unescaped."""

from base64 import b64encode
from html import escape


class Markup(str):
    pass


def joined(*parts: object) -> Markup:
    """None leaves nothing, and a list is its items."""
    flat = [each for part in parts for each in (part if isinstance(part, list) else [part])]
    return Markup(
        "".join(p if isinstance(p, Markup) else escape(str(p)) for p in flat if p is not None)
    )


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """In an attribute's name, `_` stands for `-`, and one at the end is dropped."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    closing = "" if name in ("img", "meta") else f"{joined(*children)}</{name}>"
    return Markup(f"<{name}{written}>{closing}")


def svg_image(source: str, description: str) -> Markup:
    """As an image, a drawing can run no script and fetch nothing."""
    address = "data:image/svg+xml;base64," + b64encode(source.encode(errors="replace")).decode()
    return tag("img", src=address, alt=description, class_="paper")
