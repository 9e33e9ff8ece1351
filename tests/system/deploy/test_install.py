"""The environment holds only what the package asks for, so a file or a dependency left out of it shows."""

import subprocess
import sys
import venv
from urllib.request import urlopen

import pytest

from tests.support.halls import IS_FIRST_PASS, ROOT, play_corral, require_program, unavailable

pytestmark = pytest.mark.timeout(600)


def built_wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT], check=True)
    [wheel] = folder.glob("*.whl")
    return wheel


def git_url(_folder):
    require_program("git")
    if not (ROOT / ".git").exists():
        unavailable("a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """Shared, since fetching and compiling the dependencies takes most of the time."""
    if IS_FIRST_PASS:
        pytest.skip("the second pass makes it once for both sources")
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, symlinks=True)
    return folder


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_a_hall_installed_outside_the_checkout_hosts_a_game_and_its_site(source, environment, halls, tmp_path):
    pip = [sys.executable, "-m", "pip", "--python", environment]
    subprocess.run([*pip, "uninstall", "--yes", "gamehall"], check=True)
    subprocess.run([*pip, "install", "--no-compile", "-c", ROOT / "constraints.txt", source(tmp_path)], check=True)
    program = environment / "bin" / "gamehall"

    hall = halls.serve(program=[program])

    assert play_corral(hall.port(), clnt=[program, "clnt"])
    for path in ("/", "/static/css/base.css", "/static/js/pages/front.js"):
        with urlopen(f"http://127.0.0.1:{hall.port('web')}{path}") as response:
            assert response.read()
    for language in ("python", "javascript", "c", "java"):
        subprocess.run([program, "new-bot", tmp_path / language, "--game=go", f"--language={language}"], check=True)
