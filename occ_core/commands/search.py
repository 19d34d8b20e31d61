"""`occ search`."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from occ_core.applying.output import check_format, with_known_positives, write_scored
from occ_core.commands.terminal import check_outputs, goal_of, progress_line, read_options, tell
from occ_core.data.roles import Roles
from occ_core.data.source import Source
from occ_core.data.wording import counted
from occ_core.errors import OccError
from occ_core.geo.source import MapSource, is_raster_name
from occ_core.searching.plan import make_plan
from occ_core.searching.result import SearchResult
from occ_core.searching.run import run_search
from occ_core.searching.settings import Settings
from occ_core.selection.choice import Choice, percent
from occ_core.selection.criteria import Criteria
from occ_core.selection.goals import Goal
from occ_core.selection.guarantee import USUAL_CONFIDENCE, positives_needed
from occ_core.store.analyses import Store


def run(args: Namespace) -> None:
    # Whatever can be refused is refused before the wait.
    goal = goal_of(args.goal)
    settings = Settings(
        args.preset,
        None if args.methods is None else args.methods.replace(",", " ").split(),
        folds=args.folds,
        seed=args.seed,
        reserve=0 if args.guarantee is None else positives_needed(args.guarantee),
    )
    if args.share is not None and not 0 < args.share < 1:
        raise OccError("--share must lie between 0 and 1, like 0.1 for 10%.")
    check_outputs([args.model, args.out, args.map], [args.file, args.unlabeled, *args.rasters])
    store = Store()
    source = _source(args)
    plan = make_plan(source.dataset(), settings)
    if args.out:
        check_format(args.out, *plan.dataset.X.shape)
    tell(*plan.notes)
    if plan.dataset.groups is not None and source.roles.folds_follow is None:
        tell("If your rows do not depend on each other, use --random-folds.")
    tell(
        f"Fitting {counted(len(plan.specs), 'model')} on {plan.data.fold_count} folds. "
        "A method's first use also compiles it."
    )
    result = SearchResult(run_search(plan, args.jobs, args.scheduler, progress_line("Searching")))
    criteria = _criteria(args, goal, result)
    choice = criteria.choice(result.advisor)
    remarks = [finding.text for finding in result.findings]
    if choice.guarantee and args.json:  # the plain report has it in the choice's sentence
        remarks.append(choice.guarantee.sentence)
    # The search is done, so one failed write must lose neither the others nor the answer.
    analysis, failures = None, list[str]()
    with _noting_failure(failures):
        created = store.create(source, dataset=result.dataset)
        store.save_view(created, store.save_result(created, result), criteria.view())
        analysis = created
    map_lines, map_figures = list[str](), dict[str, Any]()
    if isinstance(source, MapSource):
        from occ_core.commands.maps import report_map

        with _noting_failure(failures):
            map_lines, map_figures = report_map(source, result, choice, args.map, args.scheduler)
    if args.json:
        print(json.dumps(_summary(analysis, result, choice, remarks) | map_figures))
    else:
        print(*_report(analysis, result, choice, map_lines + remarks), sep="\n")
    sys.stdout.flush()
    if args.model:
        with _noting_failure(failures):
            result.fit(choice).save(args.model)
    if args.out:
        with _noting_failure(failures):
            scored = with_known_positives(result.scored(choice), result.dataset)
            write_scored(args.out, source.rows(), scored)
    if failures:
        kept = " The analysis is saved: run `occ` to download from it." if analysis else ""
        raise OccError(" ".join(failures) + kept)


def _criteria(args: Namespace, goal: Goal | None, result: SearchResult) -> Criteria:
    usual = result.matrix.conventions
    guarantee = None if args.guarantee is None else (args.guarantee, USUAL_CONFIDENCE)
    return Criteria(goal or Goal(usual.goal), args.share, pooled=usual.pooled, guarantee=guarantee)


@contextmanager
def _noting_failure(failures: list[str]) -> Iterator[None]:
    try:
        yield
    except (OccError, OSError) as error:
        failures.append(str(error))


def _source(args: Namespace) -> Source:
    if args.rasters:
        from occ_core.commands.maps import scene_source  # here, since it loads GDAL

        return scene_source(args)
    for name in ("map", "area", "background", "layer", "crs", "nodata"):
        if getattr(args, name) is not None:
            raise OccError(f"--{name} needs a scene.", "rasters")
    if is_raster_name(args.file) or args.file.lower().endswith((".shp", ".gpkg", ".geojson")):
        raise OccError("For a map, give the points or polygons first, then the scene.", "rasters")
    return Source.from_files(args.file, args.unlabeled, _roles(args), read_options(args))


def _roles(args: Namespace) -> Roles:
    return Roles(
        label=args.label,
        positive=tuple(args.positive or ()),
        negative=args.negative and tuple(args.negative),
        positives_only=args.positives_only,
        truth=args.truth,
        ignore=tuple(args.ignore),
        keep=tuple(args.keep),
        categorical=tuple(args.categorical or ()),
        group=args.group_column,
        fold=args.fold_column,
        coordinates=args.coordinates and tuple(args.coordinates),
        block_size=args.block_size,
        time=args.time_column,
        folds_by="random" if args.random_folds else "order" if args.time_order else None,
        dissimilarities=args.dissimilarities,
    )


def _summary(
    analysis: str | None, result: SearchResult, choice: Choice, remarks: list[str]
) -> dict[str, Any]:
    dataset = result.dataset
    return {
        "analysis": analysis,
        "positives": dataset.positives,
        "unlabeled": dataset.unlabeled,
        "negatives": dataset.negatives,
        "features": dataset.features,
        "left_out": dataset.left_out,
        "models": len(result.matrix.specs),
        "failures": result.failures.to_dict("records"),
        "notes": result.notes,
        "findings": remarks,
        "choice": {**asdict(choice), "positive_share": choice.positive_share},
    }


def _report(
    analysis: str | None, result: SearchResult, choice: Choice, remarks: list[str]
) -> list[str]:
    dataset = result.dataset
    lines = [
        f"{dataset.positives:,} positives, {dataset.unlabeled:,} unlabeled rows, "
        f"{counted(len(dataset.features), 'column')}, {counted(len(result.matrix.specs), 'model')}",
        *(f"Failed: {f.spec.label}: {f.reason}" for f in result.record.failed),
        f"Choice: {choice.label} at threshold {choice.threshold:.4g}",
        choice.sentence,
    ]
    estimates = {
        "TPR": choice.expected_tpr,
        "PPP": choice.expected_ppp,
        "precision": choice.precision,
        "share of positives": choice.share,
    }
    lines += [
        f"  estimated {name}: {percent(e.value)} "
        f"(90% interval {percent(e.low)} to {percent(e.high)})"
        for name, e in estimates.items()
        if e and choice.has_figures
    ]
    saved = [f"Saved as analysis {analysis}. Run `occ` to explore it."] if analysis else []
    if analysis and dataset.unlabeled:
        saved.append(f"To measure these figures: occ check {analysis} --draw 50 --out todo.csv")
    return [*lines, *remarks, *saved]
