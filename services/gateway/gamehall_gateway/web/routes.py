"""The HTTP routes that are one query to the matchmaker each, and answer with its JSON.

The request's type gives a route its arguments, its access level and its entry in `/api/openapi.json`.
"""

from typing import Final

from gamehall_gateway.web.endpoint import Method
from gamehall_proto.queries import arenas, games, hall, matches, pairing, players, record, runners, tournaments
from gamehall_proto.queries.base import MatchmakerRequest

ROUTES: Final[list[tuple[Method, str, type[MatchmakerRequest]]]] = [
    ("POST", "/api/drain", hall.Drain),
    ("POST", "/api/admin-token", hall.ReplaceAdminToken),
    # Live games
    ("GET", "/api/live", games.ListLiveGames),
    ("GET", "/api/live/{game}", games.GetLiveGame),
    ("POST", "/api/demonstrations", pairing.StartDemonstration),
    ("GET", "/api/tables", pairing.ListTables),
    ("POST", "/api/tables/{table}/start", pairing.StartTable),
    # Finished games
    ("GET", "/api/games", record.ListStoredGames),
    ("GET", "/api/games/{game}", record.ReplayGame),
    ("GET", "/api/games/{game}/export", record.ExportGame),
    ("GET", "/api/games/{game}/review", record.ReviewGame),
    ("GET", "/api/games/{game}/review/export", record.ExportForReview),
    ("POST", "/api/games/{game}/runs", record.StoreRuns),
    ("GET", "/api/games/{game}/runs", record.ListRuns),
    ("GET", "/api/ratings", record.ListRatings),
    # Players
    ("GET", "/api/players", players.ListPlayers),
    ("GET", "/api/player", record.GetPlayer),
    ("GET", "/api/player/games", record.ListPlayerGames),
    ("GET", "/api/player/results", record.GetPlayerResults),
    ("GET", "/api/player/ratings", record.GetPlayerRatings),
    ("POST", "/api/players", players.RegisterPlayers),
    ("POST", "/api/players/remove", players.RemovePlayer),
    ("POST", "/api/players/kick", players.KickPlayer),
    ("POST", "/api/players/mute", players.MutePlayer),
    ("GET", "/api/accounts", record.ListAccounts),
    ("POST", "/api/profiles", players.SetProfiles),
    ("POST", "/api/connections", players.ListOwnConnections),
    ("GET", "/api/connections", players.ListConnections),
    # Tournaments
    ("GET", "/api/tournaments", tournaments.ListTournaments),
    ("POST", "/api/tournaments", tournaments.CreateTournament),
    ("GET", "/api/tournaments/{tournament}", tournaments.GetTournament),
    ("GET", "/api/tournaments/{tournament}/standings", tournaments.GetStandings),
    ("GET", "/api/tournaments/{tournament}/check-in", tournaments.CheckIn),
    ("POST", "/api/tournaments/{tournament}/start", tournaments.StartTournament),
    ("POST", "/api/tournaments/{tournament}/calls", tournaments.CallGames),
    ("POST", "/api/tournaments/{tournament}/pause", tournaments.PauseTournament),
    ("POST", "/api/tournaments/{tournament}/resume", tournaments.ResumeTournament),
    ("POST", "/api/tournaments/{tournament}/cancel", tournaments.CancelTournament),
    ("POST", "/api/tournaments/{tournament}/withdraw", tournaments.WithdrawEntrant),
    ("POST", "/api/tournaments/{tournament}/admit", tournaments.AdmitEntrant),
    ("POST", "/api/tournaments/{tournament}/replay", tournaments.ReplayPairing),
    ("POST", "/api/tournaments/{tournament}/result", tournaments.SetResult),
    ("POST", "/api/tournaments/{tournament}/profiles", players.SetProfiles),
    ("GET", "/api/tournaments/{tournament}/profiles", record.ListProfiles),
    ("GET", "/api/tournaments/{tournament}/full-names", record.GetFullNames),
    ("GET", "/api/tournaments/{tournament}/public-names", record.GetPublicNames),
    # Matches
    ("POST", "/api/tournaments/{tournament}/programs", matches.SendMatchProgram),
    ("POST", "/api/tournaments/{tournament}/feed", matches.FeedMatch),
    ("GET", "/api/tournaments/{tournament}/pairs", matches.ExportPairs),
    # Arenas
    ("GET", "/api/arenas", arenas.ListArenas),
    ("POST", "/api/arenas", arenas.CreateArena),
    ("GET", "/api/arenas/{arena}", arenas.GetArena),
    ("GET", "/api/arenas/{arena}/history", arenas.GetRatingHistory),
    ("GET", "/api/arenas/{arena}/entrant", arenas.GetEntrant),
    ("GET", "/api/arenas/{arena}/games", arenas.ListArenaGames),
    ("GET", "/api/arenas/{arena}/public-names", arenas.GetPublicArenaNames),
    ("POST", "/api/arenas/{arena}/join", arenas.JoinArena),
    ("GET", "/api/arenas/{arena}/own", arenas.GetOwnReport),
    ("POST", "/api/arenas/{arena}/choose", arenas.ChooseVersion),
    ("POST", "/api/arenas/{arena}/challenge", arenas.ChallengeEntrant),
    ("GET", "/api/arenas/{arena}/source", arenas.GetSource),
    ("GET", "/api/arenas/{arena}/build-log", arenas.GetBuildLog),
    ("GET", "/api/arenas/{arena}/run", arenas.GetOwnRun),
    ("POST", "/api/arenas/{arena}/admit", arenas.AdmitToArena),
    ("POST", "/api/arenas/{arena}/withdraw", arenas.WithdrawFromArena),
    ("POST", "/api/arenas/{arena}/change", arenas.ChangeArena),
    ("POST", "/api/arenas/{arena}/pause", arenas.PauseArena),
    ("POST", "/api/arenas/{arena}/close", arenas.CloseArena),
    ("POST", "/api/arenas/{arena}/extension", arenas.ExtendDeadline),
    ("POST", "/api/arenas/{arena}/disqualify", arenas.DisqualifyVersion),
    ("GET", "/api/arenas/{arena}/invitation", arenas.GetInvitation),
    ("POST", "/api/arenas/{arena}/invitation", arenas.SetInvitation),
    ("GET", "/api/arenas/{arena}/extensions", arenas.GetExtensions),
    ("GET", "/api/arenas/{arena}/grades", arenas.GetGrades),
    ("POST", "/api/arenas/{arena}/profiles", arenas.SetArenaProfiles),
    ("GET", "/api/arenas/{arena}/profiles", arenas.ListArenaProfiles),
    ("GET", "/api/arenas/{arena}/full-names", arenas.GetFullArenaNames),
    ("POST", "/api/arenas/{arena}/final", arenas.CreateFinal),
    # Runners
    ("GET", "/api/runners", runners.ListRunners),
    ("POST", "/api/runners", runners.AddRunnerToken),
    ("POST", "/api/runners/revoke", runners.RevokeRunnerToken),
    ("POST", "/api/jobs", runners.AskForWork),
    ("POST", "/api/jobs/{job}/report", runners.ReportJob),
    ("GET", "/api/jobs/{job}/source", runners.GetJobSource),
]
