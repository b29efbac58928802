"""`witchcore serve`, used as people use it."""

import random

from playwright.sync_api import expect

import witchcore as wc
from support.serving import serving

PHONE = {"width": 375, "height": 667}
MARKUP = "<img src=x>_&amp;"


def deal(page, address, name, seats, **options):
    """Open a table. A seat is a person's name, or `None` for the default bot."""
    page.goto(address)
    page.check(f"[value={name}]")
    for option, value in {**options, "players": len(seats)}.items():
        page.fill(f"[name={option}]", str(value))
    expect(page.locator("#seats select")).to_have_count(len(seats))
    page.evaluate("seatsShown")
    for seat, person in enumerate(seats):
        if person is not None:
            page.select_option(f"#kind-{seat}", "a person")
            page.fill(f"#name-{seat}", person)
    page.fill("#deal", "1")
    page.press("#deal", "Enter")


def wait_for(page, revision):
    page.wait_for_selector(f'#game[data-revision="{revision}"]:not([aria-busy="true"])')


def fits_its_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def play(pages, revision, answers=10_000):
    """Have whoever is asked click a card, or else a button. Give the last revision."""
    rng = random.Random(revision)
    for _ in range(answers):
        for page in reversed(pages):
            # This spares the wait for the page's own next look.
            if moves := page.evaluate("look().then(() => shown.moves.map((move) => move.name))"):
                page.locator(f'[data-move="{rng.choice(moves)}"]').first.dispatch_event("click")
                wait_for(page, revision := revision + 1)
                break
        else:
            break
    return revision


def test_three_friends_finish_a_game_across_a_killed_server(new_page, tmp_path):
    pages, names = [new_page() for _ in range(3)], ["north", MARKUP, "south"]
    pages[1].set_viewport_size(PHONE)
    with serving(tmp_path) as address:
        deal(pages[0], address, "witchs_brew", names, max_sets=1)
        expect(pages[0].locator("#open a")).to_have_text([*names, "onlookers"])
        for page, link in zip(
            pages, pages[0].eval_on_selector_all("#open a", "all => all.map(a => a.href)"), strict=False
        ):
            page.add_init_script("localStorage.paced = false")
            page.goto(link)
            expect(page.locator("#question")).to_contain_text("5 to go")
        revision = play(pages, 0, answers=7)
        expect(pages[2].locator("#question")).to_have_text(f"Waiting for north and {MARKUP}.")
        pages[2].keyboard.press("u")
        expect(pages[0].locator("#asking")).to_contain_text("south asks")
        pages[0].keyboard.press("y")
        expect(pages[0].locator("#asking")).to_contain_text(f"Waiting for {MARKUP}.")
    expect(pages[0].locator("#problem")).to_contain_text("does not answer")
    with serving(tmp_path):
        expect(pages[0].locator("#problem")).to_be_hidden()
        pages[1].click("#agree")
        expect(pages[2].locator("#question")).to_have_text("Pick your roles for this set.")
        play(pages, revision + 3)
        with pages[1].expect_download() as download:
            pages[1].click("#record")
    (record,) = wc.read_records(download.value.path())
    assert (list(record.players), record.replay().is_terminal) == (names, True)
    for page in pages:
        expect(page.locator("#question")).to_contain_text(names[record.replay().winners()[0]])
        expect(page.locator("#question")).to_contain_text("points")
        assert (fits_its_width(page), page.locator("img").count()) == (True, 0)


def test_the_keyboard_moves_hints_and_undoes_and_a_reload_loses_nothing(page, address):
    deal(page, address, "witchs_brew", ["", None, None])
    wait_for(page, 0)
    page.keyboard.press("2")
    wait_for(page, 1)
    for key in ("ArrowUp", "Enter"):
        page.keyboard.press(key)
    wait_for(page, 2)
    before = page.inner_html("#table"), page.inner_html("#controls")
    page.reload()
    wait_for(page, 2)
    assert (page.inner_html("#table"), page.inner_html("#controls")) == before
    expect(page.locator("#log .latest")).to_have_text("you picked snake hunter, begging monk")
    page.keyboard.press("u")
    expect(page.locator("#log .latest")).to_have_text("you picked snake hunter")
    wait_for(page, 3)
    page.keyboard.press("h")
    expect(page.locator("#advice tr")).to_have_count(1 + 11)
    page.keyboard.press("R")
    expect(page.locator("#rules")).to_contain_text("raven number 4")
    page.keyboard.press("Escape")
    expect(page.locator("#rules")).to_be_hidden()


def test_bots_moves_come_one_at_a_time_and_a_double_click_is_one_move(page, address):
    page.clock.install(time=0)
    deal(page, address, "witchs_brew", ["", None, None])
    wait_for(page, 0)
    # The page's clock stands still, so the test is the same however slow the machine is.
    page.clock.pause_at(10**5)
    page.click('#table [data-move="pick witch"]')
    wait_for(page, 1)
    page.locator("#moves button").first.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    for revision in (1, 2, 3, 4):
        wait_for(page, revision)
        page.keyboard.press(str(revision))
    expect(page.locator("#question")).to_contain_text(":bot #1 picked a role")
    page.clock.run_for(1000)
    expect(page.locator("#question")).to_contain_text(":bot #2 picked a role")
    page.keyboard.press("s")
    wait_for(page, 5)
    expect(page.locator("#question")).to_have_text("Lead a role.")


def test_it_fits_a_phone_and_a_bots_name_stays_text(page, address):
    page.set_viewport_size(PHONE)
    deal(page, address, "brew_and_fool", ["", *[None] * 5])
    wait_for(page, 0)
    assert fits_its_width(page)
    assert page.locator("#table svg").bounding_box()["width"] > 350
    expect(page.locator("#moves button").first).to_be_in_viewport()
    expect(page.locator("#table")).to_contain_text("x>.py:bot #1)")
    page.click("#leave")
    expect(page.locator("#open")).to_contain_text("Brew & Fool: 6 players")
    assert (fits_its_width(page), page.locator("img").count()) == (True, 0)
    page.check("[value=schoko_hexe]")
    page.check("[name=trading]")
    expect(page.locator("#problem")).to_contain_text("needs 5 or 6 players")
