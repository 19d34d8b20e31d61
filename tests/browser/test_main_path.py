"""From a file to scored rows, as a new user would go."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser import driving
from tests.browser.servers import ROOT, wait_for


def test_landsat_from_upload_to_scored_rows(page, server, tmp_path):
    table = pd.read_csv(ROOT / "occ_core" / "data" / "samples" / "landsat.csv.gz")
    cotton = table.pop("cover") == "cotton crop"
    labeled = np.random.default_rng(1).choice(np.flatnonzero(cotton), 100, replace=False)
    table.insert(0, "label", np.where(table.index.isin(labeled), "cotton crop", ""))
    table.to_csv(tmp_path / "fields.csv.gz", index=False)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))

    page.goto(server.url)
    page.locator("input[type=file]").first.set_input_files(tmp_path / "fields.csv.gz")
    page.get_by_role("button", name="Continue to Search").click()
    page.get_by_text("Quick", exact=True).click()
    page.get_by_role("button", name="Run search").click()
    expect(driving.answer(page)).to_contain_text("Recommended")

    point = driving.click_front(page, 0.1)
    expect(driving.answer(page)).to_contain_text("Your pick")
    expect(driving.answer(page)).to_contain_text(f"Model {point['model']}:")
    page.get_by_role("button", name="Inspect").click()
    expect(driving.plot(page, "threshold-histogram")).to_contain_text("Training positives")
    expect(driving.plot(page, "boundary").locator(".contourlevel path").first).to_be_attached()

    driving.drag_threshold(page, 0.5)
    flagged = page.locator(".occ-readouts small").nth(2).inner_text()
    page.mouse.up()
    wait_for(lambda: float(driving.address(page)["threshold"]) != point["threshold"])
    threshold = float(driving.address(page)["threshold"])

    driving.open_tab(page, "Apply")
    scored = pd.read_csv(driving.download(page, "Download scored rows"), keep_default_na=False)
    pd.testing.assert_frame_equal(
        scored.drop(columns=["score", "probability", "accepted", "status"]), table
    )
    assert (scored["accepted"] == (scored["score"] >= threshold)).all()
    unlabeled = scored[scored["label"] == ""]
    assert flagged == f"{unlabeled['accepted'].sum():,} of {len(unlabeled):,}"
    assert cotton[unlabeled.nlargest(400, "score").index].mean() > 0.9
    assert not errors
