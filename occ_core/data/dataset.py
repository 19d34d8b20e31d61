"""Feature columns and labels, ready for a search."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from occ_core.arrays import Floats, Ints, State
from occ_core.data.assembly import assemble
from occ_core.data.dependence.arrangement import describe_groups, numbered_apart
from occ_core.data.dependence.sites import group_codes
from occ_core.data.frames import as_frame, has_names, kinds_of, replace_columns
from occ_core.data.labels import Classes
from occ_core.data.limits import check_shape
from occ_core.data.options import ReadOptions
from occ_core.data.reading.columns import as_strings, infer_columns, row_number
from occ_core.data.reading.notation import Notation
from occ_core.data.roles import Roles
from occ_core.data.wording import counted
from occ_core.errors import OccError


@dataclass(frozen=True, eq=False)
class Dataset:
    """Every row of the input, in order. The columns of `X` are floats, dates or categories."""

    X: pd.DataFrame
    y: Ints  # 1 positive, 0 unlabeled, -1 known negative
    groups: Ints | None = None
    folds: Ints | None = None  # as the user gave them, numbered from 0
    prototype_rows: Ints | None = None  # of dissimilarities: each column's own row, or -1
    notes: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # columns dropped by default, and why
    roles: Roles = field(default_factory=Roles)  # with the label and its values filled in
    options: ReadOptions = field(default_factory=ReadOptions)  # how the file was read
    # East and north of each row, from the columns `roles.coordinates`. NaN where they are blank.
    coordinates: Floats | None = None
    # When each row was taken, if the rows are a series: the column `roles.time` (dates as days
    # since 1970, NaN where blank), or the row's number if only the order shows it.
    times: Floats | None = None
    fold_note: str = ""  # what the folds follow, and how many groups there are

    def __post_init__(self) -> None:
        rows, columns = self.X.shape
        for values, length, low, high in [
            (self.y, rows, -1, 1),
            (self.groups, rows, 0, rows),
            (self.folds, rows, 0, rows),
            (self.prototype_rows, columns, -1, rows - 1),
        ]:
            if values is not None and not (
                values.shape == (length,) and ((low <= values) & (values <= high)).all()
            ):
                raise OccError("The labels, groups or folds do not fit the table.")
        for places, shape in [(self.coordinates, (rows, 2)), (self.times, (rows,))]:
            if places is not None and places.shape != shape:
                raise OccError("The coordinates or times do not fit the table.")

    @property
    def features(self) -> list[str]:
        return self.X.columns.tolist()

    @property
    def positives(self) -> int:
        return int((self.y > 0).sum())

    @property
    def unlabeled(self) -> int:
        return int((self.y == 0).sum())

    @property
    def negatives(self) -> int:
        return int((self.y < 0).sum())

    @classmethod
    def from_arrays(
        cls,
        X: Any,
        y: Any = None,
        *,
        groups: Any = None,
        folds: Any = None,
        **given: Any,
    ) -> Self:
        """From a DataFrame or an array. Without `y`, every row is a positive.

        `groups` and `folds` have a value for each row. The other arguments are fields of `Roles`.
        """
        frame = as_frame(X)
        check_shape(*frame.shape)
        if frame.empty:
            raise OccError(f"X holds no data: its shape is {frame.shape}.")
        labels = np.ones(len(frame), np.int8) if y is None else _labels(_per_row("y", y, frame))
        if not has_names(X):
            # A model is applied to an array by position, so all its columns have to stay.
            given["keep"] = frame.columns.tolist()
        roles = Roles.from_dict(given)
        if groups is not None or folds is not None:
            roles = replace(roles, folds_by="random")  # nothing is left to find out
        roles = roles.found_in(frame.columns.tolist())
        texts = {
            name: as_strings(frame[name])
            for name in frame.select_dtypes(["object", "string", "timedelta"]).columns.difference(
                roles.categorical
            )
        }
        notation = Notation()
        typed, doubts, text_notes = infer_columns(texts, notation, row_number)
        frame = replace_columns(frame, typed)
        parts = assemble(frame, labels, roles, doubts)
        parts["notes"] = text_notes + parts["notes"]
        if groups is not None:
            codes = group_codes(_per_row("groups", groups, frame))
            note = f"Folds keep each group together: {describe_groups(codes, labels, 'group')}"
            parts |= {"groups": numbered_apart(codes), "fold_note": note}
        if folds is not None:
            parts |= {"folds": fold_numbers(_per_row("folds", folds, frame)), "fold_note": ""}
        return cls(**parts, options=notation.found)

    def with_random_folds(self) -> Self:
        roles = replace(self.roles, folds_by="random")
        return replace(self, groups=None, folds=None, roles=roles, fold_note="")

    def take(self, rows: Ints) -> Self:
        """These rows, in this order."""
        groups, folds = (
            None if numbers is None else np.unique(numbers[rows], return_inverse=True)[1]
            for numbers in (self.groups, self.folds)
        )
        prototypes = self.prototype_rows
        if prototypes is not None:
            new_place = np.full(len(self.y) + 1, -1)
            new_place[rows] = np.arange(len(rows))
            prototypes = new_place[prototypes]
        return replace(
            self,
            X=self.X.take(rows).reset_index(drop=True),
            y=self.y[rows],
            groups=groups,
            folds=folds,
            prototype_rows=prototypes,
            coordinates=None if self.coordinates is None else self.coordinates[rows],
            times=None if self.times is None else self.times[rows],
        )

    def state(self) -> State:
        kinds = np.array(kinds_of(self.X))
        table = {
            "columns": self.features,
            "numbers": self.X.loc[:, kinds == "number"].to_numpy(np.float64),
            "dates": {
                name: column.to_numpy("datetime64[us]").view(np.int64)
                for name, column in self.X.loc[:, kinds == "date"].items()
            },
            "categories": {
                name: {"codes": column.array.codes, "levels": column.cat.categories.tolist()}
                for name, column in self.X.loc[:, kinds == "category"].items()
            },
        }
        return vars(self) | {
            "X": table,
            "roles": asdict(self.roles),
            "options": asdict(self.options),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        table = state["X"]
        others = {name: ticks.view("datetime64[us]") for name, ticks in table["dates"].items()}
        for name, column in table["categories"].items():
            levels = pd.Index(column["levels"], dtype="str")
            others[name] = pd.Categorical.from_codes(column["codes"], levels)
        names = [name for name in table["columns"] if name not in others]
        X = pd.DataFrame(table["numbers"], columns=names, copy=False)
        if others:
            X = pd.concat([X, pd.DataFrame(others)], axis=1)[table["columns"]]
        roles, options = Roles.from_dict(state["roles"]), ReadOptions.from_dict(state["options"])
        fields: State = {**state, "X": X, "roles": roles, "options": options}
        return cls(**fields)


def fold_numbers(values: pd.Series) -> Ints:
    """Folds numbered from 0, in the order of their names."""
    codes = pd.factorize(values, sort=True)[0]
    if blank := int((codes < 0).sum()):
        raise OccError(f"Every row needs a fold, but it is blank in {counted(blank, 'row')}.")
    return codes


def _per_row(name: str, values: Any, frame: pd.DataFrame) -> pd.Series:
    array = np.asarray(values)
    if array.shape not in ((len(frame),), (len(frame), 1)):
        raise OccError(
            f"{name} needs one value for each of the {len(frame):,} rows of X, "
            f"but its shape is {array.shape}."
        )
    return pd.Series(array.ravel(), name=name)


def _labels(y: pd.Series) -> Ints:
    classes = Classes.of(y)
    if len(classes.among(["1", "0", "-1"])) < len(classes.counts) or not classes.among(["1"]):
        raise OccError(
            "y must be 1 for a positive, 0 for an unlabeled row and -1 for a known negative, "
            f"with at least one positive. It holds {classes.describe() or 'nothing'}."
        )
    return classes.labels(["1"], ["-1"])
