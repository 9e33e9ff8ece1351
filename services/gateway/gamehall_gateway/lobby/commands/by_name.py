"""The commands that the text and JSON protocols share."""

from typing import Final

from gamehall_gateway.lobby.commands import logins, lookups, pairing, playing, watching
from gamehall_gateway.lobby.commands.dispatch import Command
from gamehall_proto.queries.games import ListLobbyGames
from gamehall_proto.queries.pairing import ListTables
from gamehall_proto.queries.players import ListAvailablePlayers
from gamehall_proto.queries.tournaments import GetTournament, ListTournaments

LOBBY_COMMANDS: Final = {
    "login": Command(logins.login, needs_login=False),
    "resume": Command(logins.resume, needs_login=False),
    "exit": Command(logins.leave, needs_login=False),
    "rules": Command(lookups.rules, needs_login=False),
    "who": Command(lookups.relay(ListAvailablePlayers)),
    "games": Command(lookups.relay(ListLobbyGames)),
    "tables": Command(lookups.relay(ListTables)),
    "tournaments": Command(lookups.relay(ListTournaments)),
    "tournament": Command(lookups.relay(GetTournament)),
    "seek": Command(pairing.seek),
    "unseek": Command(pairing.unseek),
    "ready": Command(pairing.ready),
    "play": Command(pairing.play),
    "start": Command(pairing.start),
    "move": Command(playing.move),
    "resign": Command(playing.resign),
    "draw": Command(playing.draw),
    "observe": Command(watching.observe),
    "unobserve": Command(watching.unobserve),
    "comment": Command(watching.comment),
}
