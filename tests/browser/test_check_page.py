"""Checking rows as a user would: by key, on paper, with a colleague, and through a crash."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import f1_score

from occ_core.data.examples import EXAMPLES
from occ_core.store.analyses import Store
from tests.browser import driving
from tests.browser.servers import Server, wait_for
from tests.scenes import MARKUP, blobs, searched, source_of


def card(page):
    return page.locator(".occ-check")


def shown_row(page):
    """The row on screen, by column."""
    names, values = (card(page).locator(tag).all_text_contents() for tag in ("dt", "dd"))
    return dict(zip(names, values, strict=True))


def start_round(page, number, label="Start a round"):
    driving.ready(page.get_by_role("button", name=label)).click()
    expect(card(page)).to_contain_text(f"Round {number}: 0 of 25")


def verdicts(store, analysis):
    answers = store.answer_log(analysis).answers()
    return [answer.verdict for answer in answers if answer.verdict is not None]


@pytest.fixture
def analysis(store):
    return searched(store, source_of(blobs().assign(**{MARKUP: MARKUP})))[0]


def test_from_a_biased_table_through_two_rounds_to_the_learned_list(page, server, tmp_path):
    table = EXAMPLES["ponds"].source().rows()
    has_newts = (table.pop("survey") == "newts").set_axis(table["pond_id"])
    table.to_csv(tmp_path / "ponds.csv", index=False)
    errors, said = [], {}
    page.on("pageerror", lambda error: errors.append(error))

    page.goto(server.url)
    page.locator("input[type=file]").first.set_input_files(tmp_path / "ponds.csv")
    page.get_by_role("button", name="Continue to Search").click()
    page.get_by_text("Quick", exact=True).click()
    page.get_by_role("button", name="Run search").click()
    expect(driving.answer(page)).to_contain_text("positives like the labeled ones")
    analysis = driving.address(page)["analysis"]
    result = Store(server.home).result(analysis)
    before = result.scored(result.recommend())["accepted"]
    driving.ready(driving.answer(page).get_by_role("button", name="Check rows")).click()

    for number, label in enumerate(["Start a round", "Next round"], 1):
        start_round(page, number, label)
        for _ in range(25):  # without waiting: the next row must be there at once
            row = shown_row(page)
            assert list(row) == table.columns.tolist()
            said[row["pond_id"]] = has_newts[row["pond_id"]]
            page.keyboard.press("y" if has_newts[row["pond_id"]] else "n")
        expect(driving.answer(page)).to_contain_text(f"Measured on {25 * number} checked rows")
    assert len(said) == 50
    expect(driving.plot(page, "narrowing").locator(".point")).to_have_count(9)

    driving.ready(page.get_by_role("button", name="Learn from the answers")).dblclick()
    expect(page.locator(".st-key-learning")).to_contain_text("After learning")
    driving.ready(page.get_by_role("button", name="Go to the scored list")).click()
    scored = pd.read_csv(driving.download(page, "Download scored rows"), index_col="pond_id")
    expect(driving.answer(page)).to_contain_text("Measured on 50 checked rows")
    assert scored["accepted"][list(said)].tolist() == list(said.values())
    unchecked = scored["label"].isna().to_numpy() & ~scored.index.isin(list(said))
    learned, first = (
        f1_score(has_newts[unchecked], np.asarray(accepted)[unchecked])
        for accepted in (scored["accepted"], before)
    )
    assert learned > first
    assert len(Store(server.home).searches(analysis)) == 2
    report = driving.download(page, "Download report").read_text(encoding="utf-8")
    assert "From the checked rows we measured" in report and "learned()" in report
    assert not errors


def test_notes_undo_a_refresh_and_a_colleague(new_page, server, store, analysis):
    page, address = new_page(), f"{server.url}/check?analysis={analysis}"
    page.goto(address)
    start_round(page, 1)
    first = shown_row(page)
    assert first[MARKUP] == MARKUP
    page.get_by_label("Note", exact=True).and_(card(page).locator("input")).click()
    page.keyboard.type("any crusty nuts\n")  # all of the keys, as mere letters
    page.keyboard.press("y")
    page.keyboard.press("u")
    assert shown_row(page) == first
    card(page).get_by_role("button", name="No", exact=True).dblclick()
    page.keyboard.press("c")
    third = shown_row(page)
    wait_for(lambda: verdicts(store, analysis) == [-1, 0])
    assert store.answer_log(analysis).saved()[0].note == "any crusty nuts"

    page.reload()
    expect(card(page)).to_contain_text("Round 1: 2 of 25")
    assert shown_row(page) == third

    colleague = new_page()
    colleague.goto(address)
    expect(colleague.get_by_text("Round 1 is open in another tab")).to_be_visible()
    start_round(colleague, 2, "Next round")
    for _ in range(3):
        page.keyboard.press("y")
        colleague.keyboard.press("n")
    driving.open_tab(colleague, "Apply")
    wait_for(lambda: verdicts(store, analysis) == [-1, 0, 1, 1, 1, -1, -1, -1])


def test_a_round_on_paper(page, server, store, analysis, tmp_path):
    page.goto(f"{server.url}/check?analysis={analysis}")
    start_round(page, 1)
    sheet = pd.read_csv(driving.download(page, "Download this round"))
    page.reload()
    expect(page.get_by_text("Round 1 is waiting: 0 of 25")).to_be_visible()

    def upload(answers):
        filled = sheet.assign(answer=answers).sort_values("x")
        filled.to_csv(tmp_path / "done.csv", sep=";", decimal=",", index=False)
        driving.settle(page)
        page.locator("input[type=file]").set_input_files(tmp_path / "done.csv")

    upload("perhaps")
    expect(page.get_by_text("Nothing was saved")).to_be_visible()
    upload(sheet["truth"][:20])
    expect(driving.answer(page)).to_contain_text("Measured on 20 checked rows")
    driving.ready(page.get_by_role("button", name="Answer here")).click()
    expect(card(page)).to_contain_text("Round 1: 20 of 25")
    driving.ready(page.get_by_role("button", name="Answer the rest")).click()
    expect(card(page)).to_contain_text("Round 1 is complete")
    assert verdicts(store, analysis) == np.where(sheet["truth"] == "yes", 1, -1).tolist()


def test_answers_survive_a_kill(page, tmp_path):
    with Server(tmp_path) as server:
        store = Store(server.home)
        analysis, _ = searched(store)
        page.goto(f"{server.url}/check?analysis={analysis}")
        start_round(page, 1)
        page.keyboard.press("y")
        expect(card(page).get_by_role("status")).to_have_text("Saved")
        server.process.kill()
        server.process.wait()
        assert verdicts(store, analysis) == [1]
        page.keyboard.press("n")
        expect(card(page).get_by_role("alert", include_hidden=True)).to_contain_text("be reached")
        server.start()
        wait_for(lambda: verdicts(store, analysis) == [1, -1])
        page.reload()
        expect(card(page)).to_contain_text("Round 1: 2 of 25")
