import re

from playwright.sync_api import expect

from tests.browser.driving import plot, select, settle


def legend(page):
    return plot(page, "playground").locator(".legend")


def choose_method(page, name):
    select(page, "Method", f"({name})")
    expect(page.get_by_test_id("stCode")).to_contain_text(name)
    settle(page)


def test_the_boundary_follows_the_method_and_its_parameters(page, server):
    page.goto(f"{server.url}/methods")
    expect(legend(page)).to_contain_text("Threshold")

    choose_method(page, "kmeans_dd")
    expect(legend(page)).to_contain_text("Centres")
    page.get_by_role("slider", name=re.compile(r"^k\b")).press("ArrowLeft")
    expect(page.get_by_test_id("stCode")).to_contain_text("k=4")
    page.wait_for_function(
        "plot => plot._fullData.find(trace => trace.name === 'Centres').x.length === 4",
        arg=plot(page, "playground").element_handle(),
    )

    choose_method(page, "mst_dd")
    expect(legend(page)).to_contain_text("Edges")

    choose_method(page, "svdd")
    select(page, "Example", "Ring")
    page.get_by_text("Known negatives", exact=True).click()
    expect(legend(page)).to_contain_text("Support vectors")
    expect(legend(page)).to_contain_text("Known negative")


def test_only_controls_and_values_that_do_something_are_offered(page, server):
    page.goto(f"{server.url}/methods")
    plot(page, "playground")
    choose_method(page, "pca_dd")
    page.get_by_role("slider", name="n_components").press("End")
    expect(page.get_by_test_id("stCode")).to_contain_text("n_components=1")
    choose_method(page, "ksvdd")
    expect(page.get_by_role("slider", name="degree")).to_have_count(0)
    select(page, "kernel", "poly")
    expect(page.get_by_role("slider", name="degree")).to_have_count(1)
    expect(page.get_by_role("slider", name="sigma")).to_have_count(0)
