"""An analysis as one HTML file that opens without a network."""

from datetime import date

import pandas as pd
from jinja2 import Environment, PackageLoader
from plotly.offline import get_plotlyjs

from occ_core import __version__, figures
from occ_core.applying.model import Model
from occ_core.applying.responses import responses_of
from occ_core.data.source import Source
from occ_core.figures.candidates import Candidates
from occ_core.figures.scores import training_scores
from occ_core.reporting import summary
from occ_core.reporting.checks import HISTORY_NOTE, basis_line, findings_of_checks, learning_table
from occ_core.reporting.glossary import GLOSSARY
from occ_core.reporting.methods import basis, methods_paragraph
from occ_core.reporting.tables import evaluation_tables, heading, model_table
from occ_core.searching.result import SearchResult
from occ_core.selection.choice import Choice
from occ_core.selection.evaluation import F1, RECALL, Evaluation

MODELS_LISTED = 15
TERMS = (
    "threshold",
    "held_out",
    "interval",
    "measured",
    "front",
    "band",
    "own",
    "rank",
    "tied",
    "puAuc",
    "puF",
)


def report(
    result: SearchResult,
    choice: Choice | None = None,
    *,
    title: str = "One-class analysis",
    model: Model | None = None,
    candidates: Candidates | None = None,
    importance: pd.DataFrame | None = None,
    evaluation: Evaluation | None = None,
    code: str | None = None,
    source: Source | None = None,
) -> str:
    """The HTML. Pass the fitted `model` and the `candidates` if you have them.

    With the `source` of a scene, the report shows its map.

    It holds no table of rows, but its picture of the boundary shows a sample of them as points.
    """
    choice = choice or result.recommend()
    model, candidates = model or result.fit(choice), candidates or figures.candidates_of(result)
    plane = figures.plane_of(result.dataset.X, result.dataset.y)
    surface = figures.surface_of(plane, model.score_samples)
    scores = figures.scores_of(result, choice.model, training_scores(result, model))
    charts = {
        "front": figures.front_figure(candidates, choice, curve=result.curve(choice.model)),
        "histogram": figures.histogram_figure(scores, choice.threshold),
        "boundary": figures.boundary_figure(plane, surface, choice.threshold),
    }
    responses = responses_of(model, result.dataset.X, result.dataset.y)
    others = choice.background.wording.rows.capitalize()
    curves = figures.response_figures(responses, choice.threshold, others)
    charts |= {f"response-{place}": figure for place, figure in enumerate(curves)}
    if importance is not None:
        charts["importance"] = figures.importance_figure(importance, not choice.background.is_real)
    if evaluation and RECALL in evaluation.design(choice).tells:
        charts["roc"] = figures.roc_figure(evaluation)
    if evaluation and F1 in evaluation.design(choice).tells:
        charts["precision_recall"] = figures.precision_recall_figure(evaluation)
    checks = findings_of_checks(result, choice)
    if checks:
        charts["narrowing"] = figures.narrowing_figure(checks.history)
    on_map = None
    if result.dataset.coordinates is not None:
        from occ_core.reporting.map_pictures import map_section  # here, since it loads GDAL

        on_map = map_section(source, result, choice, model)
    readings = summary.readings(choice)
    tests = evaluation_tables(evaluation, choice) if evaluation else ()
    pages = Environment(loader=PackageLoader("occ_core.reporting", "."), autoescape=True)
    return pages.get_template("report.html").render(
        title=title,
        made=f"OCC Workbench {__version__}, {date.today():%Y-%m-%d}",
        result=result,
        choice=choice,
        candidates=candidates,
        summary=summary,
        readings=readings,
        checks=checks,
        history_note=HISTORY_NOTE,
        basis_line=basis_line(result, choice),
        learning=learning_table(result, choice),
        methods=methods_paragraph(result, choice),
        basis=basis(result, choice),
        boundary=summary.boundary_line(plane, surface, choice.threshold),
        models=_models_html(result, candidates),
        evaluation=evaluation,
        tests=[table.to_html(border=0) for table in tests],
        code=code,
        map=on_map,
        responses=GLOSSARY["responses"].text,
        glossary=[GLOSSARY[term] for term in (*(reading.term for reading in readings), *TERMS)],
        charts={name: figure.to_json() for name, figure in charts.items()},
        library=get_plotlyjs(),
    )


def _models_html(result: SearchResult, candidates: Candidates) -> str:
    """Escaped by pandas."""
    table = model_table(result, candidates).drop(columns=["puP", "puF1", "pn"]).head(MODELS_LISTED)
    for name in ("tied", "on_front"):
        table[name] = table[name].map({True: "✓", False: ""})
    for name in table.columns.intersection(["tpr", "ppp", "pooled_ppp", "puAuc"]):
        table[name] = table[name].map(("{:.3f}" if name == "puAuc" else "{:.1%}").format)
    table = table.rename(columns=lambda name: heading(name, result.matrix.background)[0])
    return str(table.to_html(index=False, border=0, na_rep="", float_format="{:.3g}".format))
