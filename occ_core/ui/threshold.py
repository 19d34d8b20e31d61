"""The histogram whose threshold can be dragged."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import streamlit as st

from occ_core import figures
from occ_core.figures.scores import Scores
from occ_core.figures.theme import CHOICE
from occ_core.reporting.glossary import GLOSSARY
from occ_core.reporting.summary import basis_word
from occ_core.selection.choice import Choice, percent
from occ_core.selection.outlook import Outlook
from occ_core.ui.charts import component, figure_data, web_file
from occ_core.ui.picks import pick

KEY = "threshold-histogram"


def threshold_histogram(scores: Scores, choice: Choice, outlook: Outlook) -> None:
    def released() -> None:
        if (threshold := st.session_state[KEY].threshold) is not None:
            pick(choice.model, threshold)

    stops, place = scores.stops(choice.threshold, outlook)
    if not choice.has_figures:
        stops = stops.drop(columns="precision", errors="ignore")
    data = figure_data(figures.histogram_figure(scores), "Histogram of the chosen model's scores")
    data |= {
        "thresholds": stops["threshold"].tolist(),
        "stop": place,
        "readouts": _readouts(scores, stops, choice),
        "colour": CHOICE,
    }
    mount = component("threshold", web_file("threshold.html"), web_file("threshold.css"))
    mount(key=KEY, data=data, on_threshold_change=released)


def _readouts(scores: Scores, stops: pd.DataFrame, choice: Choice) -> list[dict[str, Any]]:
    def readout(term: str, title: str, details: Iterable[str], column: str) -> dict[str, Any]:
        written = "{:.4g}".format if column == "threshold" else percent
        values = ["–" if pd.isna(value) else written(value) for value in stops[column]]
        return {
            "title": title,
            "help": GLOSSARY[term].text,
            "values": values,
            "details": [*details],
        }

    wording = scores.background.wording
    about = "about " if len(scores.others) < scores.others_total else ""
    hits = (f"{count:,} of {len(scores.positives):,} held out" for count in stops["hits"])
    found = ["measured on checked rows"] * len(stops) if choice.measured else hits
    flagged = (f"{about}{count:,} of {scores.others_total:,}" for count in stops["flagged"])
    readouts = [
        readout("threshold", "Threshold", [""] * len(stops), "threshold"),
        readout("recall", "Positives found", found, "recall"),
        readout(wording.term, wording.title, flagged, "ppp"),
    ]
    if "precision" in stops:
        right = (f"about {count:,.0f} positives" for count in stops["right"])
        readouts.append(readout("precision", f"{basis_word(choice)} precision", right, "precision"))
    return readouts
