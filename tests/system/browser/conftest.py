"""One real hall and one Chromium for the whole folder. An error in a page's console fails the test."""

import re
import shlex
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.halls import LONG_CORRAL, PATIENCE_S, Halls, find_program, require_program

# Chromium logs each refused request and each lost connection, which the pages handle.
_HANDLED = re.compile(r"Failed to load resource.* http://[^/]+/(?!static/)|WebSocket connection to")


@pytest.fixture(scope="package")
def hall(tmp_path_factory):
    """A hall with house players. A test that kills one of its nodes must leave it whole."""
    with ExitStack() as stack:
        yield Halls(stack, tmp_path_factory).serve({**LONG_CORRAL, "house.max_games": 50, "referees": 2})


@contextmanager
def open_chromium(tmp_path_factory):
    """Meanwhile this thread can run no other event loop."""
    # The shell is Chromium without its windows, and much lighter.
    chromium = find_program("chromium-headless-shell") or require_program("chromium")
    if sys.platform == "linux":
        command = shlex.join([sys.executable, "-I", str(Path(__file__).with_name("without_netlink.py")), chromium])
        chromium = tmp_path_factory.mktemp("chromium") / "chromium"
        chromium.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        chromium.chmod(0o755)
    expect.set_options(timeout=PATIENCE_S * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="package")
def browser(tmp_path_factory):
    with open_chromium(tmp_path_factory) as chromium:
        yield chromium


@contextmanager
def visitors(browser, hall):
    """Gives what `new_page` does, for a fixture that outlives a test."""
    errors = []

    def note(message):
        line = f"{message.text} {message.location['url']}"
        if message.type == "error" and not _HANDLED.match(line):
            errors.append(line)

    def open_page(**options):
        context = browser.new_context(**{"base_url": f"http://127.0.0.1:{hall.port('web')}", **options})
        contexts.callback(context.close)
        context.set_default_timeout(PATIENCE_S * 1000)
        context.on("console", note)
        context.on("weberror", lambda failure: errors.append(failure.error.stack or failure.error.message))
        return context.new_page()

    with ExitStack() as contexts:
        yield open_page
    assert not errors


@pytest.fixture
def new_page(browser, hall):
    """Opens a page for another visitor. Takes the options of a Playwright context, such as `viewport` or `base_url`."""
    with visitors(browser, hall) as open_page:
        yield open_page


@pytest.fixture
def page(new_page):
    return new_page()
