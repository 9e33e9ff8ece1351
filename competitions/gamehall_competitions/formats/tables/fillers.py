"""House players for the seats that a round would leave empty."""

from collections.abc import Collection, Iterator

from gamehall_competitions.state import TournamentState


def first_filler(state: TournamentState) -> int | None:
    """As an entrant."""
    return next((index for index, entrant in enumerate(state.head.entrants) if entrant.house), None)


def free_fillers(state: TournamentState, seated: Collection[int] = ()) -> Iterator[int]:
    """The slots of house players that are not `seated`. One is added to the field only when no other is left."""
    yield from [entrant.slot for entrant in state.head.entrants if entrant.house and entrant.slot not in seated]
    while True:
        state.add_default(slot := state.slots, state.head.spec.default_player)
        yield slot
