"""HTML pages: one environment that escapes every value, and plots that sit inside the page."""

import io
import warnings
from functools import cache
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def render(name: str, /, **values: object) -> str:
    """Fill a template of harness/templates. Those that extend base.html take a `title`."""
    return _environment().get_template(name).render(values)


def inline_svg(figure: "Figure", description: str) -> Markup:
    """A figure as markup for a page, the same on every run, with its text left as text."""
    from matplotlib import rc_context

    drawn = io.StringIO()
    no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    with (
        rc_context({"svg.fonttype": "none", "svg.hashsalt": description}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph")  # the browser draws the text, in its own fonts
        figure.savefig(drawn, format="svg", metadata=no_metadata)
    svg = drawn.getvalue()
    frame = Markup('<figure role="img" aria-label="{}">{}</figure>')
    return frame.format(description, Markup(svg[svg.index("<svg") :]))


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("harness"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
