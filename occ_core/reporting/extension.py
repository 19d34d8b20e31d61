"""What came of adding models to a search."""

from occ_core.data.wording import counted
from occ_core.figures.parameters import method_title
from occ_core.searching.result import SearchResult


def extension_line(result: SearchResult, earlier: int) -> str:
    """Which models are new, and whether they helped. The first `earlier` were there before."""
    added = result.matrix.specs[earlier:]
    if not added:
        return "This search added no model."
    methods = ", ".join(dict.fromkeys(method_title(spec.method) for spec in added))
    new = f"This search added {counted(len(added), 'model')} ({methods}), from number {earlier} on."
    # A model that learned from checked rows always leads, so it says nothing about the new ones.
    ranked = result.ranked(result.matrix.unlearned())
    best, old_best = int(ranked[0]), int(result.ranked(ranked[ranked < earlier])[0])
    if not result.ranking.beats_chance:
        return f"{new} That did not help."
    if best < earlier:
        return f"{new} That did not help: model {best} is still the best."
    if old_best in result.tied:
        return (
            f"{new} That helped little, if at all: model {best} now ranks first, but is "
            f"statistically tied with the best of the earlier ones, model {old_best}."
        )
    return (
        f"{new} That helped: model {best} is measurably better than the best of the earlier "
        f"ones, model {old_best}."
    )
