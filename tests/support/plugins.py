import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gamehall_games import catalog
from tests.support.halls import ROOT

ENTRY_POINTS = """[gamehall.games]
faulty = faulty_games:Faulty
faulty_for_two = faulty_games:FaultyForTwo
faulty_notation = faulty_games:FaultyNotation
stillborn = faulty_games:Stillborn
hash_ordered = faulty_games:HashOrdered
numbers_for_six_in_a_game_with_a_long_name = unlisted_games:Numbers
race = unlisted_games:Race
unimportable = no_such_module:Game
"""


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A folder in which pip has installed the example, beside some odd and faulty games."""
    site = tmp_path_factory.mktemp("site")
    install = ["install", "--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", *install, ROOT / "examples/sealed-bids"], check=True)
    for module in ("faulty_games.py", "unlisted_games.py"):
        shutil.copy(Path(__file__).with_name(module), site)
    (info := site / "faulty_games-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: faulty-games\nVersion: 1\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    return site


@pytest.fixture
def installed(site, monkeypatch):
    """This process and its children find the plug-ins."""
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site))
    catalog._entry_points.cache_clear()
    yield
    catalog._entry_points.cache_clear()
