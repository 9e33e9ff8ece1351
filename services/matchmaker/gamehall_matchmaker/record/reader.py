"""The reader: the process that queries the database and replays games, so that a stuck game costs only itself."""

import os
import signal
from typing import Final

from pydantic_core import from_json, to_json

from gamehall_bus.config.settings import Settings
from gamehall_matchmaker.record.arena_history import ArenaHistory
from gamehall_matchmaker.record.frames import QUERY, REFUSAL, Parent
from gamehall_matchmaker.record.history import History
from gamehall_matchmaker.record.match_history import MatchHistory
from gamehall_matchmaker.record.player_history import PlayerHistory
from gamehall_matchmaker.record.profiles import People
from gamehall_matchmaker.record.tournament_history import TournamentHistory
from gamehall_proto.errors import HallError

NICENESS: Final = 5
"""When the processors are all busy, live games come before replays."""


def main() -> None:
    os.nice(NICENESS)
    parent = Parent()
    settings = Settings.model_validate_json(parent.receive())
    where = settings.record.url, settings.data_dir
    arenas = ArenaHistory(*where)
    handlers = History(*where).handlers() | People(*where).handlers() | arenas.handlers()
    handlers |= MatchHistory(*where).handlers() | TournamentHistory(*where).handlers()
    handlers |= PlayerHistory(*where, keeps_guest_games=settings.record.max_guest_games > 0).handlers()
    organisers_handlers = handlers | arenas.organisers_handlers()
    types = {each.topic: each for each in handlers}
    while True:
        topic, arguments, is_organiser = from_json(parent.receive())
        request = types[topic].model_validate(arguments)
        handler = (organisers_handlers if is_organiser else handlers)[type(request)]
        # The alarm ends this process wherever it is stuck, even if the matchmaker has gone.
        signal.setitimer(signal.ITIMER_REAL, settings.record.timeout_s)
        try:
            answer = QUERY, to_json(handler(request), inf_nan_mode="null")
        except HallError as error:
            answer = REFUSAL, to_json([error.code, str(error)])
        signal.setitimer(signal.ITIMER_REAL, 0)
        parent.send(*answer)
