"""`occ check`."""

import json
from argparse import Namespace
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pandas as pd

from occ_core.applying.output import check_format, with_known_positives, write_scored
from occ_core.checking.sheets import holds_answers, read_sheet, write_sheet
from occ_core.commands.terminal import check_outputs, goal_of, read_options
from occ_core.data.source import File
from occ_core.data.wording import counted, quoted
from occ_core.errors import OccError
from occ_core.geo.source import MapSource, is_points_name, is_raster_name
from occ_core.reporting import summary
from occ_core.reporting.checks import (
    Tally,
    basis_line,
    findings_of_checks,
    learning_table,
    needed_line,
    saved_line,
)
from occ_core.searching.result import SearchResult
from occ_core.selection.choice import Choice
from occ_core.selection.criteria import PROBLEM, Criteria
from occ_core.store.analyses import Store
from occ_core.store.records import Search
from occ_core.store.rounds import NOTHING_TO_CHECK, deal_drawn, deal_top, learn, replies_of


def run(args: Namespace) -> None:
    goal, count = goal_of(args.goal), args.top if args.draw is None else args.draw
    _check_arguments(args, count)
    store = Store()
    search = _latest_search(store, args.analysis)
    analysis, done = search.analysis, list[str]()
    dataset, log = store.dataset(analysis), store.answer_log(analysis)
    if not dataset.unlabeled:
        raise OccError(NOTHING_TO_CHECK)
    source, as_points = store.source(analysis), is_points_name(args.out or "")
    if as_points and not (count and dataset.coordinates is not None):
        raise OccError("Only a round of rows that have coordinates can be saved as points.")
    if args.map and not (isinstance(source, MapSource) and is_raster_name(args.map)):
        raise OccError("--map needs an analysis of rasters, and a name that ends in .tif.")
    rows = source.rows() if args.answers or args.out else pd.DataFrame()
    if args.out and Path(args.out).is_file():
        _protect_answers(store, analysis, File.from_path(args.out), rows)

    if args.answers:
        sheet = read_sheet(File.from_path(args.answers, read_options(args)), dataset, rows)
        done += [saved_line(log.save(sheet.replies)), *sheet.notes]
    number, view = search.number, search.view
    if args.learn:
        number, view = learn(store, search), {name: view[name] for name in view.keys() & PROBLEM}
        store.save_view(analysis, number, view)
        done.append(f"What was learned is saved as search {number}.")
    result = store.result(analysis, number)
    assert result is not None
    criteria = Criteria.from_view(view, result.advisor)
    choice = (replace(criteria.picking(None), goal=goal) if goal else criteria).choice(
        result.advisor
    )

    if count:
        dealt = deal_top(log, result, choice, count) if args.top else deal_drawn(log, result, count)
        replies = replies_of(log, dealt)
        if as_points:
            from occ_core.checking.points import write_round_points  # here, since it loads GDAL

            write_round_points(Path(args.out), source, dataset, replies)
        else:
            write_sheet(args.out, rows, replies)
        done.append(
            f"Wrote round {dealt}, of {counted(len(replies), 'row')}, to {quoted(args.out)}. "
            "Fill in its column 'answer' with yes, no or cannot tell. Then use --answers."
        )
    elif args.out:
        write_scored(args.out, rows, with_known_positives(result.scored(choice), dataset))
    if args.model:
        result.fit(choice).save(args.model)
    map_lines, map_figures = list[str](), dict[str, Any]()
    if isinstance(source, MapSource):
        from occ_core.commands.maps import report_map

        map_lines, map_figures = report_map(source, result, choice, args.map)

    if args.json:
        place = {"analysis": analysis, "search": number, "notes": done}
        tally = {"answers": asdict(Tally.of(log.answers()))}
        figures = _summary(result, choice, args.width) | map_figures
        print(json.dumps(place | tally | figures, default=str))
    else:
        print(*done, *_report(result, choice, args.width), *map_lines, sep="\n")


def _check_arguments(args: Namespace, count: int | None) -> None:
    if count is not None and count < 1:
        raise OccError("A round needs 1 row or more.")
    if count and not args.out:
        raise OccError("Say which file to write the round to.", "out")
    if not 0 < args.width < 1:
        raise OccError("--width must lie between 0 and 1, like 0.1 for 10 points.")
    check_outputs([args.out, args.model, args.map], [args.answers])
    if args.out and not is_points_name(args.out):
        check_format(args.out)


def _latest_search(store: Store, name: str) -> Search:
    """Of the analysis with this id or name."""
    found = [each for each in store.analyses() if name in (each.id, each.name)]
    if len(found) != 1:
        problem = "Several analyses are called" if found else "There is no analysis"
        known = ", ".join(f"{e.id} ({quoted(e.name)})" for e in (found or store.analyses())[:3])
        latest = f" The latest: {known}." if known else ""
        raise OccError(f"{problem} {quoted(name)}. Give the id that `occ search` printed.{latest}")
    if not (searches := [search for search in store.searches(found[0].id) if search.models]):
        raise OccError("This analysis has no result yet. Run a search first.")
    return searches[-1]


def _protect_answers(store: Store, analysis: str, file: File, rows: pd.DataFrame) -> None:
    """A filled-in sheet may be days of field work, so it is replaced only once that is saved."""
    if not holds_answers(file):
        return
    saved = {answer.row: answer.verdict for answer in store.answer_log(analysis).answers()}
    try:
        replies = read_sheet(file, store.dataset(analysis), rows).replies
        is_saved = all(saved.get(reply.row) == reply.verdict for reply in replies)
    except OccError:
        is_saved = False
    if not is_saved:
        raise OccError(
            f"{quoted(file.name)} holds answers that are not saved in this analysis. "
            "Give it to --answers first, or write to another file."
        )


def _summary(result: SearchResult, choice: Choice, width: float) -> dict[str, Any]:
    review = result.review()
    contradiction, compared = review.contradiction(choice), learning_table(result, choice)
    return {
        "choice": {**asdict(choice), "positive_share": choice.positive_share},
        "measured": asdict(review.measure(choice)) if choice.measured else None,
        "checks_needed": review.checks_needed(width, choice=choice),
        "contradiction": contradiction and asdict(contradiction),
        "learning": None if compared is None else compared.to_dict(),
    }


def _report(result: SearchResult, choice: Choice, width: float) -> list[str]:
    found, compared = findings_of_checks(result, choice), learning_table(result, choice)
    lines = [
        Tally.of(result.answers).line,
        summary.choice_line(result, choice),
        choice.sentence,
        f"{basis_line(result, choice)}:",
        *(f"  {each.title}: {each.value}  {each.detail}" for each in summary.readings(choice)),
    ]
    if found:
        needed = needed_line(result.review().checks_needed(width, choice=choice))
        lines += [found.list_line, f"To know the recall within ±{50 * width:g} points? {needed}"]
        lines += filter(None, [found.contradiction])
        if found.differences is not None:
            lines.append(found.differences.to_string(index=False))
    return lines if compared is None else [*lines, compared.to_string()]
