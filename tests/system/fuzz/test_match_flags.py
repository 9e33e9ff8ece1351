"""What an engine author types after `gamehall match`."""

import shlex
from contextlib import suppress

from hypothesis import example, given
from hypothesis import strategies as st

from gamehall.local.match.players import Common, find_players
from gamehall.options import match_values as values
from gamehall.options.match_player import read_player
from gamehall_clients import ClientError
from gamehall_proto.match.terms import SearchLimits
from gamehall_proto.names import check_name, key_of
from tests.system.fuzz.inputs import among, spoilt, texts

_READERS = [read for name, read in vars(values).items() if name.startswith("read_")]
_players = among("sh -c 'a,b=c',name=new,tc=40/1:00+1", "sh,option.Skill Level=3,depth=2", "blue", "sh", "~/x,nodes=9")


@given(spoilt(among("40/2:30+0.1", "100ms", "-1.5,3", "600,3", "20,8,34", "12"), texts))
def test_any_value_is_read_or_refused_in_one_line(text):
    for read in _READERS:
        try:
            read(text)
        except ValueError as error:
            assert str(error).isprintable()


@given(st.lists(spoilt(_players, texts), min_size=2, max_size=3))
@example(["''", "sh"])
@example(["~\0", "x" * 5000])
def test_any_players_are_refused_or_get_valid_names_of_their_own(written):
    with suppress(ClientError):
        players = find_players(written, Common("chess", "", SearchLimits(), {}))
        assert len({key_of(check_name(player.name)) for player in players}) == len(written)


@given(st.lists(texts, min_size=1, max_size=3), texts.filter(lambda text: "\\" not in text))
def test_any_command_and_any_value_can_be_written(words, value):
    escaped = value.replace(",", "\\,")
    player = read_player(f"{shlex.join(words)},option.A b={escaped},depth=3")
    assert (shlex.split(player.source), player.options, player.limits) == (words, {"A b": value.strip()}, {"depth": 3})
