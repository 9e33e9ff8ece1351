"""What the administrator is told: its flags and go.config."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Final

from click import ClickException
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gamehall_proto.tournament import MAX_ENTRANTS, Spec
from gamehall_proto.validation import explain

_FLAGS: Final = re.compile(r"[-\u2010-\u2015\u2212]{1,2}(league|cup)[ =]([0-9]{1,9})")
"""A flag that is pasted from a typeset page starts with a dash."""
_MAX_CONFIG_BYTES: Final = 1 << 16
_SHAPE: Final = '{"IP": "localhost", "port": 8080, "default-player": "player.py"}'


class Config(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    ip: str = Field(pattern=r"^[\w.:%-]+$", max_length=253)
    port: int = Field(ge=1, le=65535)
    default_player: Path = Field(alias="default-player")


def read_flags(arguments: Sequence[str]) -> Spec:
    if not (flags := _FLAGS.fullmatch(" ".join(arguments))):
        raise ClickException("give exactly one of --league N and --cup N, where N is the number of remote players")
    if (size := int(flags[2])) > MAX_ENTRANTS:
        raise ClickException(f"a tournament has at most {MAX_ENTRANTS} players, not {size}")
    return Spec.model_validate({"game": "go", "format": flags[1], "rules": "strict", "size": size})


def read_config(path: Path) -> Config:
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_CONFIG_BYTES + 1)
        if len(content) > _MAX_CONFIG_BYTES:
            raise ClickException(f"{path} is larger than {_MAX_CONFIG_BYTES} bytes")
        given = json.loads(content)
    except OSError as error:
        raise ClickException(f"cannot read {path.absolute()}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ClickException(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise ClickException(f"{path} is not JSON ({error}); write {_SHAPE}") from None
    if not isinstance(given, dict):
        raise ClickException(f"{path} is not a JSON object; write {_SHAPE}")
    try:
        config = Config.model_validate({key.strip().lower().replace("_", "-"): value for key, value in given.items()})
    except ValidationError as error:
        raise ClickException(f"{path}: {explain(error)}; write {_SHAPE}") from None
    if not os.path.isfile(config.default_player):  # noqa: PTH113 - Path.is_file raises for too long a name.
        raise ClickException(f"{path}: the default-player {str(config.default_player)!r} is not a file")
    return config
