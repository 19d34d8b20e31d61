"""What the store tells its callers."""

from dataclasses import dataclass
from typing import Any, Literal

from occ_core.arrays import State
from occ_core.checking.answers import Answer
from occ_core.data.wording import duration

# Model, threshold, goal and filters, as the dashboard names them: JSON values by name.
View = dict[str, Any]

SearchState = Literal["queued", "running", "cancelling", "done", "cancelled", "failed"]
ACTIVE = ("queued", "running", "cancelling")


@dataclass(frozen=True)
class Analysis:
    """One dataset with its searches. Times are seconds since 1970."""

    id: str
    name: str
    owner: str | None
    shared: bool
    created: float
    changed: float
    positives: int
    unlabeled: int
    features: int
    readers_may_answer: bool
    answers_revision: int  # grows whenever a row is dealt or an answer changes
    may_change: bool

    @property
    def may_answer(self) -> bool:
        return self.may_change or self.readers_may_answer


@dataclass(frozen=True)
class Search:
    """One search of an analysis. Once it has a result, that result never changes."""

    analysis: str
    number: int
    # {"settings": ...} for a new search, {"base": number, "grid": ...} for an extension.
    # A result that learned from checked rows has {"settings": ..., "learned_from": number}.
    request: State
    state: SearchState
    # How many models its result holds; 0 while there is none.
    models: int
    view: View
    queued: float

    @property
    def key(self) -> str:
        return f"{self.analysis}/{self.number}"


@dataclass(frozen=True)
class Status:
    """How far a search has come."""

    state: SearchState
    share_done: float = 0.0
    # An estimate.
    seconds_left: float | None = None
    # How many searches must end before this one starts.
    ahead: int = 0
    # The worker is still loading its numeric routines, or compiling them for the first time.
    warming_up: bool = False
    error: str | None = None

    @property
    def active(self) -> bool:
        return self.state in ACTIVE

    @property
    def message(self) -> str:
        """The status in plain text, for a progress bar or a notice."""
        if self.error:
            return self.error
        if self.ahead:
            return f"Waiting for another search to end: this one is number {self.ahead} in line."
        if self.warming_up and not self.share_done:
            return (
                "Loading the numeric routines. The first start after installation also compiles "
                "them, which can take a minute or two."
            )
        if self.state == "running" and self.seconds_left is not None:
            time = duration(self.seconds_left)
            return f"Searching: {self.share_done:.0%} done, about {time} left."
        return {
            "queued": "Starting.",
            "running": "Preparing the folds.",
            "cancelling": "Stopping, and keeping what is finished.",
            "cancelled": "The search was cancelled.",
            "done": "The search is finished.",
            "failed": "The search failed.",
        }[self.state]


@dataclass(frozen=True)
class NamedChoice:
    """A view of one search that someone found worth keeping."""

    search: int
    name: str
    note: str
    view: View
    created: float


@dataclass(frozen=True)
class SavedAnswer:
    """A row that was dealt or checked, with all that is kept about it."""

    answer: Answer
    note: str = ""
    who: str | None = None  # known only under personal logins
    answered: float | None = None


@dataclass(frozen=True)
class OpenRound:
    """A round in which some rows still wait for an answer."""

    number: int
    rows: int
    answered: int
    # Who answers it on screen, and in which tab. Both are None for a round that is on paper.
    user: str | None
    tab: str | None
