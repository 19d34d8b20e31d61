"""`python -m benchmarks --data FOLDER [NAME ...]` runs the benchmarks and prints their tables."""

from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

NAMES = (
    "examples",
    "notebook_grid",
    "methods",
    "incremental",
    "front",
    "reading",
    "command_line",
    "dashboard",
    "load",
    "scale",
    "waiting",
    "scoring",
    "selection",
    "coverage",
    "checking",
    "plant",
    "reasons",
    "maps",
    "species",
)


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}")
    parser.add_argument("--data", type=Path, help="all but `examples` need it")
    parser.add_argument("--quick", action="store_true", help="fewer and smaller inputs")
    args = parser.parse_args()
    if unknown := set(args.names) - set(NAMES):
        parser.error(f"unknown benchmark: {', '.join(sorted(unknown))}")
    if args.data is None and args.names != ["examples"]:
        parser.error("give the folder of data with --data; see docs/benchmarks.md")
    for name in args.names or NAMES:
        print(f"## {name}\n", flush=True)
        import_module(f"benchmarks.{name}").run(args.data, args.quick)


if __name__ == "__main__":
    main()
