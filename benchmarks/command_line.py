"""The command line from start to exit, against a script that does the least the job needs."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.tasks import synthetic_task
from benchmarks.timing import print_table, timed

OCC = [sys.executable, "-m", "occ_core.cli"]
IMPORTS = "import pandas as pd, sklearn.ensemble"


def run(data: Path, quick: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:

        def seconds(*command: str) -> float:
            env = os.environ | {"OCC_HOME": folder}
            work = partial(subprocess.run, check=True, capture_output=True, cwd=folder, env=env)
            return timed(lambda: work(command), repeats=2)[0]

        def python(code: str) -> float:
            return seconds(sys.executable, "-c", code)

        small = synthetic_task(100, 1_000, 36)
        small.X.assign(label=small.y).round(3).to_csv(Path(folder, "small.csv"), index=False)
        large = synthetic_task(10, 20_000 if quick else 500_000, 36)
        large.X.round(3).to_csv(Path(folder, "large.csv"), index=False)
        search = *OCC, "search", "small.csv", "--model", "m.occ"
        rows = [
            ["`occ --help`", seconds(*OCC, "--help"), "start Python", python("pass")],
            [
                "`occ search`, 1,100 × 36",
                seconds(*search),
                "import pandas and scikit-learn",
                python(IMPORTS),
            ],
        ]
        for name, count in {"small.csv": len(small.y), "large.csv": len(large.y)}.items():
            ours = seconds(*OCC, "predict", "m.occ", name, "--out", "out.csv")
            copy = python(f"{IMPORTS}; pd.read_csv('{name}').to_csv('copy.csv')")
            rows.append(
                [
                    f"`occ predict`, {count:,} × 36",
                    ours,
                    "that, and copy the file with pandas",
                    copy,
                ]
            )
    print_table(["command", "s", "beside", "s"], rows)
