import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import address, ready, select
from tests.data.tables import survey, to_csv, to_xlsx


@pytest.fixture
def page(new_page, server):
    page = new_page()
    page.goto(server.url)
    expect(page.locator(".st-key-example-bananas button")).to_be_visible()
    return page


def upload(page, data, name="survey.csv", slot=0):
    contents = data.encode() if isinstance(data, str) else data
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": contents}
    page.locator("input[type=file]").nth(slot).set_input_files(file)


def open_section(page, title):
    ready(page.locator("summary").get_by_text(title)).click()


def expect_count(page, label, count):
    metric = page.get_by_test_id("stMetric").filter(has_text=label)
    expect(metric.get_by_test_id("stMetricValue")).to_have_text(count)


def continue_to_search(page):
    ready(page.get_by_role("button", name="Continue")).click()
    page.wait_for_url(re.compile(r"/search\?.*analysis="))
    return address(page)["analysis"]


def test_two_clicks_from_an_example_to_the_search_and_back(page, store):
    page.locator(".st-key-example-landsat button").click()
    expect(page.get_by_text("Positive: 'cotton crop' in 'label', 100 rows.")).to_be_visible()
    expect(page.get_by_text("Ashwin Srinivasan")).to_be_visible()
    expect(page.locator(".st-key-groups .js-plotly-plot")).to_be_visible()
    analysis = continue_to_search(page)
    assert len(store.dataset(analysis).features) == 36

    page.get_by_role("link", name="Data", exact=True).click()
    expect_count(page, "Unlabeled rows", "6,335")
    assert continue_to_search(page) == analysis

    page.get_by_role("link", name="Data", exact=True).click()
    open_section(page, "Columns")
    select(page, "Leave out", "px1_band1")
    expect(page.get_by_role("button", name="Continue as a new analysis")).to_be_visible()
    assert len(store.dataset(continue_to_search(page)).features) == 35
    assert len(store.dataset(analysis).features) == 36


def test_it_asks_which_class_is_positive_and_remembers_the_answer(page, store):
    frame = survey().assign(label=np.resize(["oak", "ash", "elm"], 60), id=range(60))
    upload(page, to_csv(frame, sep=";", decimal=",").encode("cp1252"))
    expect(page.get_by_text("semicolon-separated · decimal comma · Western")).to_be_visible()
    expect(page.get_by_text("Which value marks the rows")).to_be_visible()
    expect(page.get_by_role("button", name="Continue")).to_have_count(0)
    select(page, "Positive value", "ash")
    expect(page.get_by_text("Left out as an identifier: 'id'.")).to_be_visible()
    select(page, "Known negatives", "elm")
    expect_count(page, "Known negatives", "20")

    page.get_by_role("link", name="Analyses").click()
    expect(page.get_by_role("heading", name="Analyses", exact=True)).to_be_visible()
    page.get_by_role("link", name="Data", exact=True).click()
    open_section(page, "Folds")
    page.get_by_text("By group").click()
    expect(page.get_by_role("button", name="Continue")).to_be_disabled()
    select(page, "Group column", "site")
    dataset = store.dataset(continue_to_search(page))
    assert (dataset.y[:3].tolist(), len(set(dataset.groups))) == ([0, 1, -1], 3)


def test_positives_alone_and_then_a_second_file(page):
    frame = survey()[["depth", "mass"]]
    upload(page, to_csv(frame[:20]))
    expect(page.get_by_text("all 20 rows are positives")).to_be_visible()
    open_section(page, "second file")
    upload(page, to_xlsx({"rest": frame[20:]}), "rest.xlsx", slot=1)
    expect_count(page, "Unlabeled rows", "40")
    expect_count(page, "Positives", "20")


def test_bad_files_get_a_message_and_an_override_settles_a_doubt(page):
    upload(page, b"\0\1\2" * 99)
    expect(page.get_by_role("alert").filter(has_text="not a table")).to_be_visible()
    upload(page, to_csv(survey().assign(day=np.resize(["01/02/2024", "03/02/2024"], 60))), "b.csv")
    alert = page.get_by_role("alert").filter(has_text="'01/02/2024' in line 2")
    expect(alert).to_be_visible()
    expect(alert).not_to_contain_text("--")
    select(page, "Order of dates", "day first")
    expect_count(page, "Features", "6")


def test_markup_in_names_stays_text(page):
    name = "<b>bold</b> [link](/nowhere) **x**"
    frame = survey()[["depth", "mass", "label"]].rename(columns={"depth": name})
    upload(page, to_csv(frame.assign(label=frame["label"].map({1: name}))), "**file**.csv")
    expect(page.get_by_text(f"Positive: '{name}' in 'label', 20 rows.")).to_be_visible()
    expect(page.get_by_text("**file**.csv · 60 rows")).to_be_visible()
    expect(page.locator(".st-key-groups .xtitle")).to_have_text(name)
    expect(page.locator("a[href*=nowhere]")).to_have_count(0)


def test_found_groups_are_shown_and_random_folds_are_one_click_away(page, store):
    upload(page, to_csv(survey(120).assign(site=[f"Site {n % 8}" for n in range(120)])))
    expect(page.get_by_text("each 'site': 8 groups, 8 of them with positives")).to_be_visible()
    analysis = continue_to_search(page)
    expect(page.get_by_text("each 'site': 8 groups")).to_be_visible()

    page.get_by_role("link", name="Data", exact=True).click()
    ready(page.get_by_role("button", name="Use random folds")).click()
    expect(page.get_by_text("Folds are random, as asked.")).to_be_visible()
    assert store.dataset(continue_to_search(page)).groups is None
    assert store.dataset(analysis).groups is not None


def test_search_in_the_top_bar_takes_a_change_made_just_before(page, store):
    page.locator(".st-key-example-landsat button").click()
    first = continue_to_search(page)
    page.get_by_role("link", name="Data", exact=True).click()
    open_section(page, "Columns")
    select(page, "Leave out", "px1_band1")
    page.get_by_role("link", name="Search", exact=True).click()
    expect(page.get_by_text("35 columns")).to_be_visible()
    assert address(page)["analysis"] != first
    assert "px1_band1" not in store.dataset(address(page)["analysis"]).features
