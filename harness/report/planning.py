"""The answer of `parry power`: which spread to plan from, and how to say the result."""

from collections.abc import Sequence

from harness.names import composed
from harness.report.controls import roles
from harness.report.load import check_models
from harness.report.panel import panels
from harness.report.power import MAX_INTERVIEWS, Design, Spread, pilot_spread
from harness.report.prose import frequency
from harness.report.ratings import Ratings
from harness.report.sections import Section
from parry.errors import ParryError


def spread_of(pilot: Ratings, models: Sequence[str] | None) -> Spread:
    """The spread between the named models, or else the only two that are not controls."""
    panel = panels(pilot)[0]
    names = panel.model.names
    if not models:
        controls = roles(pilot.facts, names).values()
        models = names if len(names) == 2 else [name for name in names if name not in controls]
    if len(models) != 2:
        raise ParryError(f"name two models with --models A B; the pilot has {', '.join(names)}")
    models = list(map(composed, models))
    check_models(pilot, *models)
    return pilot_spread(panel, *models)


def advice(designs: Sequence[Design], difference: float) -> str:
    """One sentence on the design that takes the fewest ratings."""
    possible = [design for design in designs if design.interviews]
    gap = f"a true difference of {difference:g} points"
    if not possible:
        return f"With so few raters, even {MAX_INTERVIEWS:,} interviews may miss {gap}."
    best = min(possible, key=lambda design: (design.interviews or 0) * design.raters_an_interview)
    return (
        f"With {best.interviews:,} interviews of each model and {best.raters} raters, "
        f"{frequency(best.power or 0)} studies would find {gap}."
    )


def design_table(designs: Sequence[Design], spread: Spread) -> Section:
    """A row for each number of raters, over the assumptions behind them."""
    rows = [
        {
            "Raters": str(design.raters),
            "Raters an interview": str(design.raters_an_interview),
            "Interviews a model": f"{design.interviews:,}" if design.interviews else "add raters",
            "Studies that find it": "" if design.power is None else frequency(design.power),
        }
        for design in designs
    ]
    return Section("Designs", rows, [spread.source])
