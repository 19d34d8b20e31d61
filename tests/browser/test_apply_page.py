import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import f1_score

import occ_core as occ
from tests.browser import driving
from tests.scenes import MARKUP, blobs, searched, source_of

COLUMNS = [MARKUP, "</script>y"]


@pytest.fixture
def model(page, server, store):
    """The model whose Apply page is open."""
    analysis, result = searched(store, source_of(blobs(columns=COLUMNS)))
    store.rename(analysis, MARKUP)
    page.goto(f"{server.url}/apply?analysis={analysis}&model=2&threshold=0.25")
    return result.fit(result.choose(2, 0.25))


def upload(page, tab, table):
    page.get_by_role("tab", name=tab).click()
    file = {"name": "new.csv", "mimeType": "text/csv", "buffer": table.to_csv(index=False).encode()}
    page.get_by_role("tabpanel", name=tab).locator("input[type=file]").set_input_files(file)


def test_a_new_file_and_the_saved_model_agree(page, model):
    new = blobs(columns=COLUMNS, seed=1).iloc[:, ::-1]
    upload(page, "A new file", new.drop(columns=COLUMNS[1]))
    expect(page.get_by_role("alert")).to_contain_text(COLUMNS[1])
    upload(page, "A new file", new)
    scored = pd.read_csv(driving.download(page, "Download scored file"))
    np.testing.assert_allclose(scored["score"], model.score_samples(new))

    # The refit is cached, but the file must hold the threshold of the moment.
    driving.open_tab(page, "Inspect")
    driving.enter(page, "Exact threshold", "-0.5")
    expect(driving.answer(page)).to_contain_text("at threshold -0.5.")
    driving.open_tab(page, "Apply")
    saved = occ.load(driving.download(page, "Download model"))
    assert saved.threshold == saved.provenance["threshold"] == -0.5
    np.testing.assert_allclose(saved.score_samples(new), scored["score"])
    assert len(pd.read_csv(driving.download(page, "Models"))) == 8


def test_a_labeled_file_is_evaluated_and_reported_offline(page, new_page, model, tmp_path):
    test = blobs(columns=COLUMNS, seed=2).drop(columns="label")
    upload(page, "Test against labels", test)
    driving.ready(page.get_by_text("From the top of the list")).click()
    expect(page.get_by_text("Rows that were picked stand only for themselves")).to_be_visible()
    expect(page.get_by_test_id("stMetric")).to_have_count(0)
    driving.ready(page.get_by_text("At random, or they are all the rows")).click()
    f1 = f1_score(test["truth"] == "yes", model.predict(test) == 1)
    expect(page.get_by_test_id("stMetric").nth(2)).to_contain_text(f"{f1:.3f}")
    driving.plot(page, "precision")
    driving.settle(page)
    file = driving.download(page, "Download report").rename(tmp_path / "report.html")

    reader, requests = new_page(offline=True), []
    reader.on("request", lambda request: requests.append(request.url))
    reader.goto(file.as_uri())
    expect(reader.locator(".js-plotly-plot .cartesianlayer")).to_have_count(7)
    expect(reader.locator("h1")).to_have_text(MARKUP)
    expect(reader.locator("#boundary .ytitle")).to_have_text(COLUMNS[1])
    expect(reader.locator("pre")).to_contain_text("result.choose(model=2, threshold=0.25)")
    expect(reader.locator("a, img")).to_have_count(0)
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [file.as_uri()]


def test_scored_rows_come_as_xlsx_and_parquet(page, model):
    driving.ready(page.get_by_role("radio", name="xlsx").first).click()
    expect(page.get_by_role("radio", name="xlsx").first).to_be_checked()
    own = pd.read_excel(driving.download(page, "Download scored rows"), engine="calamine")
    assert own[COLUMNS[1]].dtype == own["score"].dtype == float
    new = blobs(columns=COLUMNS, seed=1)
    upload(page, "A new file", new)
    choice = page.get_by_role("tabpanel", name="A new file").get_by_role("radio", name="Parquet")
    driving.ready(choice).click()
    expect(choice).to_be_checked()
    scored = pd.read_parquet(driving.download(page, "Download scored file"))
    np.testing.assert_allclose(scored[COLUMNS], new[COLUMNS])
    np.testing.assert_allclose(scored["score"], model.score_samples(new))


def test_background_rows_can_be_called_negative(page, model):
    test = blobs(columns=COLUMNS, seed=2).drop(columns="label")
    test["truth"] = test["truth"].where(test["truth"] == "yes", "background")
    upload(page, "Test against labels", test)
    driving.ready(page.get_by_text("Negatives", exact=True)).click()
    driving.ready(page.get_by_text("At random, or they are all the rows")).click()
    f1 = f1_score(test["truth"] == "yes", model.predict(test) == 1)
    expect(page.get_by_test_id("stMetric").nth(2)).to_contain_text(f"{f1:.3f}")
