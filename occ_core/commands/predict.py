"""`occ predict`."""

from argparse import Namespace

from occ_core.applying.model_file import load
from occ_core.applying.reasons import CAUTION
from occ_core.applying.scoring import score_file
from occ_core.commands.terminal import check_outputs, progress_line, read_options, tell
from occ_core.errors import OccError
from occ_core.geo.source import is_raster_name


def run(args: Namespace) -> None:
    check_outputs([args.out], [args.model, *args.files])
    model = load(args.model)
    if len(args.files) > 1 or any(map(is_raster_name, [*args.files, args.out])):
        if args.reasons:
            raise OccError("A map has no reasons. Click a pixel on the Map page to see its own.")
        from occ_core.commands.maps import predict_map  # here, since it loads GDAL

        return predict_map(args, model)
    [file] = args.files
    options, progress = read_options(args), progress_line("Scoring")
    summary = score_file(model, file, args.out, options, progress, reasons=args.reasons)
    notes = filter(None, [*summary.notes, model.probability_note, args.reasons and CAUTION])
    tell(*notes, f"Accepted {summary.accepted:,} of {summary.rows:,} rows.")
