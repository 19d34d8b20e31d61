"""`occ predict`."""

from argparse import Namespace

from occ_core.applying.model_file import load
from occ_core.applying.scoring import score_file
from occ_core.commands.terminal import check_outputs, progress_line, read_options, tell


def run(args: Namespace) -> None:
    check_outputs([args.out], [args.model, args.file])
    model = load(args.model)
    summary = score_file(model, args.file, args.out, read_options(args), progress_line("Scoring"))
    notes = filter(None, [*summary.notes, model.probability_note])
    tell(*notes, f"Accepted {summary.accepted:,} of {summary.rows:,} rows.")
