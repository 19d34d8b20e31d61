"""`occ predict`."""

from argparse import Namespace

from occ_core.applying.model_file import load
from occ_core.applying.scoring import score_file
from occ_core.commands.terminal import check_outputs, progress_line, read_options, tell
from occ_core.geo.source import is_raster_name


def run(args: Namespace) -> None:
    check_outputs([args.out], [args.model, *args.files])
    model = load(args.model)
    if len(args.files) > 1 or any(map(is_raster_name, [*args.files, args.out])):
        from occ_core.commands.maps import predict_map  # here, since it loads GDAL

        return predict_map(args, model)
    [file] = args.files
    summary = score_file(model, file, args.out, read_options(args), progress_line("Scoring"))
    notes = filter(None, [*summary.notes, model.probability_note])
    tell(*notes, f"Accepted {summary.accepted:,} of {summary.rows:,} rows.")
