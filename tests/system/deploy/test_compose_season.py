"""An arena's whole season, with the hall and its runners in containers and the people in Chromium."""

import csv
import io
import re
import zipfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api
from tests.support.halls import gamehall, wait_until
from tests.system.browser.controls import confirm, press, region, unlock
from tests.system.deploy.stacks import docker, running_stack

pytestmark = pytest.mark.timeout(900)  # The first test builds the image.

LANGUAGES = {"ann": "python", "bob": "c", "cy": "java", "di": "javascript", "ed": "python"}
ROSTER = "login,Section\nann,A\nbob,A\ncy,B\ndi,B\ned,B\nflo,B\n"
MARK = "tictactoe-random"
GAMES = 2
ARENA = "/api/arenas/1"
FIRST_RUNNERS_SIGN = "/srv"
"""A folder that only the first runner shows to programs."""
_DROP = """([zone, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], "mine.zip"));
  zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    variables = {"HALL_RUNNERS": "1", "HALL_RUNNER_FLAGS": f"--share {FIRST_RUNNERS_SIGN}"}
    with running_stack(tmp_path_factory.mktemp("stack"), {"runners.silence_s": 2}, variables, referee=1) as stack:
        yield stack


def rows_of(file):
    return {row["name"]: row for row in csv.DictReader(io.StringIO(file.read_text("utf-8-sig")))}


def latest(page):
    return page.get_by_role("status", name="Latest version")


class Season:
    def __init__(self, hall, folder, new_page):
        self.hall, self.folder, self._new_page = hall, folder, new_page
        self.api = Api("127.0.0.1", hall.port("web"), hall.operate("admin-token", "show").strip())
        self.tokens = {}

    def create_arena(self):
        (self.folder / "roster.csv").write_text(ROSTER)
        self.hall.compose("cp", self.folder / "roster.csv", "matchmaker:/data")
        terms = ["--move-timeout=300", "--start-up=60", f"--games={GAMES}", f"--games-per-mark={GAMES}"]
        entries = ["--roster=roster.csv", "--deadline=2199-03-14 17:00 Europe/Paris"]
        assert self.hall.operate("arena", "create", "--game=tictactoe", *terms, *entries) == "1\n"
        self.tokens = {name: row["token"] for name, row in rows_of(self.fetch("tokens.csv")).items()}

    def fetch(self, file):
        self.hall.compose("cp", f"matchmaker:/data/{file}", self.folder)
        return self.folder / file

    def page_of(self, name):
        page = self._new_page()
        page.goto("/arenas/1")
        page.get_by_label("Name", exact=True).fill(name)
        page.get_by_label("Token").fill(self.tokens[name])
        press(page, "Sign in")
        expect(page.get_by_role("group", name="Hand in")).to_be_visible()
        return page

    def organisers_page(self):
        page = self._new_page()
        page.goto("/account")
        unlock(page, self.api.token)
        expect(page.get_by_role("link", name="New arena")).to_be_visible()
        page.goto("/arenas/1")
        return page

    def starter(self, page, name):
        """Its zip, as the site offers it."""
        return page.request.get(f"{ARENA}/starters/{LANGUAGES[name]}.zip").body()

    def write(self, name, starter, file="", old="", new=""):
        """Unpack a starter into the entrant's folder, with a change to one file."""
        with zipfile.ZipFile(io.BytesIO(starter)) as archive:
            archive.extractall(self.folder / name)
        if file:
            [path] = (self.folder / name).rglob(file)
            assert old in path.read_text()
            path.write_text(path.read_text().replace(old, new, 1))

    def submit(self, name, *flags):
        where = [f"--hall=http://127.0.0.1:{self.hall.port('web')}", "--arena=1"]
        return gamehall("submit", self.folder / name, *where, "--name", name, "--token", self.tokens[name], *flags)

    def own(self, name):
        return self.api.get(f"{ARENA}/own", name=name)

    def settle(self):
        wait_until(lambda: self.api.get(ARENA)["is_settled"], "the ladder to settle", 180)

    def game_between_people(self):
        """One that is under way."""
        return next((game["game"] for game in self.api.get("/api/live")["games"] if MARK not in game["players"]), None)

    def checks(self):
        return {name: checks for name in LANGUAGES if (checks := self.own(name)["checks"])}

    def let_the_deadline_pass(self):
        def is_moved():
            with suppress(ClientError):  # On a busy machine, it may have passed before the hall hears of it.
                deadline = datetime.now(UTC) + timedelta(seconds=1)
                return self.api.post(f"{ARENA}/change", {"deadline": deadline.isoformat()})
            return None

        wait_until(is_moved, "the hall to take the deadline")
        wait_until(lambda: self.api.get(ARENA)["is_closed"], "the deadline")


def drop(page, archive):
    page.evaluate(_DROP, [page.get_by_role("group", name="Hand in").element_handle(), list(archive)])


def test_a_runner_has_only_its_token_and_reaches_only_the_gateway(hall):
    [runner] = hall.containers("runner")
    assert {mount["Destination"]: mount["RW"] for mount in runner["Mounts"]} == {"/runners": False, "/work": True}
    assert not [variable for variable in runner["Config"]["Env"] if variable.startswith("GAMEHALL_RUNNERS")]
    assert runner["HostConfig"]["CpuShares"] < 1024
    [network] = runner["NetworkSettings"]["Networks"]
    assert docker("network", "inspect", "--format={{.Internal}}", network).strip() == "true"
    members = [each for each in hall.containers() if network in each["NetworkSettings"]["Networks"]]
    assert {each["Config"]["Labels"]["com.docker.compose.service"] for each in members} == {"gateway", "runner"}


def test_a_season_from_the_roster_to_the_grade_sheet(hall, new_page, tmp_path):
    season = Season(hall, tmp_path, new_page)
    season.create_arena()
    page = season.page_of("di")
    starters = {name: season.starter(page, name) for name in LANGUAGES}

    def write_python(name, against_people):
        """A trial is against the house, so the program passes it whatever it does against people."""
        start = "def choose(turn):\n"
        change = f'{start}    if "{MARK}" not in turn["players"]:\n        {against_people}\n'
        season.write(name, starters[name], "bot.py", start, change)

    # Four languages, by the site and by the command, with a build that fails and a program that crashes.
    drop(page, starters["di"])
    season.write("cy", starters["cy"])
    assert season.submit("cy", "--no-wait").returncode == 0
    season.write("bob", starters["bob"], "bot.c", "int main(void) {", "int main(void) { oops;")
    failed = season.submit("bob")
    assert failed.returncode == 1
    assert re.search(r"bot\.c:\d+:\d+: error: .oops. undeclared", failed.stdout + failed.stderr)
    season.write("bob", starters["bob"])
    assert "Version 2 is accepted" in season.submit("bob").stdout
    expect(latest(page)).to_contain_text("Version 1 is on the ladder")
    page.close()
    write_python("ann", 'raise ValueError("stage fright")')
    assert "Version 1 is accepted" in season.submit("ann").stdout
    season.settle()
    checks = season.checks()
    assert {(name, check["failure"]) for name in checks for check in checks[name]} == {("ann", "crash")}

    # Ann mends hers.
    write_python("ann", "pass")
    lost = len(checks["ann"])
    assert f"it survives {lost} of {lost}" in season.submit("ann").stdout
    page = season.page_of("ann")
    page.get_by_role("link", name="Your versions, games and logs").click()
    expect(region(page, "Checks").get_by_text("survives", exact=True)).to_have_count(lost)
    region(page, "Checks").get_by_role("link").first.click()
    expect(region(page, "Your program")).to_contain_text("stage fright")
    page.close()
    season.settle()

    # Ed's program never moves on the first runner, so that one is killed in mid-game. Two others take its place.
    write_python("ed", f'__import__("os").path.exists("{FIRST_RUNNERS_SIGN}") and __import__("signal").pause()')
    assert "Version 1 is accepted" in season.submit("ed").stdout
    interrupted = wait_until(season.game_between_people, "a game of ed's")
    docker("kill", hall.containers("runner")[0]["Id"])
    hall.compose("up", "--detach", "--no-deps", "--scale=runner=2", "runner", variables={"HALL_RUNNER_FLAGS": ""})
    wait_until(lambda: hall.compose("logs", "runner").count("working for the hall") == 2, "two new runners")
    season.settle()
    assert season.api.get(f"/api/games/{interrupted}")["ruling"]["counts"] is False
    assert season.checks() == checks

    # The deadline, the final and the grade sheet.
    season.api.post(f"{ARENA}/admit", {"house_marks": [MARK]})
    season.let_the_deadline_pass()
    write_python("ann", "print(turn, file=sys.stderr)")
    late = season.submit("ann")
    assert late.returncode == 1
    assert "deadline" in late.stderr
    season.settle()

    page = season.organisers_page()
    press(page, "Hold a final")
    confirm(page, "Start the final")
    wait_until(lambda: season.api.get(f"{ARENA}/grades")["finals"][0]["is_finished"], "the final", 180)
    expect(page.get_by_text("Finished", exact=True)).to_be_visible()

    with (tmp_path / "grades.csv").open("wb") as file:
        hall.operate("arena", "export", "1", stdout=file)
    page.goto("/arenas/1")
    press(page, "Grade sheet")
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.path().read_bytes() == (tmp_path / "grades.csv").read_bytes()
    page.close()
    grades = rows_of(tmp_path / "grades.csv")
    assert (grades["flo"]["rank"], grades["flo"]["Section"]) == ("", "B")
    assert [grades[name]["version"] for name in LANGUAGES] == ["2", "2", "1", "1", "1"]
    for row in map(grades.get, LANGUAGES):
        assert row["ladder_status"] == "final"
        assert {row["rank"], row["place_in_final_1"]} <= set("12345")
        assert min(int(row["games"]), int(row[f"games_against_{MARK}"])) >= GAMES
    assert season.checks() == checks


def test_a_plain_down_removes_the_runners(hall):
    hall.compose("down", "--timeout=0", variables={"HALL_RUNNERS": ""})
    assert not docker("ps", "--all", "--quiet", f"--filter=label=com.docker.compose.project={hall.name}")
