"""Python bots against stored games, with no hall and no process."""

import asyncio
from datetime import datetime

import chess
import pytest

from gamehall_clients import ClientError, Resign
from gamehall_clients.rerun import words
from gamehall_clients.rerun.compare import compare
from gamehall_clients.rerun.recorded import Loss, RecordedGame
from gamehall_games import Dice, catalog, rules
from gamehall_matchmaker.record import stored_game
from gamehall_proto.journal import DRAW, EXTEND, LEAVE, MOVE, TICK, WAITED, parting
from gamehall_proto.journal_pb2 import MatchRules, SeatClock
from tests.support.journals import Journal, result


def replay_of(finished):
    stored = stored_game.StoredGame(finished.SerializeToString(), datetime(2030, 1, 1), rated=False)
    return lambda seat, start: stored.replay(start, seat=seat)


def recorded(finished, seat=0):
    return RecordedGame(replay_of(finished), seat)


def playing(*actions):
    remaining = iter(actions)

    def choose(turn):
        if isinstance(action := next(remaining), BaseException):
            raise action
        return action

    return choose


def rerun(game, bot, **how):
    comparison = asyncio.run(compare(game, bot, **how))
    return comparison, "\n".join(words.findings(game, comparison))


def test_the_heading_of_a_matchs_game_says_that_its_search_limits_are_not_repeated():
    of_match = result(1, match=MatchRules(clocks=[SeatClock(move_ms=600_000)] * 2))
    _, limits, time = words.heading(recorded(of_match))
    assert "--depth" in limits and "600 s" in time
    assert "--depth" not in " ".join(words.heading(recorded(result(1))))


def test_same_moves_in_other_spellings_are_no_difference():
    game = recorded(result(1, moves=["f2f3", "e5", "g2-g4", "Qh4#"]), seat=1)
    comparison, said = rerun(game, playing("E7:E5", "d8h4"))
    assert comparison.is_same
    assert "No difference: the program repeated 2 moves in 2 turns." in said


def test_bot_is_stopped_at_the_first_move_that_differs_unless_it_is_to_keep_going():
    game = recorded(result(1))
    comparison, said = rerun(game, playing("e4", "g2g4"))
    assert (comparison.is_same, comparison.turns) == (False, 1)
    assert "Turn 1 differs" in said and 'Then: "f2f3"\nNow:  "e4", which is legal' in said and "--keep-going" in said
    comparison, said = rerun(game, playing("e4", "g2g4"), keep_going=True)
    assert (comparison.is_same, comparison.turns, comparison.same_actions) == (False, 2, 1)


@pytest.mark.parametrize(
    ("action", "now"),
    [
        (5, "5, the same refused move: cell 5 is taken"),
        (1, "1, which would be refused too: cell 1 is taken"),
        (5.0, "5.0, which would be refused too: a move is a cell's number"),
        (2, "2, which is legal"),
        (KeyError("x"), "the bot raised KeyError('x')"),
        (SystemExit(3), "the bot raised SystemExit(3)"),
        (Resign("no hope"), "it resigns: no hope"),
    ],
)
def test_turn_of_a_refused_move_is_put_again(action, now):
    lost = result(1, "tictactoe", [1, 5], last=(LEAVE, 9, parting("illegal_action", "cell 5 is taken", b"5")))
    comparison, said = rerun(recorded(lost), playing(1, action))
    assert not comparison.is_same
    assert "Turn 2 lost the game" in said and "Then: 5, which was refused" in said and f"Now:  {now}" in said


@pytest.mark.parametrize(
    ("last", "then", "is_same"),
    [((WAITED, 1001, b""), "no move. It ran out of time", False), ((MOVE, 1001, b"2"), "2, which came too late", True)],
)
def test_turn_of_a_time_out_is_put_again_with_the_time_that_it_takes_now(last, then, is_same):
    lost = result(1, "tictactoe", [1, 5], last=last, options={"move_timeout_s": 1})
    comparison, said = rerun(recorded(lost), playing(1, 2))
    assert comparison.is_same == is_same
    assert f"Then: {then}" in said and "ms of the 1,000 that it had" in said


def test_to_resign_again_is_the_same_but_not_in_place_of_a_move():
    game = recorded(result(1, "tictactoe", [1, 5]))
    assert rerun(game, playing(1, Resign()))[0].is_same
    assert not rerun(game, playing(Resign()))[0].is_same


def test_loss_between_turns_is_told():
    journal = Journal("tictactoe")
    journal.move(0, 1)
    journal.add(LEAVE, 0, parting("disconnected", ""))
    assert "while it was not its turn, it disconnected" in rerun(recorded(journal.result()), playing(1))[1]
    comparison, _ = rerun(recorded(journal.result(), seat=1), playing(9))
    assert (comparison.is_same, comparison.turns, comparison.same_actions) == (True, 1, 0)


def test_offer_of_a_draw_is_no_turn_and_an_accepted_one_needs_no_move():
    journal = Journal("chess")
    journal.add(DRAW, 0)
    journal.move(0, "e4", elapsed_ms=2500)
    journal.move(1, "e5")
    journal.add(DRAW, 1)
    journal.add(DRAW, 0)
    game = recorded(journal.result())
    turns = [(each.step, each.outcome, each.turn.clocks_ms) for each in game.turns()]
    assert turns == [(0, "accepted", [900_000, 900_000]), (3, "draw", [907_500, 909_990])]
    assert rerun(game, playing("e2e4", "d4"))[0].is_same


def test_packed_corral_seat_with_extensions_is_matched_by_its_knights_in_any_order():
    journal = Journal("corral", packed=True, size=12, knights=5, move_timeout_s=1, extension_s=5, max_extensions=1)
    first, dice, moves = journal.game.to_act[0], Dice(1), []
    while not journal.game.outcome:
        seat = journal.game.to_act[0]
        action = journal.game.random_action(seat, dice)
        journal.add(EXTEND, seat, elapsed_ms=900)
        journal.add(MOVE, seat, bytes(number for square in action for number in square), elapsed_ms=3000)
        moves += [[tuple(square) for square in reversed(action)]] * (seat == first)
    game = recorded(journal.result(), first)
    comparison, _ = rerun(game, playing(*moves))
    assert comparison.is_same and comparison.same_actions == len(moves) > 1
    assert "would be refused: wrong number of knights" in rerun(game, playing([[0, 0]]))[1]


def test_game_of_several_pages_is_read_to_its_end(monkeypatch):
    monkeypatch.setattr(stored_game, "STEPS_PER_PAGE", 3)
    board, dice = chess.Board(), Dice(3)
    for _ in range(20):
        board.push(list(board.legal_moves)[dice.below(board.legal_moves.count())])
    moves = [move.uci() for move in board.move_stack]
    comparison, _ = rerun(recorded(result(1, moves=moves), seat=1), playing(*moves[1::2]))
    assert comparison.is_same and comparison.same_actions == 10


def test_record_that_fails_on_a_later_page_is_not_the_bots_fault(monkeypatch):
    monkeypatch.setattr(stored_game, "STEPS_PER_PAGE", 3)
    replay = replay_of(result(1))

    def failing(seat, start):
        if start:
            raise ClientError("the hall has gone")
        return replay(seat, start)

    with pytest.raises(ClientError, match="the hall has gone"):
        rerun(RecordedGame(failing, 0), playing("f3", "g4"))


def sealed_bids():
    """Each bids its lowest card, and the seats take turns to be the quickest."""
    journal = Journal("sealed_bids", seats=3, rounds=3)
    hands = [sorted(hand) for hand in journal.game.hands]
    for number in range(3):
        for seat in (number, (number + 1) % 3, (number + 2) % 3):
            journal.move(seat, hands[seat][number])
    return journal.result(), hands


def uninstall(monkeypatch, kind):
    others = {name: entry for name, entry in catalog._entry_points().items() if name != kind}
    catalog._entry_points.cache_clear()
    rules._rules.cache_clear()
    monkeypatch.setattr(catalog, "entry_points", lambda group: others.values())


def test_seat_that_moves_at_once_with_others_has_one_turn_a_round_and_sees_only_its_hand(installed):
    finished, hands = sealed_bids()
    game = recorded(finished, seat=1)
    assert [each.turn.view["hand"] for each in game.turns()] == [hands[1], hands[1][1:], hands[1][2:]]
    assert rerun(game, lambda turn: turn.view["hand"].pop(0))[0].is_same
    assert "that card is not in your hand" in rerun(game, playing(hands[1][0], hands[0][1]))[1]


def test_seat_that_is_put_out_of_a_game_that_goes_on_has_no_more_turns(installed):
    journal = Journal("sealed_bids", seats=3, move_timeout_s=1)
    journal.move(0, journal.game.hands[0][0])
    journal.add(WAITED, 2, elapsed_ms=1001)
    losses = [[each.loss for each in recorded(journal.result(), seat).turns()] for seat in range(3)]
    assert losses == [[None], [None], [Loss("timeout")]]


def test_game_that_only_the_hall_has_is_judged_by_its_legal_moves(installed, monkeypatch):
    finished, hands = sealed_bids()
    game = recorded(finished)
    uninstall(monkeypatch, "sealed_bids")
    assert rerun(game, playing(*hands[0]))[0].is_same
    _, said = rerun(game, playing(31))
    assert "it is not in the turn's `legal`" in said and "Install the plug-in for sealed_bids" in said


def test_game_that_the_record_cannot_replay_is_refused(installed, monkeypatch):
    finished, _ = sealed_bids()
    uninstall(monkeypatch, "sealed_bids")
    with pytest.raises(ClientError, match="sealed_bids is not installed"):
        recorded(finished)


@pytest.fixture
def battle(monkeypatch):
    """Ann clicks after ticks 3 and 6, in Battle's own protocol, and is put out after tick 20."""
    monkeypatch.setattr(stored_game, "STEPS_PER_PAGE", 8)
    journal = Journal("battle", packed=True, width=12, height=12, exploring=True)
    for tick in range(1, 21):
        journal.add(TICK)
        if tick in (3, 6):
            journal.add(MOVE, 0, b"mouse %d 14" % tick)
    journal.add(LEAVE, 0, parting("protocol_error", "the program crashed"))
    return journal.result()


def clicking(by_tick):
    return lambda turn: [["mouse", by_tick[turn.view["tick"]], 14]] if turn.view["tick"] in by_tick else []


def test_real_time_game_has_a_turn_for_every_tick(battle):
    turns = [each.turn for each in recorded(battle).turns()]
    assert [(turn.view["tick"], len(turn.changes)) for turn in turns] == [(tick, 1) for tick in range(1, 21)]


@pytest.mark.parametrize(
    ("by_tick", "difference"),
    [
        ({1: 3, 5: 6}, None),
        ({1: 3, 5: 6, 19: 9}, None),
        ({1: 3, 5: 7}, 'Input 2 differs.\nThen: "mouse 6 14", arrived after tick 6\nNow:  ["mouse", 7, 14]'),
        ({1: 3}, "Now:  no further input"),
        ({1: 3, 5: 6, 7: 9}, "Input 3 differs.\nThen: no further input"),
    ],
)
def test_real_time_inputs_are_compared_in_order_whatever_their_ticks(battle, by_tick, difference):
    comparison, said = rerun(recorded(battle), clicking(by_tick))
    assert comparison.turns == 20 and "Turn 20 lost the game" in said
    assert difference in said if difference else comparison.inputs is None


def test_real_time_bot_that_stays_in_and_sends_the_same_is_the_same_and_a_malformed_input_is_not(battle):
    assert rerun(recorded(battle, seat=1), clicking({}))[0].is_same
    assert "would be refused: an action is" in rerun(recorded(battle, seat=1), playing([["mouse"]]))[1]


NUMBERS = "numbers_for_six_in_a_game_with_a_long_name"


@pytest.fixture
def with_stand_ins(installed):
    """Ann's move is late and Cy resigns out of turn. Dan names one more than Cy's stand-in, which is returned too."""
    journal = Journal(NUMBERS, seats=6, terms={"stand_ins": True}, move_timeout_s=1)
    journal.move(0, 5000, elapsed_ms=1001)
    journal.add(LEAVE, 2, parting("resigned", ""))
    journal.move(1, journal.game.highest + 1)
    highest = journal.game.highest
    for seat in (3, 4, 5):
        journal.move(seat, journal.game.highest + 1)
    return journal.result(), highest


@pytest.mark.parametrize("can_be_copied", [True, False])
def test_moves_are_judged_in_the_position_that_stand_ins_left(with_stand_ins, monkeypatch, can_be_copied):
    finished, highest = with_stand_ins
    if not can_be_copied:
        monkeypatch.setattr(catalog.load_game(NUMBERS), "__reduce_ex__", lambda *_: 1 / 0)
    game = recorded(finished, seat=3)
    assert rerun(game, playing(highest + 1))[0].is_same
    assert f"Now:  {highest + 2}, which is legal" in rerun(game, playing(highest + 2))[1]
    assert f"Now:  {highest}, which would be refused: name a higher" in rerun(game, playing(highest))[1]


def test_seat_with_a_stand_in_has_no_turn_after_its_forfeit(with_stand_ins):
    late, resigned = (recorded(with_stand_ins[0], seat) for seat in (0, 2))
    assert [(each.outcome, each.loss) for each in late.turns()] == [("late", Loss("timeout"))]
    assert (list(resigned.turns()), resigned.loss_between_turns) == ([], Loss("resigned"))


def test_view_that_is_text_is_shown_line_by_line(installed, monkeypatch):
    monkeypatch.setattr(catalog.load_game(NUMBERS), "view", lambda game, seat: "x.\n.o\x1b")
    journal = Journal(NUMBERS, seats=6)
    journal.add(LEAVE, 0, parting("resigned", ""))
    assert "\n  x.\n  .o\\x1b\n" in rerun(recorded(journal.result()), playing(1))[1]
