"""Markdown and TeX as HTML and MathML."""

import html
import re
from functools import cache
from typing import Any
from xml.etree import ElementTree

import mistune
from latex2mathml.converter import convert_to_element

from .markup import Markup, tag

# SWISH's Markdown fences a block with `==` lines, and writes code as `=name/2=` or `=|any text|=`.
_FENCE = re.compile(r"^==[ \t]*$", re.MULTILINE)
_CODE = re.compile(
    r"(```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$\n]*\$)|(?<![\w=])=(?:\|(.+?)\||(\w+(?://?\d+)?))=(?![\w=])",
    re.DOTALL,
)


def mathematics(source: str, display: str = "block") -> Markup:
    try:
        formula = convert_to_element(source, display=display)
    except Exception:  # the library has a class of error for each fault, and no common one
        return tag("code", source)
    for element in formula.iter():
        element.text = element.text and html.unescape(element.text)
        element.attrib = {k: v for k, v in element.attrib.items() if k not in ("href", "style")}
    return Markup(ElementTree.tostring(formula, encoding="unicode"))


@cache
def _converter() -> Any:
    converter = mistune.create_markdown(escape=True, plugins=["table", "strikethrough", "math"])
    renderer = converter.renderer
    assert renderer is not None
    renderer.register("block_math", lambda _, source: mathematics(source))
    renderer.register("inline_math", lambda _, source: mathematics(source, "inline"))
    return converter


def markdown(text: str) -> Markup:
    text = _CODE.sub(lambda m: m[1] or f"`{m[2] or m[3]}`", _FENCE.sub("```", text))
    return Markup(_converter()(text))
