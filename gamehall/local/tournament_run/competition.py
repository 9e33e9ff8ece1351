"""One tournament from the roster to the last game, or from where an earlier run stopped."""

import asyncio
import logging
import shlex
import signal
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Final, TypeVar
from urllib.parse import urlencode

from gamehall.local.own_clients import TOURNAMENT, admin_api, tournament_reports
from gamehall.local.own_site import where_to_watch
from gamehall.local.reservations import LOOPBACK
from gamehall.local.tournament_run.caller import Caller
from gamehall.local.tournament_run.entrants import Entrants
from gamehall.local.tournament_run.games import Games
from gamehall.local.tournament_run.plan import Plan
from gamehall.local.tournament_run.reports import Reports
from gamehall_bus.config.settings import Settings
from gamehall_clients import ClientError
from gamehall_clients.connection_log import describe
from gamehall_clients.organiser import profiles, tokens
from gamehall_clients.organiser.announcement import announcement
from gamehall_clients.programs.entrants.entrant import Entrant, Login
from gamehall_clients.programs.launchers.launcher import Launcher
from gamehall_clients.sdk.api import Unavailable
from gamehall_competitions.estimate import with_few_at_once
from gamehall_proto.names import key_of
from gamehall_proto.tournament import Estimate, Report, Status

CONNECTIONS_FILE: Final = "connections.log"
_NONCE: Final = "tournament run"
"""With it, a run that goes on is given the tournament that is there."""
_LOOK_EVERY_S: Final = 0.1
_ASK_AGAIN_S: Final = 0.5
_HALL_PATIENCE_S: Final = 120
_CANNOT_SUSPEND: Final = "Ctrl-Z is refused, because the clocks would run on. Stop with Ctrl-C, and go on later."

_T = TypeVar("_T")

log = logging.getLogger(__name__)


class Competition:
    def __init__(self, settings: Settings, plan: Plan, launcher: Launcher) -> None:
        self._settings = settings
        self._api = admin_api(settings)
        self._plan = plan
        self._entrants = Entrants(plan, launcher, settings.data_dir)
        self._caller = Caller(self._api, launcher)
        self._launcher = launcher

    async def play(self, show: Callable[[Report], None]) -> None:
        """Until the tournament is over and stored, and every program has ended. `show` is called in another thread."""
        asyncio.get_running_loop().add_signal_handler(signal.SIGTSTP, log.warning, _CANNOT_SUSPEND)
        logins = await _patiently(lambda: asyncio.to_thread(self._enter))
        if (report := await anext(tournament_reports(self._api))).head.is_over:
            log.info("This tournament is already %s.", report.head.status)
            show(report)
            return
        await _patiently(self._caller.ask)
        async with self._entrants:
            await self._entrants.prepare(logins)
            async with asyncio.TaskGroup() as tasks:
                checking_in = tasks.create_task(self._check_in(report.head.status))
                tasks.create_task(self._play_games(after=checking_in))
                await self._follow(show)
                checking_in.cancel()
            await asyncio.to_thread(self._keep_connection_log)
        await _patiently(lambda: asyncio.to_thread(self._find_or_create))

    def _find_or_create(self) -> Any:
        """The hall answers once the tournament is in the database as it now stands."""
        return self._api.post("/api/tournaments", {"spec": self._plan.spec.model_dump(), "nonce": _NONCE})

    def _enter(self) -> dict[str, Login]:
        """The tournament is there before the first program, so that none is paired outside it."""
        plan, file = self._plan, self._settings.data_dir / "tokens.csv"
        tokens.register(self._api, list(plan.people), file)
        created = self._find_or_create()
        named = [person for person in plan.people if person.full_name]
        profiles.send(self._api, named, public=plan.has_public_names, competition=TOURNAMENT)
        log.info("%s", "\n".join(where_to_watch(self._settings, created["id"], has_stage=True)))
        if created["status"] == "open":
            estimate = with_few_at_once(Estimate.model_validate(created["estimate"]), plan.spec, plan.concurrency)
            log.info(announcement(plan.spec, estimate))
        elif created["status"] in ("running", "paused"):
            log.info("Going on with the tournament, in round %d.", created["round"])
        issued, port = tokens.read_tokens(file), self._settings.open_ports()["json_lines"]
        rows = {each.name: issued.get(key_of(each.name)) for each in plan.programs}
        return {name: Login(LOOPBACK, port, row["token"]) for name, row in rows.items() if row}

    async def _check_in(self, status: Status) -> None:
        entrants = list(self._entrants.by_name.values())
        late = {entrant.program.name for entrant in entrants}

        async def check_in(entrant: Entrant) -> None:
            async with asyncio.TaskGroup() as tasks:  # A login that is refused may never look like a connection.
                connected = tasks.create_task(entrant.check_in())
                while await self._awaits_login(entrant) or not connected.done():
                    await asyncio.wait([connected], timeout=1)
                    await asyncio.sleep(_LOOK_EVERY_S)
            late.remove(entrant.program.name)

        try:
            async with asyncio.timeout(self._plan.start_wait_s), asyncio.TaskGroup() as tasks:
                for entrant in entrants:
                    tasks.create_task(check_in(entrant))
        except TimeoutError:
            names, wait_s = ", ".join(sorted(late)), self._plan.start_wait_s
            advice = "A command that is no client needs its `protocol` in the roster, such as stdio or uci"
            log.warning("Starting without %s, who did not connect in %g s. %s", names, wait_s, advice)
        await _patiently(lambda: self._start(status))
        for entrant in entrants:
            await self._awaits_login(entrant)  # The hall may have been refusing it just then.
            await entrant.rest()

    async def _start(self, status: Status) -> None:
        """`status` is the tournament's when the run began."""
        now = (await asyncio.to_thread(self._api.get, TOURNAMENT))["head"]["status"]
        if status == now and status in ("open", "paused"):
            await self._post("start" if status == "open" else "resume")

    async def _awaits_login(self, entrant: Entrant) -> bool:
        """A JSON client says only in its login what it cannot play. Raises `ClientError` if that is this tournament."""
        if entrant.program.hall_protocol != "json_lines" or entrant.problem:
            return False
        try:
            connections = await asyncio.to_thread(self._connections_of, entrant.program.name)
        except Unavailable:
            return True
        if refusal := next((each["message"] for each in connections if each["reason"] == "bad_options"), ""):
            raise ClientError(refusal)
        return any(each["expected"] and not each["closed_at"] for each in connections)

    async def _play_games(self, after: asyncio.Task[None]) -> None:
        await after
        await Games(self._plan, self._caller, self._entrants.by_name, Reports(self._api)).play()

    async def _follow(self, show: Callable[[Report], None]) -> None:
        async for report in tournament_reports(self._api):
            await asyncio.to_thread(show, report)
            unable = self._entrants.unable()
            self._launcher.check_interference()
            if _only_failing_games_remain(report) and report.head.waiting_for:  # That has the cause, a moment later.
                folder = shlex.quote(str(self._settings.data_dir))
                advice = f"To repair the tournament, open it with: gamehall serve --data-dir {folder}"
                raise ClientError(f"the game's own code or a house player keeps failing. {advice}")
            # Not before the start, which would take it out of the standings.
            if report.head.status in ("running", "paused"):
                for name in [each.name for each in report.head.entrants if each.name in unable and not each.is_out]:
                    with suppress(ClientError):  # It is tried again after the next report, if there is one.
                        await self._post("withdraw", name=name, note="its program cannot be built or started")

    def _connections_of(self, name: str) -> Any:
        """The hall's account of them, newest first."""
        return self._api.get(f"/api/connections?{urlencode({'name': name})}")["connections"]

    def _keep_connection_log(self) -> None:
        """The hall forgets it when it stops, and it may be all that says why a program lost."""
        try:
            with (self._settings.data_dir / CONNECTIONS_FILE).open("w", encoding="utf-8") as file:
                for name in self._entrants.by_name:
                    file.writelines(f"{describe(connection)}\n\n" for connection in self._connections_of(name))
        except (ClientError, OSError) as error:
            log.warning("%s is incomplete: %s", CONNECTIONS_FILE, error)

    async def _post(self, action: str, **body: Any) -> None:
        await asyncio.to_thread(self._api.post, f"{TOURNAMENT}/{action}", body)


async def _patiently(ask: Callable[[], Awaitable[_T]]) -> _T:
    """On a busy machine, the hall's database may be slow to open."""
    give_up_at = time.monotonic() + _HALL_PATIENCE_S
    while time.monotonic() < give_up_at:
        with suppress(Unavailable):
            return await ask()
        await asyncio.sleep(_ASK_AGAIN_S)
    return await ask()


def _only_failing_games_remain(report: Report) -> bool:
    """The round cannot end without the organiser, who may not be watching."""
    undecided = [match for match in report.matches if match.round <= report.head.round and not match.is_decided]
    return bool(undecided) and all(any(bout.needs_organiser for bout in match.bouts) for match in undecided)
