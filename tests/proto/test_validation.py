from typing import Literal

import pytest
from pydantic import BaseModel, ValidationError, model_validator

from gamehall_proto.validation import as_flag, explain


class Plan(BaseModel, extra="forbid"):
    think_ms: int | Literal["auto"] = 0
    sizes: list[int] = []
    objection: str = ""

    @model_validator(mode="after")
    def _objects(self):
        if self.objection:
            raise ValueError(self.objection)
        return self


def error_of(**fields) -> ValidationError:
    with pytest.raises(ValidationError) as caught:
        Plan(**fields)
    return caught.value


def test_only_the_first_fault_is_told_with_its_place():
    assert explain(error_of(sizes=[1, None], more=1)) == "sizes.1: Input should be a valid integer"


@pytest.mark.parametrize("place", [".".join, as_flag])
def test_fault_of_the_whole_model_is_its_reason_alone(place):
    assert explain(error_of(objection="too slow"), place) == "too slow"


def test_faults_of_one_flag_are_alternatives():
    line = explain(error_of(think_ms=None), as_flag)
    assert line == "--think-ms: Input should be a valid integer, or input should be 'auto'"


@pytest.mark.parametrize("fields", [{"a\n" * 5000: 1}, {"objection": "a\n" * 5000}], ids=["key", "reason"])
def test_text_of_a_user_is_cut_short_and_kept_on_one_line(fields):
    line = explain(error_of(**fields))
    assert line.startswith(r"a\na") and line.isprintable() and len(line) < 1000
