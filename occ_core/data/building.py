"""From one or two tables and the columns' roles to a dataset."""

from occ_core.data.assembly import assemble
from occ_core.data.dataset import Dataset, fold_numbers
from occ_core.data.joining import join_tables
from occ_core.data.labeling import read_labels
from occ_core.data.roles import Roles
from occ_core.data.table import Table


def build_dataset(table: Table, roles: Roles, unlabeled: Table | None = None) -> Dataset:
    """Roles that are not set are inferred; where that is not safe, an error lists the options."""
    first, one_sided = table, list[str]()
    if unlabeled is not None:
        table, one_sided = join_tables(first, unlabeled)
    frame = table.frame
    roles = roles.found_in(frame.columns.tolist())
    roles, y, notes = read_labels(frame, roles, len(first.frame), first.name)
    notes += table.notes

    parts = assemble(frame, y, roles, table.doubts, one_sided)
    parts["notes"] = notes + parts["notes"]
    folds = fold_numbers(frame[roles.fold]) if roles.folds_follow == "fold" else None
    return Dataset(**parts, folds=folds, options=table.options)
