"""Requests about players: who is here, who is registered, and what an organiser does to them."""

from typing import Annotated, Final

from pydantic import Field

from gamehall_proto.queries.base import MatchmakerRequest, Number, Paged, SetByGateway, Word
from gamehall_proto.roster.profile import Profile

MAX_NAMES_PER_REQUEST: Final = 5000


class LogIn(MatchmakerRequest, topic="login", access="internal"):
    """Get a name for a connection. The gateway has checked the name's form, and a house player's token."""

    name: str
    token: Annotated[str, Field(repr=False)]
    house: bool
    fit: bool
    """A name that is taken is varied instead of refused."""
    force: bool
    """A token takes its name even from a connection that is playing."""


class ListAvailablePlayers(Paged, topic="who", access="public"):
    """List the players who can be challenged."""


class ListPlayers(Paged, topic="players", access="public"):
    """List the players who are logged in."""


class RegisterPlayers(MatchmakerRequest, topic="players.register", access="admin"):
    """Register names, or give registered names new tokens."""

    hashes: Annotated[
        dict[str, Annotated[str, Field(pattern="^[0-9a-f]{64}$")]],
        Field(max_length=MAX_NAMES_PER_REQUEST, description="The SHA-256 of each name's token"),
    ]
    reissue: bool = False


class SetProfiles(MatchmakerRequest, topic="profiles.set", access="admin"):
    """Store what a roster says about a tournament's entrants, or else about registered names."""

    profiles: Annotated[dict[str, Profile], Field(max_length=MAX_NAMES_PER_REQUEST)]
    tournament: Number | None = None


class RemovePlayer(MatchmakerRequest, topic="players.remove", access="admin"):
    """Remove a registered player. The name stays taken."""

    name: Word


class KickPlayer(MatchmakerRequest, topic="players.kick", access="admin"):
    """Disconnect a player."""

    name: Word
    reason: Annotated[str, Field(max_length=200)] = ""


class MutePlayer(MatchmakerRequest, topic="players.mute", access="admin"):
    """Stop a name from commenting, or let it comment again."""

    name: Word
    muted: bool = True


class ListOwnConnections(MatchmakerRequest, topic="connections", access="personal"):
    """List one's own recent connections, with what was said on them. A registered name needs its token."""

    name: Annotated[str, Field(min_length=1, max_length=200)]
    token: Annotated[str, Field(max_length=200, repr=False)] = ""
    login: SetByGateway[int] = 0
    """The asker's, which stands in for the token."""


class ListConnections(MatchmakerRequest, topic="connections.any", access="admin"):
    """List any name's recent connections, with what was said on them."""

    name: Word
