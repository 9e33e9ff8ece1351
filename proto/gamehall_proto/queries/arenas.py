"""What anyone can ask about arenas, what an entrant can do in one, and what an organiser can do to one."""

import secrets
from typing import Annotated, Any, Final, TypeAlias

from pydantic import AwareDatetime, Field

from gamehall_proto.arena.spec import (
    MAX_CHALLENGE_GAMES,
    MAX_ENTRANTS,
    MAX_MARKS,
    ArenaSpec,
    Purpose,
    Rules,
    Title,
)
from gamehall_proto.queries.base import MatchmakerRequest, Number, OwnerRequest, Paged, Word
from gamehall_proto.queries.tournaments import Nonce
from gamehall_proto.roster.profile import Profile
from gamehall_proto.tournament import MAX_ENTRANTS as MAX_FINALISTS
from gamehall_proto.tournament import MAX_NOTE_CHARACTERS

PART_BYTES: Final = 256 << 10
"""A submission crosses the bus, and is stored, in parts of this size."""

Digest: TypeAlias = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Part: TypeAlias = Annotated[int, Field(ge=0, lt=1 << 16, description="From 0, or the `more` of the part before")]


class AboutArena(MatchmakerRequest, abstract=True):
    arena: Number


# For anybody


class ListArenas(Paged, topic="arenas", access="public"):
    """List the arenas, the newest first."""


class GetArena(AboutArena, topic="arena", access="public"):
    """Get an arena's terms and its whole ladder."""


class GetRatingHistory(AboutArena, topic="arena.history", access="public"):
    """Get the ratings over time of one entrant, or else of the best, and those of the fixed marks."""

    name: Word | None = None
    top: Annotated[int, Field(ge=1, le=20)] = 8


class GetEntrant(AboutArena, topic="arena.entrant", access="public"):
    """Get an entrant's accepted versions, and its score against each opponent."""

    name: Word
    version: Number | None = None


class ListArenaGames(AboutArena, topic="record.arena_games", access="public"):
    """List an entrant's games in an arena, the latest first."""

    name: Word
    version: Number | None = None
    purpose: Purpose | None = None
    failed: Annotated[bool, Field(description="Only those that it lost by a crash, a time-out or an illegal move")] = (
        False
    )
    cursor: Annotated[Number | None, Field(description="The `more` of the page before")] = None
    limit: Annotated[int, Field(ge=1, le=200)] = 50


class GetPublicArenaNames(AboutArena, topic="record.arena_public_names", access="public"):
    """Get those full names of an arena's entrants that anyone may see."""


class JoinArena(AboutArena, topic="arena.join", access="personal"):
    """Enter an arena with its invitation. A new name is registered with the token, and a known one must have it."""

    invitation: Annotated[str, Field(max_length=200, repr=False)]
    name: Word
    token: Annotated[str, Field(min_length=32, max_length=200, repr=False)]
    full_name: Annotated[str, Field(max_length=200)] = ""


# For an entrant, and for the organiser


class AboutEntrant(AboutArena, OwnerRequest, abstract=True):
    pass


class GetOwnReport(AboutEntrant, topic="arena.own", access="owner"):
    """Get all of an entrant's versions, with why any failed, and its checks."""

    version: Number | None = None


class CheckSubmission(AboutEntrant, topic="arena.check_submission", access="owner"):
    """Refuse now what could not be submitted, and note when the upload began."""

    upload: Nonce


class SendSubmissionPart(AboutEntrant, topic="arena.submission_part", access="owner"):
    """Pass on a part of a submission that the web port has checked and packed."""

    upload: Nonce
    part: Part
    data: Annotated[str, Field(max_length=2 * PART_BYTES, repr=False, description="Base64")]


class Submit(AboutEntrant, topic="arena.submit", access="owner"):
    """Make a version of the parts that were sent."""

    upload: Nonce
    digest: Digest
    parts: Annotated[int, Field(ge=1)]
    held_s: Annotated[float, Field(ge=0, le=24 * 3600)] = 0
    """How long ago the web port received its last byte. That is the moment which the deadline is held against."""


class ChooseVersion(AboutEntrant, topic="arena.choose", access="owner"):
    """Have an earlier version stand again."""

    version: Number


class ChallengeEntrant(AboutEntrant, topic="arena.challenge", access="owner"):
    """Ask for a few unrated games against another entrant or a fixed mark."""

    opponent: Word
    games: Annotated[int, Field(ge=1, le=MAX_CHALLENGE_GAMES, description="Rounded up to a multiple of the seats")] = 2
    nonce: Nonce = Field(default_factory=secrets.token_hex)


class GetSource(AboutEntrant, topic="arena.source", access="owner"):
    """Get a part of a version's files, which are a zip, in Base64."""

    version: Number
    part: Part = 0


class GetBuildLog(AboutEntrant, topic="arena.build_log", access="owner"):
    """Get what a version's build printed."""

    version: Number


class GetOwnRun(AboutEntrant, topic="record.arena_run", access="owner"):
    """Get what an entrant's program used, did wrong and printed in one of an arena's games."""

    game: Number


# For the organiser


class ReadArenaFile(AboutArena, topic="record.arena_file", access="internal"):
    """Get a part of a version's source or build log. The matchmaker asks its reader, once it has checked the asker."""

    version: Number
    """Its id."""
    kind: str
    part: Part = 0


class AboutEntries(MatchmakerRequest, abstract=True):
    roster: Annotated[tuple[Word, ...], Field(max_length=MAX_ENTRANTS, description="Registered names")] = ()
    house_marks: Annotated[tuple[Word, ...], Field(max_length=MAX_MARKS, description="House players, as marks")] = ()
    reference_marks: Annotated[
        tuple[Word, ...], Field(max_length=MAX_MARKS, description="Names for marks, whose programs you then submit")
    ] = ()
    check_only: Annotated[bool, Field(description="Change nothing, and take the roster's names as registered")] = False


class CreateArena(AboutEntries, topic="arena.create", access="admin"):
    """Create an arena."""

    spec: ArenaSpec
    nonce: Nonce = Field(default_factory=secrets.token_hex)


class AdmitToArena(AboutArena, AboutEntries, topic="arena.admit", access="admin"):
    """Add entrants or fixed marks to an arena, or bring back some that were withdrawn."""


class WithdrawFromArena(AboutArena, topic="arena.withdraw", access="admin"):
    """Take an entrant or a fixed mark off the ladder. The games that it has played still count for the others."""

    name: Word


class ChangeArena(AboutArena, topic="arena.change", access="admin"):
    """Change an arena's title, rules or deadline. A later deadline opens a closed arena again."""

    title: Title | None = None
    rules: Rules | None = None
    deadline: AwareDatetime | None = None


class PauseArena(AboutArena, topic="arena.pause", access="admin"):
    """Stop an arena's builds and games, or let them go on. It still takes submissions."""

    paused: bool = True


class CloseArena(AboutArena, topic="arena.close", access="admin"):
    """Bring an arena's deadline forward to now. Extensions still hold."""


class ExtendDeadline(AboutArena, topic="arena.extend", access="admin"):
    """Give one entrant a later deadline, or take that away."""

    name: Word
    until: AwareDatetime | None


class DisqualifyVersion(AboutArena, topic="arena.disqualify", access="admin"):
    """Have a version's games stop counting, or count again."""

    name: Word
    version: Number
    disqualified: bool = True
    note: Annotated[str, Field(max_length=MAX_NOTE_CHARACTERS, description="For the entrant")] = ""


class GetInvitation(AboutArena, topic="arena.invitation", access="admin"):
    """Get an arena's invitation, or null if it has none."""


class SetInvitation(AboutArena, topic="arena.set_invitation", access="admin"):
    """Replace an arena's invitation, or end it with null."""

    invitation: Annotated[str | None, Field(pattern="^[0-9A-Za-z_-]{16,64}$", repr=False)]


class GetExtensions(AboutArena, topic="arena.extensions", access="admin"):
    """List the extensions that are still open."""


class GetGrades(AboutArena, topic="arena.grades", access="admin"):
    """Get each entrant's rank, rating and score against each fixed mark."""


class SetArenaProfiles(AboutArena, topic="arena.set_profiles", access="admin"):
    """Store what a roster says about an arena's entrants."""

    profiles: Annotated[dict[str, Profile], Field(max_length=MAX_ENTRANTS)]


class ListArenaProfiles(Paged, AboutArena, topic="record.arena_profiles", access="admin"):
    """List what rosters say about an arena's entrants."""


class GetFullArenaNames(AboutArena, topic="record.arena_full_names", access="admin"):
    """Get the full names of an arena's entrants."""


class CreateFinal(AboutArena, topic="arena.final", access="admin"):
    """Create and start a tournament among the versions that stood at the deadline, which the runners play."""

    spec: dict[str, Any] = Field({}, description="A tournament's, without a game, a roster or a size")
    top: Annotated[int | None, Field(ge=2, le=MAX_FINALISTS, description="By default, all who have a rank")] = None
    early: Annotated[bool, Field(description="Do not wait for extensions, or for the closing games")] = False
    nonce: Nonce = Field(default_factory=secrets.token_hex)
