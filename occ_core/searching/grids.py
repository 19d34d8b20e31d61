"""From settings and the data's size to the list of models to try."""

from collections.abc import Mapping
from itertools import product
from math import prod

from occ_core.errors import OccError
from occ_core.models.catalogue import method_named
from occ_core.models.catalogue.entry import SCALING, Grid, Method
from occ_core.models.spec import Spec
from occ_core.searching.presets import DEFAULT, FOR_POSITIVES_ONLY, PRESETS
from occ_core.searching.settings import Settings, plain_grid
from occ_core.searching.splits import SearchData

MAX_MODELS = 5_000
DISSIMILARITY_METHOD = "dlpdd"


def expand(name: str, grid: Grid) -> list[Spec]:
    """Every combination in a method's grid; the last parameter varies fastest."""
    method, specs = method_named(name), list[Spec]()
    grid = plain_grid(grid)
    for part in [grid] if isinstance(grid, Mapping) else grid:
        axes = {method.parameter(key).name: values for key, values in part.items()}
        require_few_models(len(specs) + prod(map(len, axes.values())))
        specs += [Spec(name, dict(zip(axes, row, strict=True))) for row in product(*axes.values())]
    if not specs:
        raise OccError(f"The grid of {name} is empty: give each parameter at least one value.")
    return specs


def require_few_models(count: int) -> None:
    if count > MAX_MODELS:
        raise OccError(f"The grid has {count:,} models or more; the limit is {MAX_MODELS:,}.")


def specs_for(data: SearchData, settings: Settings) -> tuple[list[Spec], list[str]]:
    """The models to try, and notes on methods that were left out."""
    preset = PRESETS[settings.preset]
    scalings, notes = _methods(data, settings)
    grids = {**preset.grids, **(settings.grid or {})}
    specs = []
    for name, tried in scalings.items():
        if name in grids:
            specs += expand(name, grids[name])
            continue
        for scaling in tried:
            fixed = {SCALING.name: scaling} if scaling else {}
            grid = method_named(name).grid(data.scale(Spec(name, fixed)))
            specs += [Spec(name, spec.params | fixed) for spec in expand(name, grid)]
    return fitted_to(data, specs), notes


def fitted_to(data: SearchData, specs: list[Spec]) -> list[Spec]:
    """Each model once, and told so if the table holds dissimilarities."""
    if data.prototypes is not None:
        if any(spec.method != DISSIMILARITY_METHOD for spec in specs):
            raise OccError(f"Only {DISSIMILARITY_METHOD} can search a table of dissimilarities.")
        as_given = {"dissimilarity": "precomputed", SCALING.name: "none"}
        specs = [Spec(spec.method, spec.params | as_given) for spec in specs]
    require_few_models(len(specs))
    return list({spec.key: spec for spec in specs}.values())


def _methods(
    data: SearchData, settings: Settings
) -> tuple[dict[str, tuple[str | None, ...]], list[str]]:
    usual = PRESETS[settings.preset].methods
    if named := settings.named_methods:
        return {name: usual.get(name, DEFAULT) for name in named}, []
    if data.prototypes is not None:
        return {DISSIMILARITY_METHOD: DEFAULT}, []
    methods = dict(usual)
    if not data.background.is_real:
        methods = {name: DEFAULT for name in methods if method_named(name).kind == "one-class"}
        stand_ins = ["ocsvm"] if settings.preset == "oneclass" else FOR_POSITIVES_ONLY
        methods |= dict.fromkeys(stand_ins, DEFAULT)
    too_wide = [name for name in methods if _too_wide(method_named(name), data)]
    note = f"Left out, as they cannot take so many columns: {', '.join(too_wide)}."
    return {k: v for k, v in methods.items() if k not in too_wide}, [note] if too_wide else []


def _too_wide(method: Method, data: SearchData) -> bool:
    return data.width > method.max_features
