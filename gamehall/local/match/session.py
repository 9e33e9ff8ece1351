"""One command's part of a match, from finding it in its hall to printing the result."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import click

from gamehall.local.match.bookmark import Bookmark
from gamehall.local.match.feeder import Feeder
from gamehall.local.match.hall_match import HallMatch
from gamehall.local.match.heading import heading
from gamehall.local.match.plan import Plan
from gamehall.local.own_site import where_to_watch
from gamehall_bus.config.settings import Settings
from gamehall_clients import ClientError
from gamehall_clients.match.lines import forfeit_lines
from gamehall_clients.match.summary import exit_status, summary_json, summary_text
from gamehall_clients.sdk.api import Api
from gamehall_clients.sdk.site import Site
from gamehall_clients.sdk.threads import in_thread
from gamehall_competitions.match.stopping import is_test_over
from gamehall_proto.match.terms import MatchTerms


@dataclass(frozen=True)
class Session:
    number: int
    _plan: Plan
    _bookmark: Bookmark
    _feeder: Feeder
    _page: str

    @classmethod
    async def begin(cls, api: Api, plan: Plan, bookmark: Bookmark, own_hall: Settings | None = None) -> Self:
        """`own_hall` has the settings of a hall that the command has started."""

        def find() -> tuple[HallMatch, Feeder]:
            bookmark.save()
            if bookmark.abandoned:  # Or the hall would keep it, and its programs, for a command that never comes.
                with suppress(ClientError):
                    HallMatch.find_or_create(api, plan.spec, bookmark.abandoned, plan.concurrency).cancel()
            match = HallMatch.find_or_create(api, plan.spec, bookmark.nonce, plan.concurrency)
            progress = match.feed()
            if progress.status not in ("finished", "cancelled"):
                bookmark.note_begun(is_new=progress.status == "open")
            return match, Feeder(match, plan, bookmark, progress)

        match, feeder = await in_thread(find)
        lines = heading(plan, bookmark.seed, feeder.progress.tally.pairs, is_over=feeder.is_over)
        site = Site("https" if api.tls else "http", api.host, api.port)
        page = f"{site}/tournaments/{match.number}"
        lines += where_to_watch(own_hall, match.number, has_stage=False) if own_hall else [f"Watch at {page}"]
        click.echo("\n".join(lines), err=True)
        return cls(match.number, plan, bookmark, feeder, page)

    async def play(self) -> int:
        """Gives the exit status. However it ends, it prints the result so far."""
        try:
            await self._feeder.play()
        finally:
            self._print_result()
        terms, progress = self._plan.terms, self._feeder.progress
        if progress.status == "cancelled":
            click.echo("The match was cancelled in the hall.", err=True)
        self._bookmark.note_end(terms.games if self._could_go_on() else None)
        return exit_status(self._judged_by, progress.tally)

    @property
    def _judged_by(self) -> MatchTerms:
        """With the hall's length, which a cap that was lowered too far has not changed."""
        return self._plan.terms.model_copy(update={"games": self._feeder.progress.games})

    def _could_go_on(self) -> bool:
        """With a larger cap."""
        sprt, progress = self._plan.terms.sprt, self._feeder.progress
        return progress.status == "finished" and not (sprt and is_test_over(progress.tally.meetings[0], sprt))

    def _print_result(self) -> None:
        result = self._plan.names, self._judged_by, self._feeder.progress.tally
        if self._plan.as_json:
            click.echo(json.dumps({**summary_json(*result), "match": self.number, "finished": self._feeder.is_over}))
        else:
            click.echo(summary_text(*result))
        if not self._plan.terms.is_local and forfeit_lines(self._plan.names, self._feeder.progress.tally):
            command = "gamehall games log GAME --as NAME, with this --hall and its admin token"
            click.echo(f"The forfeited games are at {self._page}. For a program's output: {command}.", err=True)
