"""Writing SVG, for pictures that every front can show."""

from html import escape

from .stream import Item

CHARACTER_WIDTH = 7.9


def text(x: float, y: float, content: str, **more: object) -> str:
    """Centred on x, with its baseline at y."""
    return element("text", escape(content), x=round(x, 1), y=y, **more)


def element(name: str, content: str = "", /, **attributes: object) -> str:
    written = "".join(f' {key.replace("_", "-")}="{value}"' for key, value in attributes.items())
    return f"<{name}{written}>{content}</{name}>"


def drawing(width: float, height: float, parts: list[str]) -> Item:
    source = element(
        "svg",
        "".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        width=round(width),
        height=round(height),
        viewBox=f"0 0 {round(width)} {round(height)}",
        font_family="JetBrains Mono, Menlo, Consolas, monospace",
        font_size=13,
        text_anchor="middle",
        fill="#21262b",
    )
    return {"type": "svg", "source": source}
