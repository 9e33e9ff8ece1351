"""What a roster says about a person, besides the name: the same JSON in the database and over HTTP."""

import re
from functools import lru_cache
from typing import Final, Self

from pydantic import BaseModel, ConfigDict, field_validator, model_validator

from gamehall_proto.names import is_plain, key_of

MAX_FULL_NAME_CHARACTERS: Final = 200
MAX_COLUMNS: Final = 1000
MAX_CHARACTERS: Final = 65_536
"""Of one person's cells and their headings."""

_SECRET_HEADING: Final = re.compile(
    r"token(?!i[sz])|pass[ _-]?(w(or)?d|phrase|code|wort)|kennwort|mot de passe|contraseña|secret(?!ar)|credential"
    r"|(api|access|private|enroll?ment)[ _-]?key|(?<![a-z])(pass|pwd?|pin|pat)$|git(hub|lab)pat$"
)
_TOKEN: Final = re.compile(
    r"\b(t[0-9a-f]{32}\b|AKIA[0-9A-Z]{16}\b"
    r"|(gh[pousr]_|github_pat_|glpat-|xox[abp]-|AIza)[\w-]{20,}|(hf_|sk-)[^\W_]{32,}|sk-(proj|ant)-[\w-]{32,})"
)
"""The hall's own, and those of AWS, GitHub, GitLab, Hugging Face, OpenAI, Anthropic, Slack and Google."""


class Profile(BaseModel):
    """It never holds a column of passwords or tokens, nor a well-known kind of token under another heading."""

    model_config = ConfigDict(extra="forbid")

    full_name: str = ""
    columns: dict[str, str] = {}
    """The roster's other cells, by their headings."""
    public: bool = False
    """Anyone may see the full name. The columns are never public."""

    @field_validator("columns")
    @classmethod
    def _without_secrets(cls, columns: dict[str, str]) -> dict[str, str]:
        return {heading: _TOKEN.sub("", cell) for heading, cell in columns.items() if not is_secret(heading)}

    @model_validator(mode="after")
    def _is_within_limits(self) -> Self:
        if len(self.full_name) > MAX_FULL_NAME_CHARACTERS or not is_plain(self.full_name):
            raise ValueError(f"a full name has at most {MAX_FULL_NAME_CHARACTERS} characters, and no control character")
        if not _fits(self.columns):
            raise ValueError(f"a person has at most {MAX_COLUMNS} columns, of {MAX_CHARACTERS} characters in all")
        return self

    def over(self, earlier: "Profile") -> "Profile":
        """This, with what it lacks taken from an earlier profile, unless that one is of somebody else."""
        if self.full_name and earlier.full_name and key_of(self.full_name) != key_of(earlier.full_name):
            return self
        ours = {heading.casefold() for heading in self.columns}
        columns = self.columns | {key: cell for key, cell in earlier.columns.items() if key.casefold() not in ours}
        full_name = self.full_name or earlier.full_name
        return Profile(full_name=full_name, columns=columns if _fits(columns) else self.columns, public=self.public)


@lru_cache(2 * MAX_COLUMNS)
def is_secret(heading: str) -> bool:
    return bool(_SECRET_HEADING.search(heading.casefold()))


def _fits(columns: dict[str, str]) -> bool:
    return len(columns) <= MAX_COLUMNS and sum(map(len, [*columns, *columns.values()])) <= MAX_CHARACTERS
