"""Saying what a pattern does."""

import dataclasses
from typing import Any

from . import _arguments, _display, _native
from ._arguments import Engine, integer
from ._bounds import Bounds
from ._load import Source, load
from ._pickles import Record

# The seconds allowed when no limit is given.
_PATIENCE = 10.0


def _detail() -> Any:
    """A field that is neither printed nor compared, so that a result equals the pickle of one that lacked it."""
    return dataclasses.field(default=None, repr=False, compare=False)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Growth(Record):
    """A pattern gains `cells` in every so many `generations`, on average."""

    cells: int
    """The gain in population."""
    generations: int
    """The time that it takes."""


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Identity(Record):
    """What `identify` found. A field is None where it does not apply. Just the main fields are printed and compared."""

    kind: str
    """One of "dies", "still-life", "oscillator", "spaceship", "settles", "grows" and "unknown". More may come."""
    name: str | None = None
    """The common name that its apgcode has in Life."""
    period: int | None = None
    """That of the pattern, of all that it settles into if that repeats as a whole, or of a gun or a puffer."""
    displacement: tuple[int, int] | None = None
    """How far it moves in a period, rightward and downward."""
    speed: str | None = None
    """Such as "c/4 diagonal"."""
    heat: float | None = None
    """How many cells change in a generation, on average."""
    population_range: tuple[int, int] | None = None
    """Its least and greatest population."""
    apgcode: str | None = None
    """The code that Catagolue gives a still life, an oscillator or a spaceship. `load` takes it."""
    lifespan: int | None = None
    """The generations that it takes to die or to settle."""
    final_population: int | None = None
    """The population at that moment."""
    census: dict[str, int] | None = dataclasses.field(default=None, hash=False)
    """The objects that it consists of or leaves, by apgcode, the commonest first."""
    growth: Growth | None = None
    """How fast it grows, if that is linearly."""
    growth_code: str | None = _detail()
    """Catagolue's name for its growth."""
    emits: dict[str, int] | None = _detail()
    """The objects that it adds in each `growth.generations`, by apgcode, if it adds nothing else."""
    mod: int | None = _detail()
    """The fewest generations after which it is the same again, if turning and reflecting it are allowed."""
    symmetry: str | None = _detail()
    """Such as "D4_+1"."""
    period_bounds: Bounds | None = _detail()
    """The bounds of the active cells, which are those that live at some time in a period."""
    volatility: float | None = _detail()
    """The share of an oscillator's active cells that ever change."""
    strict_volatility: float | None = _detail()
    """The share of them whose own least period is the whole period."""
    temperature: float | None = _detail()
    """An oscillator's heat, divided by the number of its active cells."""
    min_rule: str | None = _detail()
    """The least isotropic rule in which it does the same."""
    max_rule: str | None = _detail()
    """The greatest such rule."""
    followed: int | None = None
    """The generations that it was followed for, if its kind is unknown."""
    stopped: str | None = None
    """Either "timeout" or "memory", if that left its kind unknown, or the `period` of growth only the population's."""

    def __repr__(self) -> str:
        return _display.fields_that_apply(self)


def identify(
    source: Source,
    *,
    generations: int | None = None,
    engine: Engine = "auto",
    threads: int | None = None,
    memory: int | None = None,
    timeout: float | None = None,
) -> Identity:
    """Say what a universe does, or anything else that `load` takes.

    The kind is "unknown" if `generations`, `memory` bytes or `timeout` seconds do not decide it. With neither
    `generations` nor `timeout`, it gives up after 10 seconds. `engine` and `threads` are those of `Universe.advance`.

    >>> identify("glider").speed
    'c/4 diagonal'
    """
    if generations is None and timeout is None:
        timeout = _PATIENCE
    most = 2**64 - 1
    fields = _native.identify(
        load(source)._state,
        most if generations is None else min(integer("generations", generations, 0), most),
        _arguments.resources(engine, threads, memory, timeout),
    )
    if growth := fields["growth"]:
        fields["growth"] = Growth(cells=growth[0], generations=growth[1])
    if sides := fields.get("period_bounds"):
        fields["period_bounds"] = Bounds(*sides)
    return Identity(**fields)
