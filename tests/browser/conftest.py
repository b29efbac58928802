"""A real Chromium, and `witchcore serve` in a process of its own."""

import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from support.serving import serving

PATIENCE_MS = 60_000
#: Its file's name would be markup if it were not kept as text.
BOT_FILE = "<img src=x>.py"

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert chromium, "install Debian's package chromium, or set CHROMIUM to the program's path"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def new_page(browser):
    """Open tabs that share nothing. An error in a script, or anything a policy blocks, fails the test."""
    faults = []

    def new_page():
        context = contexts.enter_context(browser.new_context(viewport={"width": 1280, "height": 800}))
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    with ExitStack() as contexts:
        yield new_page
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serve")
    (folder / BOT_FILE).write_text("def bot(view):\n    return view.legal_names()[-1]\n")
    with serving(folder, "--bots", f"{BOT_FILE}:bot") as address:
        yield address
