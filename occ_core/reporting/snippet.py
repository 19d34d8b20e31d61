"""Python code that repeats an analysis. Every value goes in through `repr`, so text stays text."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, fields, replace
from textwrap import fill
from typing import Any

from occ_core.arrays import State
from occ_core.checking.answers import Answer
from occ_core.data.examples import EXAMPLES
from occ_core.data.source import File, Source
from occ_core.geo.source import MapInput, MapOptions, MapSource
from occ_core.models.spec import ENSEMBLE, Spec
from occ_core.searching.result import SearchResult
from occ_core.searching.settings import Settings
from occ_core.selection.criteria import Criteria
from occ_core.store.analyses import Store
from occ_core.store.records import Search

LINE = 88
_ENDING = """\
print(choice.sentence)

model = result.fit(choice)  # model.predict(new_rows), model.save("model.occ")
scored = result.scored(choice)  # a score and a verdict for every row
"""


def snippet(store: Store, search: Search, criteria: Criteria) -> str:
    """From the files to the scored rows, for a search that has a result."""
    source, result = store.source(search.analysis), _result(store, search)
    method, arguments = criteria.call(result.matrix)
    choice = _call(f"choice = result.{method}", _keywords(arguments))
    code = "\n".join(
        [_source(source), *_searches(store, search), *_checked(result), choice, _ENDING]
    )
    if isinstance(source, MapSource):
        code += 'print(occ.write_map(model, source, "map.tif").sentence)\n'
    return f"import occ_core as occ\n\n# Run this in the folder that holds your files.\n{code}"


def _source(source: Source) -> str:
    if isinstance(source, MapSource):
        return _scene(source.given)
    first, second = source.file, source.unlabeled
    if second and second.name == first.name and second.data != first.data:
        second = replace(second, name=f"unlabeled/{second.name}")  # one folder cannot hold both
    files = [_file(file) for file in (first, second) if file]
    return _call("source = occ.Source", [*files, f"roles={_record(source.roles)}"])


def _scene(given: MapInput) -> str:
    from occ_core.geo.example import example_scene  # here, since it loads GDAL

    shapes = next((f for f in given.shapes if f.name.lower().endswith(".shp")), given.shapes[0])
    arguments = [repr(shapes.name), repr([raster.name for raster in given.rasters])]
    arguments += _keywords(_changed(given.options, MapOptions()))
    if _changed(shapes.options, type(shapes.options)()):
        arguments.append(f"reading={_record(shapes.options)}")
    call = _call("source = occ.sample_scene", arguments)
    is_example = given.rasters == example_scene().rasters
    return f"occ.write_example_scene()\n{call}" if is_example else call


def _file(file: File) -> str:
    example = file.name.removesuffix(".csv")
    if example in EXAMPLES and EXAMPLES[example].source().file.data == file.data:
        return f"occ.EXAMPLES[{example!r}].source().file"  # the user has no such file
    return f"occ.File.from_path({file.name!r}, {_record(file.options)})"


def _searches(store: Store, search: Search) -> list[str]:
    """The first search and each extension. One that was cancelled lists the models it finished."""
    result, request = _result(store, search), search.request
    stopped = search.state == "cancelled"
    if "learned_from" in request:
        before = store.search(search.analysis, request["learned_from"])
        assert before is not None
        return [*_searches(store, before), *_lessons(result, before.models)]
    if "base" in request:
        base = store.search(search.analysis, request["base"])
        assert base is not None
        grid = _grid_of(result.matrix.specs[base.models :]) if stopped else request["grid"]
        extension = [_call("result = result.extend", [repr(grid)])] if grid else []
        return [*_searches(store, base), *extension]
    settings = result.record.settings
    arguments: State = {"preset": settings.preset, **_changed(settings, Settings())}
    if stopped:
        arguments.pop("methods", None)
        arguments |= {"grid": _grid_of(result.matrix.specs), "ensembles": settings.builds_ensembles}
    if "seed" in arguments:
        arguments["random_state"] = arguments.pop("seed")
    first = _call("result = occ.search", ["source.dataset()", *_keywords(arguments)])
    return [first, *_lessons(result, 0)]


def _lessons(result: SearchResult, first_model: int) -> list[str]:
    """Learning as it was done for the models from this one on, from the answers of that time."""
    return [
        f"\n# Learn from the answers as they were then.\n{_answers(lesson)}\n"
        "result = result.with_answers(answers).learned()"
        for model, lesson in result.record.lessons.items()
        if model >= first_model
    ]


def _checked(result: SearchResult) -> list[str]:
    """The answers that measure the figures, unless the last lesson has brought just those."""
    answers = [answer for answer in result.answers if answer.verdict is not None]
    if answers == list(result.record.lessons.get(result.best, ())):
        return []
    comment = "# The checked rows measure the figures."
    return [f"\n{comment}\n{_answers(answers)}\nresult = result.with_answers(answers)"]


def _answers(answers: Sequence[Answer]) -> str:
    records = " ".join(f"{astuple(answer)!r},".replace(" ", "") for answer in answers)
    lines = fill(
        records, LINE, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False
    )
    return (
        "# Position, verdict, round, and the chance of being drawn (None for a picked row).\n"
        f"answers = [occ.Answer(*record) for record in [\n{lines}\n]]"
    )


def _grid_of(specs: Sequence[Spec]) -> dict[str, list[State]]:
    grid: dict[str, list[State]] = {}
    for spec in specs:
        if spec.method != ENSEMBLE:
            grid.setdefault(spec.method, []).append({k: [v] for k, v in spec.params.items()})
    return grid


def _result(store: Store, search: Search) -> SearchResult:
    result = store.result(search.analysis, search.number)
    assert result is not None
    return result


def _record(record: Any) -> str:
    changed = _keywords(_changed(record, type(record)()))
    return f"occ.{type(record).__name__}({', '.join(changed)})"


def _changed(record: Any, default: Any) -> State:
    values = {field.name: getattr(record, field.name) for field in fields(record)}
    return {name: value for name, value in values.items() if value != getattr(default, name)}


def _keywords(arguments: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in arguments.items()]


def _call(start: str, arguments: list[str]) -> str:
    line = f"{start}({', '.join(arguments)})"
    return line if len(line) <= LINE else f"{start}(\n    " + ",\n    ".join(arguments) + ",\n)"
