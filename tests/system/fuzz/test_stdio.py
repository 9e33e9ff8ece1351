"""What the bridge makes of a `stdio` program that prints anything."""

import json

from hypothesis import example, given
from hypothesis import strategies as st

from gamehall_clients.programs.stdio import mistakes
from gamehall_clients.programs.stdio.answers import Output, action_in, answer_in
from gamehall_clients.sdk.bots import Table
from gamehall_clients.sdk.json_stream import encode_request
from gamehall_proto.names import is_plain
from gamehall_proto.notes import MoveNote
from tests.system.fuzz.inputs import among, cuts, pieces, spoilt, values

_ANSWERS = among(b"3\n", b'"3"\r\n', b"\n e2e4 \n", b"[('a', None)]\n1\n", b'[["mouse", 1, 2]]\n', b'{"move": 3}\n')
_PRINTED = spoilt(_ANSWERS) | values.map(lambda value: json.dumps(value).encode() + b"\n")


def lines_in(chunks):
    output, lines = Output(), []
    for chunk in chunks:
        output.add(chunk)
        lines += iter(output.next_line, "")
    return lines, output.rest


@given(_PRINTED, cuts, among(None, [3], ["3", "e2e4"]), st.booleans(), among("malformed_action", "illegal_action"))
@example(b'"\\ud800"\n1e999\n' + b"9" * 5000 + b"\n", [], None, False, "malformed_action")
@example(b'""\n[""]\n[[]]\n', [], None, True, "malformed_action")
def test_any_line_can_be_sent_and_its_refusal_fits_in_a_reason(printed, places, legal, is_real_time, code):
    lines, rest = lines_in([printed])
    assert lines_in(pieces(printed, places)) == (lines, rest)
    state = {"view": {}, "legal": legal, **({"changes": []} if is_real_time else {})}
    turn = Table(1, "any", 0, ["ann"], {}).turn(state)
    for line in lines:
        answer = action_in(line, turn)
        encode_request("move", action=answer)
        if is_real_time and not isinstance(answer, list):
            messages = [mistakes.not_a_list(line, answer, turn)]
        else:
            actions = answer if is_real_time else [answer]
            messages = [mistakes.refused(line, answer, action, turn, code, "x" * 90) for action in actions]
        assert all(is_plain(message) and len(f"the program {message}") <= 200 for message in messages)


@given(values | st.dictionaries(among("score", "mate", "depth", "pv"), values | st.integers()))
@example({"score": 1, "mate": 2, "depth": -1})
@example({"score": 2**31, "mate": True, "depth": 1e300})
def test_any_note_leaves_its_action_as_it_is_and_is_one_that_the_hall_takes(note):
    line = json.dumps({"action": 3, "note": note})
    answer = answer_in(line, Table(1, "any", 0, ["ann"], {}).turn({"view": {}}))
    if answer != line:  # It was JSON.
        assert answer.action == 3
        assert MoveNote(**answer.note()).model_dump(exclude_none=True) == answer.note()
