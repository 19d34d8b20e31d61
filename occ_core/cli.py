"""The command line's arguments. Numeric libraries load only once a command runs."""

import io
import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from occ_core import __version__
from occ_core.errors import OccError
from occ_core.models.catalogue import METHODS
from occ_core.searching.presets import PRESETS
from occ_core.selection.goals import GOALS

MANY: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
# The settings whose flag is not simply their name.
FLAGS = {
    "day_first": "--day-first or --month-first",
    "group": "--group-column",
    "fold": "--fold-column",
    "time": "--time-column",
    "header": "--header or --no-header",
    "quotes": "--quotes or --no-quotes",
}


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise OccError(f"{message}. See '{self.prog} --help'.")


def main(argv: Sequence[str] | None = None) -> int:
    # Windows would write to a file in a code page that lacks Greek letters, among others.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or words[0].split("=")[0] in ("--port", "--host", "--scheduler"):
        words.insert(0, "dashboard")
    try:
        _run(build_parser().parse_args(words))
    except OccError as error:
        print(f"occ: {error}{_flags_for(error)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _run(args: Namespace) -> None:
    if args.command == "methods":
        _print_methods()
    elif args.command == "dashboard":
        from occ_core.hosting.launch import launch

        launch(args.host, args.port, args.scheduler)
    else:
        import_module(f"occ_core.commands.{args.command}").run(args)


def _flags_for(error: OccError) -> str:
    flags = [FLAGS.get(name, f"--{name.replace('_', '-')}") for name in error.settings]
    return f" Use {' or '.join(flags)}." if flags else ""


def _print_methods() -> None:
    for method in METHODS.values():
        print(f"{method.name}: {method.description}")
        for parameter in method.parameters:
            print(f"    {parameter.name}: {parameter.help}")


def build_parser() -> ArgumentParser:
    parser = Parser(
        prog="occ",
        description="Choose a one-class or positive-unlabeled model and its threshold. "
        "With no command, start the dashboard.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)

    dashboard = commands.add_parser("dashboard", help="start the dashboard")
    dashboard.add_argument("--port", type=int, help="default: the first free one from 8501")
    dashboard.add_argument("--host", help="default: loopback; any other needs an access key")
    dashboard.add_argument("--scheduler", metavar="ADDRESS", help="search on a Dask cluster")

    search = commands.add_parser("search", help="search models and recommend one")
    search.add_argument(
        "file", metavar="FILE", help="CSV or TSV (also packed), xlsx, xls, ods or Parquet"
    )
    _add_roles(search)
    _add_scene(search)
    _add_search(search)
    _add_answer(search)
    _add_reading(search)

    predict = commands.add_parser("predict", help="score a file with a saved model")
    predict.add_argument("model", metavar="MODEL.occ")
    predict.add_argument("files", nargs="+", metavar="FILE", help="a table, or GeoTIFFs to map")
    predict.add_argument(
        "--out", required=True, metavar="FILE", help="the input, plus each row's score and verdict"
    )
    predict.add_argument(
        "--reasons",
        type=int,
        choices=range(11),
        nargs="?",
        const=3,
        default=0,
        metavar="N",
        help="add each row's N top reasons (3 if no number follows); far slower",
    )
    _add_bands(predict)
    _add_reading(predict)

    check = commands.add_parser("check", help="check some rows, to measure a result and improve it")
    _add_check(check)
    _add_reading(check)

    commands.add_parser("methods", help="list the methods and their parameters")
    return parser


def _add_roles(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("labels and columns").add_argument
    add("--unlabeled", metavar="FILE", help="unlabeled rows; FILE then holds the positives")
    add("--label", metavar="COL", help="the column that says which rows are positive")
    add("--positive", metavar="VALUE", help="its positive value; repeat for more", action="append")
    add("--negative", metavar="VALUE", help="a value that marks known negatives", action="append")
    add("--positives-only", action="store_true", help="there is no label: all rows are positive")
    add("--truth", metavar="COL", help="a column of true classes, which is no feature")
    add("--ignore", metavar="COL", help="columns to leave out", **MANY)
    add("--keep", metavar="COL", help="columns to use though they look like identifiers", **MANY)
    add("--categorical", metavar="COL", nargs="*", action="extend", help="numbers that are codes")
    add("--dissimilarities", action="store_true", help="FILE holds dissimilarities between rows")


def _add_scene(parser: ArgumentParser) -> None:
    about = "FILE then holds points or polygons, and --ignore and --categorical name bands."
    add = parser.add_argument_group("maps", about).add_argument
    add("--rasters", metavar="A.tif", help="the scene: one GeoTIFF or several", **MANY)
    add("--map", metavar="OUT.tif", help="save the map")
    add("--area", metavar="VALUE", help="a label that marks the area of interest", action="append")
    add("--background", choices=["area", "records"], help="records: the sites of all species")
    add("--layer", metavar="NAME", help="of a GeoPackage or zip that holds several")
    add("--crs", metavar="EPSG:N", help="the shapes' coordinate system")
    add("--nodata", type=float, metavar="VALUE", help="one more value that means no data")


def _add_bands(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("maps (bands are matched by name unless you say otherwise)")
    add = group.add_mutually_exclusive_group().add_argument
    add("--bands", metavar="MODEL=SCENE", help="which of the scene's bands is which", **MANY)
    add("--bands-in-order", action="store_true", help="the bands are in the model's order")
    group.add_argument("--scheduler", metavar="ADDRESS", help="score the blocks on a Dask cluster")


def _add_search(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("search")
    add = group.add_argument
    add("--preset", choices=PRESETS, default="standard", help="default: standard")
    add("--methods", metavar="A,B", help=f"instead of the preset's: {', '.join(METHODS)}")
    add("--folds", type=int, metavar="K", help="default: the preset's")
    folds = group.add_mutually_exclusive_group().add_argument
    folds("--fold-column", metavar="COL", help="each row's fold")
    folds("--group-column", metavar="COL", help="rows of one site or patient share a fold")
    folds("--coordinates", nargs=2, metavar=("X", "Y"), help="folds are spatial blocks")
    folds("--time-column", metavar="COL", help="folds are blocks of time")
    folds("--time-order", action="store_true", help="folds are blocks of consecutive rows")
    folds("--random-folds", action="store_true", help="default: only if rows seem independent")
    add("--block-size", type=float, metavar="SIDE", help="of a spatial block")
    add("--seed", type=int, default=0, metavar="N", help="default: 0")
    add("--jobs", type=int, metavar="N", help="default: all cores")
    add("--scheduler", metavar="ADDRESS", help="run on a Dask cluster")


def _add_answer(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("answer").add_argument
    add("--goal", metavar="NAME[=N]", help=f"such as recall=0.95; one of {', '.join(GOALS)}")
    add("--share", type=float, help="the share of positives among the unlabeled rows, if known")
    add(
        "--guarantee",
        type=float,
        metavar="RECALL",
        help="reserve positives, and cut so that this recall holds with 95%% confidence",
    )
    add("--model", metavar="OUT.occ", help="save the chosen model")
    add("--out", metavar="FILE", help="save the rows with held-out scores")
    add("--json", action="store_true", help="print one JSON object")


def _add_check(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("analysis", metavar="ANALYSIS", help="the id that `occ search` printed, or a name")
    deal = parser.add_mutually_exclusive_group().add_argument
    deal("--draw", type=int, metavar="N", help="deal the N rows that teach the most")
    deal("--top", type=int, metavar="N", help="deal the N highest scores; they measure nothing")
    add("--out", metavar="FILE", help="save the dealt rows as a sheet, or else the scored rows")
    add("--answers", metavar="FILE", help="a filled-in sheet")
    add("--learn", action="store_true", help="add a model that has learned from the answers")
    add("--goal", metavar="NAME[=N]", help="as for `occ search`; default: the dashboard's choice")
    add("--width", type=float, default=0.1, help="the wanted width of recall's interval")
    add("--model", metavar="OUT.occ", help="save the chosen model")
    add("--map", metavar="OUT.tif", help="save the map, if the analysis is of rasters")
    add("--json", action="store_true", help="print one JSON object")


def _add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file (detected unless given)").add_argument
    add("--encoding")
    add("--delimiter")
    add("--decimal", choices=[".", ","], metavar="MARK")
    add("--skip-rows", type=int, metavar="N")
    add("--header", action=BooleanOptionalAction)
    add("--skip-footer", type=int, metavar="N", help="rows of totals or notes below the table")
    add("--units", action=BooleanOptionalAction, help="the row below the names holds units")
    add("--quotes", action=BooleanOptionalAction, help="quotes enclose values, or are plain text")
    add("--sheet", metavar="NAME", help="of a workbook; or a table in a zip file")
    add("--day-first", action="store_const", const=True, help="01/02 is the first of February")
    add("--month-first", action="store_const", const=False, dest="day_first")
    add("--missing", metavar="VALUE", action="append", help="one more spelling of a gap")


if __name__ == "__main__":
    sys.exit(main())
