import pytest

from gamehall_proto.errors import HallError
from gamehall_proto.names import check_name, fit_name, key_of, told_apart

INVISIBLE = "\u200c\u200d\u034f\ufe0f\U000e0100\u115f\u3164\uffa0\u17b4\u180b\u180e\u2800\U0001d159"
REAL_NAMES = [
    "Zoë",
    "نیک\N{ZERO WIDTH NON-JOINER}نام",
    "ශ්\u200dරී",
    "അവന്\u200d",
    "ᠨᠠᠷ\u180eᠠ",
    "ᠪᠠᠲᠤ\u180b",
    "김민준",
    "葛\U000e0100城",
    "សុខា",
    "⠁⠝⠝",
    "👩\u200d🚀",
]


@pytest.mark.parametrize("character", INVISIBLE, ids=ascii)
def test_an_invisible_character_makes_no_other_name_and_is_no_name(character):
    assert key_of(f"A{character}nn{character}") == key_of("ann")
    assert key_of(f"Zoe{character}\N{COMBINING DIAERESIS}") == key_of("Zoë")
    with pytest.raises(HallError, match="can be seen"):
        check_name(character * 2)
    assert fit_name(character) == "guest"


def test_real_names_are_kept_as_written_and_stay_apart():
    assert [fit_name(check_name(name)) for name in REAL_NAMES] == REAL_NAMES
    assert len(set(map(key_of, REAL_NAMES))) == len(REAL_NAMES)


def test_of_names_that_look_alike_the_plain_one_stays_and_the_others_get_free_numbers():
    names = ["Ann\u200d", "ann", "ann-2", "a\u034fnn", "b\u200cb", "\u3164"]
    assert told_apart(names) == {"Ann\u200d": "Ann-3", "a\u034fnn": "ann-4", "\u3164": "guest-2"}
