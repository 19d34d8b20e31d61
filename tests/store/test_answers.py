"""Checked rows in the store: dealing, saving, rights, and travelling with an analysis."""

import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from occ_core.archive import read_archive, write_archive
from occ_core.checking.sheets import Reply
from occ_core.errors import OccError
from occ_core.store.analyses import Store
from occ_core.store.rounds import deal_drawn, deal_top, has_new_answers, learn
from occ_core.store.transfer import export_analysis, import_analysis
from tests.scenes import answer_truly, searched

ADA, BEN = "ada@lab.example", "ben@lab.example"


@pytest.fixture
def analysis():
    return searched(Store(user=ADA))[0]


def rows_of(log, number):
    return [saved.answer.row for saved in log.saved(number)]


def test_a_stored_result_follows_the_answers(analysis):
    store = Store(user=ADA)
    assert not store.result(analysis).recommend().measured
    answer_truly(store, analysis, 30)
    result = store.result(analysis)
    assert result.recommend().measured
    assert store.result(analysis) is result

    first = result.answers[0]
    store.answer_log(analysis).save([Reply(first.row, -first.verdict)])
    changed = store.result(analysis)
    assert changed.scored(changed.recommend())["accepted"][first.row] == (first.verdict < 0)


def test_colleagues_at_once_share_no_row_and_lose_no_answer(analysis):
    Store(user=ADA).share(analysis)
    Store(user=ADA).let_readers_answer(analysis)

    def work(user):
        store = Store(user=user)
        log = store.answer_log(analysis)
        rows = rows_of(log, deal_drawn(log, store.result(analysis), 15))
        for row in rows:
            log.save_on_screen(Reply(row, 1, user), seen=None)
        return rows

    with ThreadPoolExecutor(4) as pool:
        rounds = list(pool.map(work, [ADA, BEN] * 2))
    saved = Store().answer_log(analysis).saved()
    assert len({row for rows in rounds for row in rows}) == len(saved) == 60
    assert all(each.answer.verdict == 1 and each.who == each.note for each in saved)
    assert {each.answer.round for each in saved} == {1, 2, 3, 4}


def test_the_owner_decides_whether_readers_answer(analysis):
    ada, ben = Store(user=ADA), Store(user=BEN)
    ada.share(analysis)
    first, second = rows_of(
        log := ada.answer_log(analysis), deal_drawn(log, ada.result(analysis), 2)
    )
    log.save([Reply(first, 1)])
    with pytest.raises(OccError, match="has not let readers answer"):
        ben.answer_log(analysis).save([Reply(second, 1)])
    with pytest.raises(OccError, match="Only its owner"):
        ben.let_readers_answer(analysis)

    ada.let_readers_answer(analysis)
    outcomes = ben.answer_log(analysis).save([Reply(first, -1), Reply(second, -1)])
    assert outcomes == {"refused": 1, "drawn": 1}
    assert [(each.answer.verdict, each.who) for each in log.saved()] == [(1, ADA), (-1, BEN)]
    with pytest.raises(OccError, match="Only its owner"):
        learn(ben, ben.search(analysis))
    assert log.save([Reply(second, 1)]) == {"changed": 1}


def test_a_stale_screen_does_not_overwrite_an_answer(analysis):
    store = Store()
    log = store.answer_log(analysis)
    (row,) = rows_of(log, deal_drawn(log, store.result(analysis), 1))
    log.save_on_screen(Reply(row, 1, "seen twice"), seen=None)
    kept = log.save_on_screen(Reply(row, -1), seen=None)
    assert (kept.answer.verdict, kept.note) == (1, "seen twice")
    assert log.save_on_screen(Reply(row, None), seen=1).answer.verdict is None
    assert [each.answered for each in log.open_rounds()] == [0]


def test_the_top_of_the_list_is_no_fair_sample(analysis):
    store = Store()
    log, result = store.answer_log(analysis), store.result(analysis)
    choice = result.recommend()
    rows = [row for _ in range(2) for row in rows_of(log, deal_top(log, result, choice, 20))]
    scores = result.scored(choice)["score"][result.dataset.y == 0]
    assert set(rows) == set(scores.nlargest(40).index)
    assert log.save([Reply(row, 1) for row in rows]) == {"picked": 40}
    assert not store.result(analysis).recommend().measured


def test_learning_twice_from_the_same_answers_adds_one_search(analysis):
    store = Store()
    answer_truly(store, analysis, 30)
    first = store.search(analysis)
    assert [learn(store, first), learn(store, first), learn(store, store.search(analysis))] == [
        2
    ] * 3
    assert not has_new_answers(store.result(analysis))
    answer_truly(store, analysis, 5)
    assert learn(store, store.search(analysis)) == 3
    assert [len(lesson) for lesson in store.result(analysis).record.lessons.values()] == [30, 35]


def test_answers_and_learning_travel_with_exports_and_copies(analysis, tmp_path):
    store, elsewhere = Store(user=ADA), Store(tmp_path)
    answer_truly(store, analysis, 30)
    learn(store, store.search(analysis))
    deal_drawn(store.answer_log(analysis), store.result(analysis), 5)
    export_analysis(store, analysis, file := io.BytesIO())
    expected = store.result(analysis)
    imported = import_analysis(elsewhere, file.getvalue())
    for home, twin in [(store, store.copy(analysis)), (elsewhere, imported)]:
        assert home.answer_log(twin).saved() == store.answer_log(analysis).saved()
        assert home.search(twin).request["learned_from"] == 1
        assert home.result(twin).recommend() == expected.recommend()


@pytest.mark.parametrize(
    "damage", [{"row": 10**6}, {"row": -1}, {"verdict": 2}, {"chance": 0.0}, {"round": 10**30}]
)
def test_an_export_with_impossible_answers_is_refused(analysis, damage):
    store = Store()
    answer_truly(store, analysis, 3)
    export_analysis(store, analysis, file := io.BytesIO())
    state = read_archive(file.getvalue(), "analysis")
    state["answers"][0]["answer"] |= damage
    write_archive(damaged := io.BytesIO(), "analysis", state)
    with pytest.raises(OccError):
        import_analysis(store, damaged.getvalue())
    assert len(store.analyses()) == 1


def test_a_result_from_the_library_brings_its_answers(analysis):
    store = Store()
    review = store.result(analysis).review()
    review.answer(review.draw(20), np.resize([1, -1], 20))
    store.save_result(analysis, review.learn())
    assert store.answer_log(analysis).answers() == review.answers


def test_a_copy_that_left_out_a_cancelled_search_can_learn(analysis):
    store = Store(user=ADA)
    first = store.result(analysis)
    store.cancel(analysis, store.submit(analysis, first.record.settings))
    store.save_result(analysis, first)
    answer_truly(store, analysis, 30)
    copy = store.copy(analysis)
    assert learn(store, store.search(copy)) == 4
    assert [(each.number, each.state) for each in store.searches(copy)] == [
        (1, "done"),
        (3, "done"),
        (4, "done"),
    ]


def test_a_blank_note_clears_the_earlier_one_only_when_asked(analysis):
    store = Store(user=ADA)
    log, row = store.answer_log(analysis), int(np.argmin(store.dataset(analysis).y))
    log.save([Reply(row, 1, "Seen twice")])
    log.save([Reply(row, -1)])
    assert log.saved()[0].note == "Seen twice"
    log.save([Reply(row, -1)], clear_notes=True)
    assert log.saved()[0].note == ""
