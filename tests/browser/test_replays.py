"""The replay page, opened from a file with no network."""

import pytest
from playwright.sync_api import expect

import witchcore as wc
from support.positions import some_views
from witchcore import pictures


@pytest.fixture
def show(page, tmp_path):
    def show(html):
        (tmp_path / "replay.html").write_text(html, encoding="utf-8")
        page.context.set_offline(True)
        page.goto((tmp_path / "replay.html").as_uri())

    return show


def test_keys_the_slider_and_the_log_step_through_a_game(page, show):
    steps = ["spell copia", "pick druid", "pick witch", "pick wizard"]
    show(wc.Record(wc.WitchsBrew(), steps).to_html())
    latest = page.locator("#log .latest")
    expect(page.locator("#next-move")).to_have_text("Next, seat 0: pick druid")
    page.keyboard.press("ArrowRight")
    expect(latest).to_have_text("seat 0 picked druid")
    page.keyboard.press("End")
    expect(page.locator("#place")).to_have_text("3 of 3")
    page.fill("#slider", "2")
    expect(latest).to_have_text("seat 0 picked witch")
    page.select_option("#eyes", label="seat 1's view")
    expect(latest).to_have_text("seat 0 picked a role")
    expect(page.locator("#table")).to_contain_text("As seat 1 sees it")
    expect(page.locator("#next-move")).to_have_text("Seat 0 is to move.")
    page.click("#log li")
    expect(page.locator("#place")).to_have_text("0 of 3")
    page.set_viewport_size({"width": 375, "height": 667})
    expect(page.locator("#table svg")).to_have_attribute("width", "368")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_no_text_leaves_its_panel_or_runs_into_other_text(page, game):
    page.set_content("".join(pictures.svg(each) for pair in some_views(game, 6) for each in pair))
    faults = page.evaluate(
        """() => [...document.querySelectorAll("svg > g")].flatMap((panel) => {
            const texts = [...panel.querySelectorAll("text")].map((t) => [t.textContent, t.getBBox()]);
            const height = panel.querySelector("rect")?.height.baseVal.value ?? 44;
            const isOut = (a) => a.x < 0 || a.x + a.width > 360 || a.y + a.height > height;
            // A line's box is taller than its letters.
            const meet = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && Math.abs(a.y - b.y) < 8;
            return texts.filter(([, a]) => isOut(a) || texts.some(([, b]) => a !== b && meet(a, b)));
        }).map(([words]) => words)"""
    )
    assert not faults
