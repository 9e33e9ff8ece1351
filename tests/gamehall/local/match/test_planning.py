"""What the command makes of its flags, and what it refuses, before it starts a hall."""

from contextlib import nullcontext
from pathlib import Path

import pytest
from click.testing import CliRunner

from gamehall.cli import main
from gamehall.commands import match
from gamehall.local.match.heading import heading
from gamehall_clients import ClientError
from gamehall_proto.match.terms import MAX_MATCH_GAMES, Adjudication

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -\n"


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("sf", "new/bin/sf", "old/bin/sf", "my engines/a,b=c.exe"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch(0o755)
    Path("bot").mkdir()
    Path("bot/bot.py").touch()
    Path("book.epd").write_text(START)
    Path("bad.epd").write_text(f"{START}rnbqkbnr/ppp w\n")


@pytest.fixture
def plan_of(monkeypatch):
    def run(*words):
        plans = []
        monkeypatch.setattr(match, "own_hall", lambda *_: nullcontext((None, None)))
        monkeypatch.setattr(match, "play_here", lambda plan, *_: plans.append(plan) or 0)
        result = CliRunner().invoke(main, ["match", *words], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return plans[0]

    return run


@pytest.mark.parametrize(
    ("players", "names"),
    [
        (["sf", "./sf", "sf,name=SF-2"], ["sf", "sf-3", "SF-2"]),
        (["new/bin/sf", "old/bin/sf -x"], ["new-sf", "old-sf"]),
        (["sh bot/bot.py", "my engines/a,b=c.exe", "random", "Blue"], ["bot", "a,b=c", "chess-random", "blue"]),
    ],
)
def test_players_get_short_names_that_tell_them_apart(plan_of, players, names):
    assert plan_of(*players).names == names


@pytest.mark.parametrize(
    ("flags", "protocol"),
    [([], "uci"), (["--game=go"], "gtp"), (["--game=corral"], "stdio"), (["--protocol=XBoard"], "xboard")],
)
def test_a_command_speaks_the_games_usual_protocol_and_a_folder_its_own(plan_of, flags, protocol):
    assert [each.local.program.protocol for each in plan_of("sf", "bot", *flags).players] == [protocol, "stdio"]


def test_a_players_own_options_and_limits_overrule_the_flags(plan_of):
    plan = plan_of("sf,option.hash=8,movetime=50ms", "sf", "blue", "--engine-option=Hash=64", "--tc=40/60", "--depth=9")
    assert [player.options for player in plan.terms.players] == [{"hash": "8"}, {"Hash": "64"}, {}]
    assert heading(plan, 0, 0)[0].startswith("sf (0.05 s a move, depth 9) vs sf-2 (40/60 s, depth 9) vs blue (40/60 s)")


def test_a_player_with_a_depth_can_do_without_the_others_clock(plan_of):
    assert heading(plan_of("sf,tc=inf,depth=3", "sf", "--tc=5"), 0, 0)[0].startswith("sf (depth 3) vs sf-2 (5 s)")


def test_a_test_has_no_cap_and_other_matches_have_whole_pairs(plan_of):
    flags = [["--sprt", "-3,1"], [], ["--games=7"]]
    assert [plan_of("sf", "sf", *each).terms.games for each in flags] == [MAX_MATCH_GAMES, 100, 8]


def test_a_rule_of_adjudication_replaces_the_usual_one(plan_of):
    rules = plan_of("sf", "sf", "--adjudicate", "--resign=400,5", "--max-moves=99").terms.adjudication
    assert rules == Adjudication(loss_cp=400, loss_moves=5, draw_cp=20, draw_moves=8, draw_after_move=34, max_moves=99)


def test_an_engine_that_lacks_chess960_is_refused_for_it(plan_of):
    limits = {"sf": {}, "sf-2": {"chess960": [False]}}
    plan_of("sf", "sf").check_playable(limits)
    with pytest.raises(ClientError, match="sf-2 cannot play Chess960"):
        plan_of("sf", "sf", "--chess960").check_playable(limits)


def test_a_match_is_the_same_only_while_its_programs_book_and_terms_are(plan_of):
    def key(*flags, first="sf"):
        return plan_of(first, "bot", "--book=book.epd", *flags).key("here")

    keys = [key(), key("--tc=5"), key("--seed=1"), key("--order=random"), key("--sprt=0,5"), key(first="sf -x")]
    Path("bot/games.pgn").write_text("1. e4 *")
    assert key("--games=8", "--concurrency=3", "--json", "--pgn=bot/games.pgn") == keys[0]
    Path("bot/games.pgn").unlink()
    for changed in ("sf", "bot/bot.py", "book.epd"):
        Path(changed).write_text(2 * START)
        keys.append(key())
    assert len(set(keys)) == len(keys)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("sf", "2 to 32 players"),
        ("sf ./missing", "player 2, './missing': there is no command or folder"),
        ("sf bot/bot.py", "is not executable"),
        ("sf,name=a sf,name=A", "two players have the name A"),
        ("sf,protocol=gtp sf", "not a protocol for chess"),
        ("sf blue,depth=3", "a house player takes only"),
        ("sf bot --depth=3", "player 2, 'bot': stdio"),
        ("bot bot --engine-option=Hash=1", "--engine-option is for engines"),
        ("sf sf --game=chequers", "no game called"),
        ("sf sf --option=size=9", "--option size"),
        ("sf sf --game=go --chess960", "is for chess"),
        ("sf sf --game=battle --tc=1", "real time"),
        ("sf sf --tc=fast", "'--tc': 'fast': write"),
        ("sf sf sf --sprt=0,5", "between two players"),
        ("sf,Hash=64 sf", "the keys are"),
        ("sf,tc=inf sf --tc=1", "give it a depth, nodes or a movetime"),
        ("sf,depth=1 sf --tc=inf", "player 2, 'sf': with a tc of inf"),
        ("-engine cmd=sf -engine cmd=sf", "From fastchess"),
        ("sf sf --alpha=0.1", "--alpha needs --sprt"),
        ("sf sf --plies=4", "--plies needs --book"),
        ("sf sf --book=bad.epd", "line 2"),
        ("sf sf --book=book.epd --pgn=./book.epd", "names the book"),
        ("sf sf --game=corral --pgn=a.pgn", "corral has no format"),
        ("sf sf --admin-token-file=token", "needs --hall"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing_behind(words, cause):
    result = CliRunner().invoke(main, ["match", *words.split()], catch_exceptions=False)
    assert (result.exit_code, result.stdout, Path("gamehall-matches").exists()) == (2, "", False)
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("copies", "words"),
    [(1, ""), (2, " 1 more is a duplicate, and is left out."), (58, " 57 more are duplicates, and are left out.")],
)
def test_the_heading_counts_a_books_duplicates(plan_of, copies, words):
    Path("book.epd").write_text(START * copies)
    plan = plan_of("sf", "sf", "--book=book.epd")
    assert heading(plan, 0, 0)[1] == f"Openings: 1, in order.{words}"
