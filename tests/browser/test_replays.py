"""The replay page, opened from a file with no network."""

import io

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


def test_the_chart_jumps_to_the_worst_move(page, show):
    cards = {"deck": dict.fromkeys(wc.SchokoHexe().cards["deck"], 2)}
    record = wc.play(wc.SchokoHexe(cards=cards), "random", seed=2).record()
    losses = []
    for number, step in enumerate(record.steps):
        if step in record.game.actions:
            analysis = wc.bots.Perfect().analyze(record.replay(steps=number, chance="manual").view())
            losses.append(analysis[analysis.best].value - analysis[step].value)
    worst = f"{losses.index(max(losses))} of {len(losses)}"
    assert max(losses) > losses[0]

    show(record.to_html(bot="perfect"))
    for jump in (page.locator("#worst button").first.click, page.locator("#chart .mark").last.click):
        page.keyboard.press("Home")
        jump()
        expect(page.locator("#place")).to_have_text(worst)
    expect(page.locator("#values .marked")).to_contain_text("(played)")


def test_the_played_move_and_the_latest_event_stay_in_sight_beside_an_analysis(page, show):
    show(wc.play(wc.WitchsBrew(max_sets=1), "random", seed=1).record().to_html(bot="mcts:30"))
    for _ in range(5):
        page.keyboard.press("w")
        expect(page.locator("#values .marked")).to_be_in_viewport(ratio=0.9)
        expect(page.locator("#log p").last).to_be_in_viewport(ratio=0.9)


def test_a_bot_without_values_gets_no_chart(page, show):
    show(wc.play(wc.SchokoHexe(), "random", seed=1).record().to_html(bot="network"))
    expect(page.locator("#values .marked")).to_contain_text("%")
    expect(page.locator("#worst")).to_be_hidden()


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


def test_standings_link_to_replays_and_keep_names_as_text(page, show):
    name = "<img src=x onerror=alert(1)>"
    entrants = {name: "heuristic", "</script>": "random", "broken": lambda view: None}
    how = {"games": 60, "seed": 1, "on_error": "forfeit", "records": io.BytesIO()}
    show(wc.tournament(wc.SchokoHexe(), entrants, **how).to_html())
    expect(page.locator("#ranks tbody th")).to_have_text(list(entrants))
    page.locator("#ranks tbody tr").first.get_by_text("a loss").click()
    replay = page.frame_locator("iframe")
    expect(replay.locator("header")).to_contain_text(name)
    page.go_back()
    page.get_by_text("a forfeit").click()
    replay.get_by_role("button", name="End").click()
    expect(replay.locator("#next-move")).to_contain_text("forfeited")
    page.get_by_text("Back to the standings").click()
    page.set_viewport_size({"width": 375, "height": 667})
    expect(page.locator("#matrix")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
