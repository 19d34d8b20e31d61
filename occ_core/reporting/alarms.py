"""What the pages say about alarms in a series."""

from occ_core.applying.timeline import SHORTEST_RUN, Timeline
from occ_core.data.levels import as_text
from occ_core.data.wording import counted


def alarms_line(timeline: Timeline) -> str:
    line = f"{counted(int(timeline.alarms.sum()), 'alarm')} in {len(timeline.rows):,} rows."
    if not len(timeline.runs):
        return f"{line} They never come {SHORTEST_RUN} or more in a row."
    first, last = max(timeline.runs.tolist(), key=lambda run: run[1] - run[0])
    start = as_text(timeline.times[first]).removesuffix(":00")
    if timeline.times[first] == timeline.rows[first] + 1:
        start = f"row {start}"
    which = "It" if len(timeline.runs) == 1 else "The longest"
    return (
        f"{line} The shading marks {counted(len(timeline.runs), 'run')} of {SHORTEST_RUN} or more "
        f"in a row. {which} lasts {last - first + 1:,} rows from {start}."
    )
