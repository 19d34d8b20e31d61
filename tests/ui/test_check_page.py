"""The loop of checking and learning, and what the other pages then show. No browser is needed."""

import pytest

from occ_core.checking.sheets import Reply
from occ_core.store.analyses import Store
from occ_core.ui import session
from tests.scenes import answer_truly, searched
from tests.ui.running import click, labeled, open_page, run, turn_to, words
from tests.ui.test_result_pages import PANELS, SCENES


@pytest.mark.slow
@pytest.mark.parametrize("scene", ["text, dates and gaps", "no numbers"])
def test_every_page_shows_the_measured_figures_before_and_after_learning(scene):
    source, settings = SCENES[scene]()
    analysis, _ = searched(store := Store(), source, **settings)
    app = click(click(open_page("check", analysis=analysis), "Start a round"), "Answer the rest")
    for is_learned in (False, True):
        if is_learned:
            app = click(turn_to(app, "check"), "Learn from the answers")
            assert app.table[0].value.columns[-1] == "After learning"
        sentence = store.result(analysis).recommend().sentence
        for page in ("check", "front", "models", "inspect", "apply"):
            app.session_state["answers"] = True
            for key in PANELS if is_learned else ():
                app.session_state[key] = True
            text = words(app := turn_to(app, page))
            assert not app.error
            assert sentence in text and "Measured on 25 checked rows" in text
            assert "Estimated" not in text + " ".join(metric.label for metric in app.metric)


def test_a_changed_answer_changes_what_the_pages_had_cached():
    analysis, _ = searched(store := Store())
    answer_truly(store, analysis, 20)
    app = open_page("front", analysis=analysis)
    before = labeled(app.metric, "Share of positives").value, app.dataframe[0].value["precision"]
    log = store.answer_log(analysis)
    log.save([Reply(answer.row, 1) for answer in log.answers()])
    app = run(app)
    assert labeled(app.metric, "Share of positives").value != before[0]
    assert not app.dataframe[0].value["precision"].equals(before[1])


def test_a_reader_answers_only_if_the_owner_allows_it(monkeypatch):
    analysis, _ = searched(ada := Store(user="ada@lab.example"))
    ada.share(analysis)
    monkeypatch.setattr(session, "current_user", lambda: "ben@lab.example")
    app = open_page("check", analysis=analysis)
    assert "has not let readers answer" in words(app)
    ada.let_readers_answer(analysis)
    app = click(click(run(app), "Start a round"), "Answer the rest")
    assert {saved.who for saved in ada.answer_log(analysis).saved()} == {"ben@lab.example"}
    assert labeled(app.button, "Learn from").disabled


def test_positives_alone_have_nothing_to_check():
    source, settings = SCENES["positives only"]()
    analysis, _ = searched(Store(), source, **settings)
    assert "nothing to check" in words(open_page("check", analysis=analysis))
