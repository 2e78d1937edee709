"""Each planning setting, once. ROS parameters, flags and keyword arguments are made from these."""

import dataclasses
import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from grid_planner.algorithms import ALGORITHMS, HeuristicFunction
from grid_planner.errors import InputError
from grid_planner.outline import FORM, check_footprint

T = TypeVar("T")
OptionsT = TypeVar("OptionsT", bound="Options")


@dataclass(frozen=True)
class Option:
    """A setting's default, which also gives its type, its help and its valid values."""

    default: Any
    help: str
    limits: tuple[float, float] | None = None
    choices: tuple[Any, ...] = ()
    form: str = ""  # For text with a form of its own: that in words,
    tidy: Callable[[Any], str] | None = None  # and the function that checks it.
    takes_function: bool = False  # From Python, in place of a choice.

    @property
    def valid(self) -> str:
        """The valid values in words."""
        if self.form:
            return self.form
        if self.choices:
            return "one of " + ", ".join(map(str, self.choices))
        if self.limits:
            kind = "a whole number" if isinstance(self.default, int) else "a number"
            return f"{kind} from {self.limits[0]} to {self.limits[1]}"
        return "true or false" if isinstance(self.default, bool) else "text"

    def check(self, name: str, value: Any) -> Any:
        """The value in its proper type and letter case."""
        if self.tidy:
            return self.tidy(value)
        if self.takes_function and callable(value):
            return value
        kind = type(self.default)
        if isinstance(value, bool | np.bool_):
            fits = kind is bool
        elif isinstance(value, str):
            value = value.strip().lower() if self.choices else value
            fits = kind is str
        else:
            number = isinstance(value, Real)
            fits = number and (kind is float or (kind is int and value % 1 == 0))
        if fits and self.choices:
            fits = value in self.choices
        if fits and self.limits:
            fits = self.limits[0] <= value <= self.limits[1]
        if not fits:
            raise InputError(f"{name} must be {self.valid}, not {value!r}")
        return kind(value)


def option(
    default: T,
    help: str,
    limits: tuple[float, float] | None = None,
    choices: Iterable[T] = (),
    **others: Any,
) -> T:
    """A field of an `Options` dataclass."""
    described = Option(default, help, limits, tuple(choices), **others)
    return dataclasses.field(default=default, metadata={"option": described})


@dataclass(frozen=True)
class Options:
    """A frozen group of settings that checks itself."""

    def __post_init__(self) -> None:
        for name, described in self.options().items():
            object.__setattr__(self, name, described.check(name, getattr(self, name)))

    @classmethod
    @functools.cache
    def options(cls) -> dict[str, Option]:
        return {field.name: field.metadata["option"] for field in dataclasses.fields(cls)}

    def changed(self: OptionsT, **changes: Any) -> OptionsT:
        """A copy with these values. Raises `InputError`."""
        if not changes:
            return self
        for name in changes.keys() - self.options().keys():
            raise InputError(
                f"no setting is called {name!r}; there are {', '.join(self.options())}"
            )
        return dataclasses.replace(self, **changes)

    def part(self, group: type[OptionsT]) -> OptionsT:
        """The values of one of the groups that this is made of, to compare or to pass on."""
        return group(**{name: getattr(self, name) for name in group.options()})


@dataclass(frozen=True)
class SearchSettings(Options):
    """Which search runs, and how."""

    algorithm: str = option("astar", "The search to run.", choices=ALGORITHMS)
    connectivity: int = option(8, "Neighbours of a cell.", choices=(4, 8))
    heuristic: str | HeuristicFunction = option(
        "auto",
        "The estimate of the cost to go. Only auto uses prepared tables.",
        choices=("auto", "octile", "manhattan", "euclidean"),
        takes_function=True,
    )
    heuristic_weight: float = option(
        1.0, "Above 1, A* is faster and within this factor of the least cost.", (0, 100)
    )
    max_planning_time: float = option(5.0, "Seconds until a request times out.", (1e-06, 3600))
    table_memory: int = option(
        88, "Megabytes for tables and goal trees, also while built; 0 for none.", (0, 100_000)
    )


@dataclass(frozen=True)
class RobotSettings(Options):
    """The robot's body, and how it moves."""

    robot_radius: float = option(
        0.22, "Metres from the robot's centre to its furthest part.", (0, 100)
    )
    footprint: str = option(
        "", "The body as a polygon, in place of robot_radius.", form=FORM, tidy=check_footprint
    )
    minimum_turning_radius: float = option(
        0.0, "Metres, for hybrid_astar; 0 turns on the spot.", (0, 100)
    )
    allow_reverse: bool = option(False, "Let hybrid_astar drive backwards.")
    reverse_penalty: float = option(
        2.0, "Metres forward that a metre in reverse is worth.", (1, 100)
    )


@dataclass(frozen=True)
class CostSettings(Options):
    """How a map becomes costs."""

    map_type: str = option(
        "occupancy",
        "A costmap has been inflated by Nav2 already.",
        choices=("occupancy", "costmap"),
    )
    occupied_threshold: int = option(51, "The least occupancy that is an obstacle.", (1, 100))
    allow_unknown: bool = option(True, "Let the robot cross and overlap unknown ground.")
    unknown_cost: float = option(
        20.0, "Metres of free ground that a metre of unknown ground is worth.", (1, 1000)
    )
    unknown_margin: float = option(
        0.0, "Metres of unknown ground taken to lie around the map.", (0, 1000)
    )
    inflation_radius: float = option(0.7, "Metres around an obstacle that cost more.", (0, 100))
    cost_scaling_factor: float = option(3.0, "How fast that cost falls, per metre.", (0, 1000))
    cost_travel_multiplier: float = option(
        2.0, "The dearest cell costs 1 plus this, where a free one costs 1.", (0, 100)
    )


@dataclass(frozen=True)
class PathSettings(Options):
    """How a search becomes a path."""

    tolerance: float = option(0.25, "Metres that a blocked goal may move.", (0, 100))
    smooth: bool = option(True, "Remove the staircase and round the corners.")
    use_final_approach_orientation: bool = option(
        False, "End facing along the path, whatever the goal's heading."
    )
    replan_margin: float = option(
        0.1, "The share of its cost by which another side of an obstacle must be cheaper.", (0, 1)
    )


@dataclass(frozen=True)
class Settings(PathSettings, CostSettings, RobotSettings, SearchSettings):
    """Every group that planning reads, under flat names."""
