"""Strategies for input that is nearly right, since a parser refuses pure noise at its first byte."""

import json
from itertools import pairwise

from hypothesis import strategies as st

_AWKWARD_TEXT = [
    *("", " ", "\t", "\r", "\n", "\r\n", "\0", "\x1b[2J", "\x85", "\u2028", "\u202e", "\ufeff", "\u200d", "\xa0"),
    *("#", '"', "'", "\\", "[", "]", "{", "}", "(", ";", ",", ".", ":", "=", "-", "/", "%s", "{0}", "`", "~"),
    *("\N{SUPERSCRIPT TWO}", "\N{ARABIC-INDIC DIGIT THREE}", "\u0130", "\u017f", "\u212a", "ß", "\N{GRINNING FACE}"),
    *("0", "-1", "1e999", "nan", "null", "ann", "9" * 20, "9" * 5000, "x" * 300, "[" * 3000),
]
_AWKWARD_BYTES = [
    *(text.encode() for text in _AWKWARD_TEXT),
    b"\xff",
    b"\xc3",
    b"\xed\xa0\x80",
    b"\\ud800",
    b"\xff\xfe",
]
_EDGES = [-1, 0, 1, 2, 3, 255, 256, 2**31 - 1, 2**31, 2**32, 2**53 - 1, 2**63, 2**64, -(2**63) - 1, 10**400]

texts = st.lists(st.sampled_from(_AWKWARD_TEXT) | st.text(max_size=4), max_size=3).map("".join)
noise = st.sampled_from(_AWKWARD_BYTES) | st.binary(max_size=4)
numbers = st.sampled_from([*_EDGES, 0.5, 1.0, 1e-320, 1e308, float("inf"), float("nan")]) | st.integers(-2, 70)
scalars = numbers | texts | st.sampled_from([None, True, False])
values = st.one_of(
    scalars,
    st.lists(scalars | st.lists(scalars, max_size=2), max_size=4),
    st.dictionaries(texts, scalars, max_size=2),
    st.sampled_from([31, 33, 198, 199, 200]).map(lambda depth: json.loads("[" * depth + "]" * depth)),
)
cuts = st.lists(st.integers(0, 999), max_size=4)


def mostly(usual, unusual):
    return st.integers(0, 3).flatmap(lambda die: unusual if die == 3 else usual)


def among(*choices):
    return st.sampled_from(choices)


def spoilt(valid, filler=noise):
    """Bytes, or with `texts` as the filler text, in which up to two stretches have been replaced."""

    def edit(data, edits):
        for place, length, filling in edits:
            start = place % (len(data) + 1)
            data = data[:start] + filling + data[start + length :]
        return data

    return st.builds(edit, valid, st.lists(st.tuples(st.integers(0, 999), among(0, 1, 2, 99), filler), max_size=2))


def objects(fields):
    """JSON objects with these fields' strategies. One field may be missing, or hold anything."""

    whole = st.fixed_dictionaries(fields)
    keys = among(*fields, "other")
    return st.one_of(
        whole,
        st.builds(lambda given, key, value: given | {key: value}, whole, keys, values),
        st.builds(lambda given, key: {name: given[name] for name in given if name != key}, whole, keys),
    )


def as_json(value):
    return json.dumps(value).encode()


def pieces(data, places):
    """The data, cut at these places."""
    ends = sorted({0, len(data), *(place % (len(data) + 1) for place in places)})
    return [data[start:end] for start, end in pairwise(ends)]
