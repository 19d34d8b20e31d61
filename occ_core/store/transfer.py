"""An analysis as one file, to take to another server. The file holds no code and no owner."""

import json
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

import numpy as np

from occ_core.archive import read_archive, write_archive
from occ_core.arrays import State
from occ_core.checking.answers import Answer, require_unlabeled
from occ_core.data.dataset import Dataset
from occ_core.errors import OccError
from occ_core.geo.source import portable, source_from
from occ_core.searching.result import SearchResult
from occ_core.store.analyses import Store
from occ_core.store.folder import Folder
from occ_core.store.records import NamedChoice, SavedAnswer, Search
from occ_core.store.results import result_from, result_state
from occ_core.store.sql_rows import clean_name, clean_note

SUFFIX = ".occa"


def export_analysis(store: Store, analysis_id: str, target: Path | IO[bytes]) -> None:
    """Write the data, every search that has a result, the named choices and the answers."""
    folder = store.folder(analysis_id)
    searches = [
        {
            "number": search.number,
            "request": search.request,
            "complete": search.state == "done",
            "view": search.view,
            "queued": search.queued,
            "result": result_state(folder.result(search.number).record),
        }
        for search in store.searches(analysis_id)
        if search.models
    ]
    state = {
        "name": store.get(analysis_id).name,
        "source": portable(folder.source()).state(),
        "dataset": folder.dataset().state(),
        "searches": searches,
        "choices": [asdict(choice) for choice in store.choices(analysis_id)],
        "answers": [asdict(saved) for saved in store.answer_log(analysis_id).saved()],
    }
    write_archive(target, "analysis", state)


def import_analysis(store: Store, file: Path | bytes) -> str:
    """Add an exported analysis as a new one of the user's, and return its id."""
    state = read_archive(file, "analysis")
    # The file is a stranger's. It is taken apart and used once before anything is stored, and
    # what is stored is our own rewrite of it.
    try:
        source = portable(source_from(state["source"]))
        dataset = Dataset.from_state(state["dataset"])
        found = [_search(dataset, each) for each in state["searches"]]
        results = {search.number: result for search, result in found}
        choices = [_choice(each) for each in state["choices"]]
        answers = [_answer(each) for each in state["answers"]]
        require_unlabeled((saved.answer.row for saved in answers), dataset.y)
        name = str(state["name"])
        if len(results) < len(found) or any(choice.search not in results for choice in choices):
            raise ValueError("Searches and choices do not match.")
        for search, _ in found:
            origin = search.request.get("base", search.request.get("learned_from"))
            if origin is not None and not (origin in results and origin < search.number):
                raise ValueError("A search starts from none of the earlier ones.")
    except (OccError, MemoryError):
        raise
    except Exception as error:
        raise OccError("This file is not a whole analysis: its parts do not fit.") from error

    def fill(folder: Folder) -> None:
        folder.write_data(source, dataset)
        for number, result in results.items():
            folder.write_result(number, result.record)

    return store.add(name, dataset, fill, [search for search, _ in found], choices, answers)


def _search(dataset: Dataset, state: State) -> tuple[Search, SearchResult]:
    result = result_from(dataset, state["result"])
    sound = (
        0 < state["number"] < 2**31
        and np.isfinite(result.matrix.scores).all()
        # These two are sizes of work to come, which a small file could make endless.
        and 0 <= result.matrix.folds.min() <= result.matrix.folds.max() < len(result.matrix.labels)
        and (result.matrix.conventions.thresholds or 0) <= 1000
    )
    if not sound:
        raise ValueError("The search does not fit its data.")
    result.front()
    request = dict(state["request"])
    if "base" in request:
        request = {"base": int(request["base"]), "grid": dict(request["grid"])}
    else:
        learned = {name: int(request[name]) for name in request.keys() & {"learned_from"}}
        request = {"settings": result.record.settings.state()} | learned
    search = Search(
        analysis="",
        number=int(state["number"]),
        request=_json_object(request),
        state="done" if state["complete"] else "cancelled",
        models=len(result.matrix.specs),
        view=_json_object(state["view"]),
        queued=_time(state["queued"]),
    )
    return search, result


def _choice(state: State) -> NamedChoice:
    name, note, view = str(state["name"]), str(state["note"]), _json_object(state["view"])
    return NamedChoice(int(state["search"]), name, note, view, _time(state["created"]))


def _answer(state: State) -> SavedAnswer:
    given, who, when = state["answer"], state["who"], state["answered"]
    if not 0 < given["round"] < 2**31:
        raise ValueError("No round has this number.")
    verdict = None if given["verdict"] is None else int(given["verdict"])
    chance = None if given["chance"] is None else float(given["chance"])
    return SavedAnswer(
        Answer(int(given["row"]), verdict, int(given["round"]), chance),
        clean_note(str(state["note"])),
        None if who is None else clean_name(str(who)),
        None if when is None else _time(when),
    )


def _json_object(value: State) -> State:
    """Refuses arrays, which an archive can hold and the index cannot."""
    return dict(json.loads(json.dumps(value)))


def _time(seconds: float) -> float:
    return datetime.fromtimestamp(seconds, UTC).timestamp()
