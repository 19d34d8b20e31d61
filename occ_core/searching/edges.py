"""Noticing that a method's best model lies on its grid's edge, and where to look next."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from occ_core.models.catalogue import method_named
from occ_core.models.catalogue.entry import SCALING, Parameter
from occ_core.models.spec import Spec

STEPS_OUT = 2


@dataclass(frozen=True)
class Edge:
    model: int
    method: str
    parameter: str
    side: str  # "lowest" or "highest"
    value: float
    grid: dict[str, dict[str, list[Any]]]  # for `extend`: a few steps past the edge


def edges_of(specs: Sequence[Spec], model: int) -> list[Edge]:
    best, edges = specs[model], []
    for parameter, values in _numeric_axes(specs, best):
        value = best.params[parameter.name]
        for side, (edge, inner) in {"lowest": values[:2], "highest": values[:-3:-1]}.items():
            beyond = _allowed(
                parameter, [_step(parameter, inner, edge, 2 + n) for n in range(STEPS_OUT)]
            )
            if value == edge and (beyond := [v for v in beyond if v not in values]):
                grid = _around(specs, best) | {parameter.name: beyond}
                edges.append(
                    Edge(model, best.method, parameter.name, side, value, {best.method: grid})
                )
    return edges


def refined_grid(specs: Sequence[Spec], model: int) -> dict[str, dict[str, list[Any]]]:
    """A model's values, and those halfway to its neighbours on the grid."""
    best = specs[model]
    grid = {name: [value] for name, value in best.params.items()}
    for parameter, values in _numeric_axes(specs, best):
        value = best.params[parameter.name]
        halfway = [_step(parameter, value, other, 0.5) for other in _near(values, value)]
        grid[parameter.name] = _allowed(parameter, halfway)
    return {best.method: grid}


def _around(specs: Sequence[Spec], best: Spec) -> dict[str, list[Any]]:
    near = {p.name: _near(values, best.params[p.name]) for p, values in _numeric_axes(specs, best)}
    return {name: [value] for name, value in best.params.items()} | near


def _numeric_axes(specs: Sequence[Spec], best: Spec) -> list[tuple[Parameter, list[Any]]]:
    """The parameters on which the model's relatives take several numbers, and those numbers."""
    family = [
        spec.params
        for spec in specs
        if spec.method == best.method
        and spec.params.get(SCALING.name) == best.params.get(SCALING.name)
    ]
    axes = []
    for name, value in best.params.items():
        parameter = method_named(best.method).parameter(name)
        values = sorted({p[name] for p in family if isinstance(p.get(name), Real)})
        if parameter.kind in (int, float) and isinstance(value, Real) and len(values) > 1:
            axes.append((parameter, values))
    return axes


def _near(values: list[Any], value: Any) -> list[Any]:
    position = values.index(value)
    return values[max(position - 1, 0) : position + 2]


def _step(parameter: Parameter, start: float, end: float, times: float) -> float:
    """Go `times` the way from `start` to `end`, by ratios where the parameter is spaced so."""
    if start == end:
        return start
    low, high = sorted([start, end])
    by_ratio = low > 0 and (parameter.log or high >= 2 * low)
    value = start * (end / start) ** times if by_ratio else start + (end - start) * times
    return round(value) if parameter.kind is int else float(f"{value:.3g}")


def _allowed(parameter: Parameter, values: list[float]) -> list[float]:
    return [value for value in dict.fromkeys(values) if parameter.allows(value)]
