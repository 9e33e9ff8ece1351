"""The browser that benchmarks drive."""

import shutil

from click import ClickException


def find_chromium() -> str:
    if program := shutil.which("chromium-headless-shell") or shutil.which("chromium"):
        return program
    raise ClickException("this benchmark needs chromium")
