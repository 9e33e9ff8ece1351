"""Names, tokens, and clients' words on their way to a log or the record."""

from contextlib import suppress

from hypothesis import example, given
from hypothesis import strategies as st

from gamehall_gateway.sessions.redaction import MAX_QUOTED_CHARACTERS, quote
from gamehall_proto.errors import HallError
from gamehall_proto.journal import MAX_DETAIL_CHARACTERS, parting, read_parting, refused_action
from gamehall_proto.names import UNNAMED, check_name, fit_name, key_of, numbered, split_token, told_apart
from gamehall_proto.tokens import read_seat_token, seat_token
from tests.system.fuzz.inputs import among, noise, spoilt, texts

_TOKEN = seat_token(b"secret", 12, 1, "ab12")


@given(texts | spoilt(st.just(UNNAMED), texts), st.integers(2, 10**6))
@example("\N{FULLWIDTH NUMBER SIGN}unnamed", 2)
def test_any_text_is_fitted_to_a_name_that_holds_no_token(text, number):
    for name in (fit_name(text), numbered(fit_name(text), number)):
        assert split_token(check_name(name)) == (name, "") and key_of(name) != UNNAMED
    with suppress(HallError):
        assert fit_name(check_name(text)) == text


@given(st.lists(spoilt(among("ann", "ann-2", ""), among("\u200d", "\u3164", "\u034f", "x" * 28)), unique=True))
def test_any_stored_names_are_told_apart(names):
    new_names = told_apart(names := [name for name in names if 0 < len(name) <= 32])
    assert len({key_of(check_name(new_names.get(name, name))) for name in names}) == len(names)


@given(spoilt(st.just(_TOKEN), texts))
def test_only_the_very_token_opens_a_seat(token):
    assert read_seat_token(b"secret", token) == ((12, 1, "ab12") if token == _TOKEN else None)


@given(noise, noise)
def test_a_quotation_is_short_printable_and_without_a_token(before, after):
    quoted = quote(before + _TOKEN.encode() + after)
    assert quoted.isprintable() and len(quoted) <= MAX_QUOTED_CHARACTERS + 3 and _TOKEN[-24:] not in quoted


@given(texts, st.none() | st.binary())
def test_a_parting_is_read_as_it_was_written(detail, refused):
    payload = parting("resigned", detail, refused)
    assert (read_parting(payload), refused_action(payload)) == (("resigned", detail[:MAX_DETAIL_CHARACTERS]), refused)
