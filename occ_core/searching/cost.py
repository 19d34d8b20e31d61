"""How long a task should take."""

from occ_core.models.catalogue.entry import Method, Scale


def task_seconds(method: Method, scale: Scale, models: int, held_out: int) -> float:
    rows = scale.positives + scale.negatives + scale.unlabeled * (method.kind == "pu")
    return 0.002 + models * (0.3 * rows / method.max_rows + 2e-6 * held_out)
