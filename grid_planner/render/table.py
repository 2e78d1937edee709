"""Tables of results."""

import io
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from grid_planner.attempt import Attempt
from grid_planner.errors import PlanningError


def table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """A name and then figures in each row."""
    result = Table(
        headers[0],
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        padding=(0, 0, 0, 1),
        caption_justify="left",
    )
    for header in headers[1:]:
        result.add_column(header, justify="right")
    for row in rows:
        result.add_row(*map(Text, row))
    return result


def comparison(attempts: Sequence[Attempt]) -> Table:
    """Length and cost are of the same path. A smoothed length has a column of its own."""
    smoothed = any(each.smoothed for each in attempts)
    headers = ["algorithm", "length (m)", "cost", "clearance (m)", "expanded", "time (ms)"]
    if smoothed:
        headers.insert(3, "smoothed (m)")
    rows = ((each.snapshot.settings.algorithm, *_figures(each, smoothed)) for each in attempts)
    result = table(headers, rows)
    if smoothed:
        result.caption = "Length and cost are before smoothing, and clearance is after it."
    return result


def as_text(drawn: Table) -> str:
    stream = io.StringIO()
    Console(file=stream, width=120, color_system=None).print(drawn)
    return stream.getvalue()


def _figures(attempt: Attempt, smoothed: bool) -> list[str]:
    plan = attempt.result
    if isinstance(plan, PlanningError):
        return [plan.code]
    clearance = "-" if attempt.clearance is None else f"{attempt.clearance:.2f}"
    return [
        f"{attempt.searched_length:.2f}",
        f"{plan.cost:.1f}",
        *[f"{plan.length:.2f}" if attempt.smoothed else "-"] * smoothed,
        clearance,
        f"{plan.expanded:,}",
        f"{plan.seconds * 1000:.2f}",
    ]
