"""`witchcore serve`, used as a person uses it."""

import random

import pytest
from playwright.sync_api import expect

import witchcore as wc
from support import players_near
from witchcore.rules.drawing.picture import Picture

PHONE = {"width": 375, "height": 667}


def deal(page, address, name, players=3, opponent="heuristic"):
    page.goto(address)
    page.check(f"[value={name}]")
    with page.expect_response(lambda answer: f'"players":{players}' in (answer.request.post_data or "")):
        page.fill("[name=players]", str(players))
    expect(page.locator("#seat option")).to_have_count(players)
    for seat in range(1, players):
        if opponent:
            page.select_option(f"#bot-{seat}", opponent)
    page.fill("#deal", "1")
    page.click("#start")
    wait_for_version(page, 0)


def wait_for_version(page, version):
    page.wait_for_selector(f'#game[data-version="{version}"]:not([aria-busy="true"])')


def fits_its_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("name", wc.games())
def test_a_game_is_played_to_its_end_by_clicking(page, address, name):
    deal(page, address, name, players_near(name, 3))
    rng, clicked, cards = random.Random(1), [], 0
    while moves := page.eval_on_selector_all("#moves button", "all => all.map(each => each.dataset.move)"):
        clicked.append(rng.choice(moves))
        # The card if there is one, and otherwise the button.
        cards += bool(page.locator(f'#table [data-move="{clicked[-1]}"]').count())
        page.locator(f'[data-move="{clicked[-1]}"]').first.click()
        wait_for_version(page, len(clicked))
    assert cards or wc.load(name)._parts().picture is Picture
    expect(page.locator("#question")).to_contain_text("The game is over")
    with page.expect_download() as download:
        page.click("#record")
    (record,) = wc.read_records(download.value.path())
    assert record.replay().is_terminal
    own = (text.split("; ")[0] for seat, text in record.replay().view(0).events() if seat == 0)
    assert all(move in own for move in clicked)


def test_the_keyboard_moves_hints_and_undoes_and_a_reload_loses_nothing(page, address):
    deal(page, address, "witchs_brew")
    page.keyboard.press("2")
    wait_for_version(page, 1)
    for key in ("ArrowUp", "Enter"):
        page.keyboard.press(key)
    wait_for_version(page, 2)
    before = page.inner_html("#game")
    page.reload()
    wait_for_version(page, 2)
    assert page.inner_html("#game") == before
    expect(page.locator("#log .latest")).to_have_text("you picked begging monk")
    page.keyboard.press("u")
    expect(page.locator("#log .latest")).to_have_text("you picked snake hunter")
    wait_for_version(page, 3)
    page.keyboard.press("h")
    expect(page.locator("#advice tr")).to_have_count(1 + 11)
    expect(page.locator("#advice .marked")).to_contain_text("%")
    page.keyboard.press("R")
    expect(page.locator("#rules")).to_contain_text("fourth raven")
    page.keyboard.press("Escape")
    expect(page.locator("#rules")).to_be_hidden()


def test_a_double_click_is_one_move(page, address):
    # The page's clock stands still, so the second click is quick however slow the machine is.
    page.add_init_script("performance.now = () => 0")
    deal(page, address, "witchs_brew")
    page.locator("#moves button").first.click()
    wait_for_version(page, 1)
    page.locator("#moves button").first.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    wait_for_version(page, 1)
    expect(page.locator("#question")).to_contain_text("4 to go")


def test_a_tab_that_has_fallen_behind_is_told_and_catches_up(page, address):
    deal(page, address, "witchs_brew")
    other = page.context.new_page()
    other.goto(page.url)
    other.click('#table [data-move="pick druid"]')
    wait_for_version(other, 1)
    page.click('#table [data-move="pick witch"]')
    expect(page.locator("#problem")).to_contain_text("nothing was done")
    expect(page.locator("#log .latest")).to_have_text("you picked druid")


def test_it_fits_a_phone_and_a_bots_name_stays_text(page, address):
    page.set_viewport_size(PHONE)
    deal(page, address, "brew_and_fool", players=6, opponent=None)
    assert fits_its_width(page)
    assert page.locator("#table svg").bounding_box()["width"] > 350
    expect(page.locator("#moves button").first).to_be_in_viewport()
    expect(page.locator("#table")).to_contain_text("Seat 1 (<img src=x>.py:bot)")
    page.click("#leave")
    expect(page.locator("#open")).to_contain_text("Brew & Fool: 6 players")
    assert fits_its_width(page)
    assert not page.locator("img").count()


def test_options_that_do_not_go_together_and_a_game_that_is_gone_are_explained(page, address):
    page.goto(f"{address}#gone")
    expect(page.locator("#problem")).to_contain_text("not open")
    page.check("[name=trading]")
    expect(page.locator("#problem")).to_contain_text("needs 5 or 6 players")
