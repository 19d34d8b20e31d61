"""A file that leaves doubt gets a question, with the control that answers it in plain sight."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import select
from tests.browser.test_data_page import expect_count, open_section, upload
from tests.data.tables import plots, to_csv, to_xlsx

PLOTS = plots(200)


@pytest.fixture
def page(new_page, server):
    page = new_page()
    page.goto(server.url)
    expect(page.locator(".st-key-example-bananas button")).to_be_visible()
    return page


def test_another_sheet_brings_its_own_label(page):
    upload(page, to_xlsx({"Weather": PLOTS[["a", "b"]][:30], "Plots": PLOTS}), "two.xlsx")
    expect(page.get_by_text("it could be 'Weather', 'Plots'")).to_be_visible()
    select(page, "Sheet", "Weather")
    expect_count(page, "Positives", "30")
    select(page, "Sheet", "Plots")
    expect_count(page, "Positives", "20")
    expect_count(page, "Features", "2")


def test_an_assumed_encoding_and_a_label_in_doubt(page):
    frame = PLOTS.assign(cover=np.resize(["лес", "луг", "лес"], 200), PA=np.arange(200) % 2)
    upload(page, to_csv(frame.rename(columns={"label": "found"})).encode("cp1251"))
    expect(page.get_by_text("If 'ëåñ' looks wrong")).to_be_visible()
    expect(page.get_by_text("It could be 'PA', 'found'")).to_be_visible()
    expect(page.get_by_role("button", name="Continue")).to_have_count(0)
    select(page, "Encoding", "Cyrillic")
    select(page, "Label column", "found")
    expect_count(page, "Positives", "20")
    expect(page.get_by_text("looks wrong")).to_have_count(0)


def test_a_column_that_may_be_the_true_class(page):
    biome = np.where(PLOTS["label"] | (np.arange(200) % 3 == 0), "forest", "grass")
    upload(page, to_csv(PLOTS.assign(label=PLOTS["label"].map({1: "forest"}), biome=biome)))
    expect(page.get_by_text("Every positive is also 'forest' in 'biome'")).to_be_visible()
    expect(page.get_by_role("combobox", name="True classes")).to_be_visible()
    select(page, "Use anyway", "biome")
    expect_count(page, "Features", "3")


def test_two_species_in_the_file_of_positives(page):
    rows = PLOTS[["a", "b"]]
    upload(page, to_csv(rows[:50].assign(species=["sloth"] * 30 + ["mouse"] * 20)))
    open_section(page, "second file")
    upload(page, to_csv(rows[50:].assign(species="background")), "background.csv", slot=1)
    expect(page.get_by_text("every row of the first file is a positive")).to_be_visible()
    select(page, "Label column", "species")
    select(page, "Positive value", "sloth")
    expect_count(page, "Positives", "30")
