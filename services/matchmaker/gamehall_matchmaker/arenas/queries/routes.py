"""Which handler answers each query about arenas, and what that costs."""

from dataclasses import replace
from typing import Any

from gamehall_matchmaker.arenas.manager import ArenaManager
from gamehall_matchmaker.arenas.queries.entrant import EntrantQueries
from gamehall_matchmaker.arenas.queries.joining import Joining
from gamehall_matchmaker.arenas.queries.organiser import OrganiserQueries
from gamehall_matchmaker.arenas.queries.submissions import Submissions
from gamehall_matchmaker.arenas.queries.views import ArenaViews
from gamehall_matchmaker.players.accounts import Accounts
from gamehall_matchmaker.queries.dispatcher import LISTING_WORK, STORING_WORK, Route
from gamehall_matchmaker.record.reader_client import ReaderClient
from gamehall_matchmaker.tournaments.store import TournamentStore
from gamehall_proto.queries import arenas


def arena_routes(
    manager: ArenaManager, accounts: Accounts, tournaments: TournamentStore, reader: ReaderClient
) -> list[Route[Any]]:
    views, submissions = ArenaViews(manager, tournaments), Submissions(manager, tournaments)
    entrant, organiser = EntrantQueries(manager, reader), OrganiserQueries(manager)
    routes: list[Route[Any]] = [
        Route(arenas.ListArenas, views.summaries, LISTING_WORK),
        Route(arenas.GetArena, views.report, 5),
        Route(arenas.GetRatingHistory, views.history, LISTING_WORK),
        Route(arenas.GetEntrant, views.entrant, LISTING_WORK),
        Route(arenas.GetOwnReport, views.own, LISTING_WORK),
        Route(arenas.GetExtensions, views.extensions, LISTING_WORK),
        Route(arenas.GetGrades, views.grades, 2 * STORING_WORK),
        Route(arenas.JoinArena, Joining(manager, accounts).join, LISTING_WORK),
        Route(arenas.CheckSubmission, submissions.check, 5),
        Route(arenas.SendSubmissionPart, submissions.take_part, LISTING_WORK),
        Route(arenas.Submit, submissions.submit, STORING_WORK),
        Route(arenas.ChooseVersion, entrant.choose, STORING_WORK),
        Route(arenas.ChallengeEntrant, entrant.challenge, STORING_WORK),
        Route(arenas.GetSource, entrant.source, 5),
        Route(arenas.GetBuildLog, entrant.build_log, 5),
        Route(arenas.CreateArena, organiser.create, STORING_WORK),
        Route(arenas.AdmitToArena, organiser.admit, STORING_WORK),
        Route(arenas.WithdrawFromArena, organiser.withdraw, STORING_WORK),
        Route(arenas.ChangeArena, organiser.change, STORING_WORK),
        Route(arenas.PauseArena, organiser.pause, STORING_WORK),
        Route(arenas.CloseArena, organiser.close, STORING_WORK),
        Route(arenas.ExtendDeadline, organiser.extend, STORING_WORK),
        Route(arenas.DisqualifyVersion, organiser.disqualify, STORING_WORK),
        Route(arenas.GetInvitation, organiser.invitation),
        Route(arenas.SetInvitation, organiser.set_invitation, STORING_WORK),
    ]
    return [replace(route, handler=manager.deferred.wrap(route.handler)) for route in routes]
