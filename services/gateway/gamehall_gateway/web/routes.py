"""The HTTP routes that are one query to the matchmaker each, and answer with its JSON.

The request's type gives a route its arguments, its access level and its entry in `/api/openapi.json`.
"""

from typing import Final

from gamehall_gateway.web.endpoint import Method
from gamehall_proto.queries import games, hall, pairing, players, record, tournaments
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
]
