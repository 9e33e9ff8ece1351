"""What the handlers share."""

from pydantic_core import to_json

from gamehall_games.game import Json
from gamehall_matchmaker.arenas.arena import Arena
from gamehall_matchmaker.arenas.pages import Entrant
from gamehall_matchmaker.queries.dispatcher import Asker, Held
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_proto.errors import HallError


def own_entrant(asker: Asker, arena: Arena, name: str) -> Entrant:
    """The dispatcher has checked the name's token, but anybody may have registered a fixed mark's name."""
    entrant = arena.entrant(name)
    if entrant.kind != "person" and not asker.is_organiser:
        raise HallError("forbidden", f"{entrant.name} is a fixed mark of arena {arena.id}, and so the organiser's")
    return entrant


def when_stored(write_queue: WriteQueue, answer: Json) -> Held:
    """For a change."""
    return Held(to_json(answer), write_queue.then)


def once_certain(write_queue: WriteQueue, arena: Arena, answer: Json) -> Json:
    """For a view. Nothing is shown that a crash could still take back."""
    body = answer if isinstance(answer, bytes) else to_json(answer)
    if arena.is_stored:
        return body
    write_queue.check()
    return Held(body, write_queue.then)
