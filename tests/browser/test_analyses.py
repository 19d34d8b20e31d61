"""Saved analyses and links to them."""

from playwright.sync_api import expect

from occ_core.store.analyses import Store
from tests.browser.driving import address, answer, click_front, open_tab, select, settle
from tests.browser.servers import Server
from tests.store.scenes import assert_same_result, searched, uninterrupted


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def card(page, analysis_id):
    return page.locator(f".st-key-analysis-{analysis_id}")


def test_a_link_shows_what_its_sender_saw_and_moves_nobody_else(server, store, new_page):
    analysis_id, sender, reader = searched(store), new_page(), new_page()
    sender.goto(f'{server.url}/front?analysis={analysis_id}&only={{"method":["knndd"]}}')
    expect(answer(sender)).to_contain_text("filtered")
    point = click_front(sender, 0.5)
    expect(answer(sender)).to_contain_text("Your pick")
    open_tab(sender, "Inspect")
    settle(sender)
    sender.get_by_role("button", name="Share", exact=True).click()
    link = sender.get_by_test_id("stCode").inner_text().strip()
    seen, place = answer(sender).inner_text(), address(sender)
    assert (int(place["model"]), float(place["threshold"])) == (point["model"], point["threshold"])

    # Meanwhile the analysis moves on.
    store.save_view(analysis_id, 1, {"model": 0})
    store.save_result(analysis_id, uninterrupted())
    reader.goto(link)
    expect(reader.get_by_role("heading", name="Inspect", exact=True)).to_be_visible()
    expect(answer(reader)).to_have_text(seen, use_inner_text=True)
    expect(reader.get_by_text("There is a newer one")).to_be_visible()
    assert address(reader) == place and "only" in place

    answer(reader).get_by_role("button", name="Undo").click()
    expect(answer(reader)).to_contain_text("Recommended")
    sender.reload()
    expect(answer(sender)).to_have_text(seen, use_inner_text=True)


def test_the_last_view_and_named_choices_are_there_next_time(server, store, new_page):
    analysis_id, page = searched(store), new_page()
    page.goto(f"{server.url}/front?analysis={analysis_id}")
    page.get_by_role("button", name="Name this choice").click()
    page.get_by_label("Name", exact=True).fill("**For** the paper")
    page.get_by_label("Note", exact=True).fill("<b>Few</b> false alarms")
    button(page, "Save choice").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    page.keyboard.press("Escape")
    point = click_front(page, 0.1)
    expect(answer(page)).to_contain_text("Your pick")

    later = new_page()
    later.goto(f"{server.url}/analyses")
    expect(card(later, analysis_id)).to_contain_text("<b>Few</b> false alarms")
    button(card(later, analysis_id), "Open").click()
    expect(answer(later)).to_contain_text("Your pick")
    assert float(address(later)["threshold"]) == point["threshold"]
    open_tab(later, "Analyses")
    later.get_by_role("button", name="**For** the paper").click()
    expect(answer(later)).to_contain_text(uninterrupted().recommend().sentence)
    expect(answer(later)).to_contain_text("Recommended")
    assert float(address(later)["threshold"]) == uninterrupted().recommend().threshold


def test_rename_copy_export_delete_and_import(server, store, page):
    analysis_id = searched(store)
    page.goto(f"{server.url}/analyses?analysis={analysis_id}")
    button(card(page, analysis_id), "Rename").click()
    page.get_by_label("New name").fill(" ")
    button(page, "Save name").click()
    expect(page.get_by_text("The name cannot be empty.")).to_be_visible()
    page.get_by_label("New name").fill("![x](y) *Marsh*")
    button(page, "Save name").click()
    expect(card(page, analysis_id)).to_contain_text("![x](y) *Marsh*")
    button(card(page, analysis_id), "Copy").click()
    expect(page.get_by_text("Copy of ![x](y) *Marsh*")).to_be_visible()

    with page.expect_download() as started:
        button(card(page, analysis_id), "Export").click()
    exported = started.value.path().read_bytes()
    button(card(page, analysis_id), "Delete").click()
    button(page, "Delete for good").click()
    expect(card(page, analysis_id)).to_have_count(0)
    assert not (server.home / "analyses" / analysis_id).exists()

    page.get_by_role("button", name="Import").click()
    for content, outcome in [(b"no zip", page.get_by_text("damaged")), (exported, answer(page))]:
        file = {"name": "marsh.occa", "mimeType": "application/zip", "buffer": content}
        page.locator("input[type=file]").set_input_files(file)
        expect(outcome).to_be_visible()
    assert_same_result(store.result(address(page)["analysis"]), uninterrupted())


def test_a_dead_link_says_so_and_leads_on(server, store, page):
    page.goto(f"{server.url}/front?analysis={searched(store)}&search=9")
    expect(page.get_by_text("no search number 9")).to_be_visible()
    page.goto(f"{server.url}/front?analysis=0123")
    expect(page.get_by_text("has been deleted")).to_be_visible()
    button(page, "Go to Analyses").click()
    expect(page.get_by_role("heading", name="Analyses", exact=True)).to_be_visible()


def test_colleagues_who_share_a_key_keep_their_own_views(new_page, tmp_path):
    with Server(tmp_path, {"OCC_ACCESS_KEY": "the team's key"}) as server:
        analysis_id, mine, theirs = searched(Store(server.home)), new_page(), new_page()
        link = f"{server.url}/front?analysis={analysis_id}"
        for page, goal in ((mine, "Keep at least"), (theirs, "Lowest cost")):
            page.goto(link)
            page.get_by_label("Access key").fill("the team's key")
            button(page, "Open").click()
            expect(page.get_by_role("combobox", name="Goal")).to_have_value("Best balance")
            select(page, "Goal", goal)
            page.wait_for_url("**/*goal=*")
            settle(page)
        mine.goto(link)
        expect(answer(mine)).to_contain_text(uninterrupted().recommend("recall").sentence)
        assert address(mine)["goal"] == "recall"
