"""Finds and works the controls of a tournament's pages."""

from playwright.sync_api import expect


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def press(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def unlock(page, token):
    page.get_by_label("Admin token").fill(token)
    press(page, "Unlock")


def confirm(page, verb):
    press(page.get_by_role("dialog"), verb)
    expect(page.get_by_role("dialog")).to_have_count(0)
