"""How a command starts programs: in a sandbox, with limits, or plainly."""

import asyncio
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, Final

import click

from gamehall.options.flags import is_given
from gamehall.options.limits import LIMIT_FLAGS
from gamehall_clients import ClientError
from gamehall_clients.load.system import raise_descriptor_limit
from gamehall_clients.programs.launchers.launcher import Launcher
from gamehall_clients.programs.launchers.plain import Plain
from gamehall_clients.programs.sandbox import Limits, Sandbox

_Command = Callable[..., None]

_LEAST: Final = {"memory_mb": 16}
_MOST: Final = 1 << 22
_OWN_FOLDERS: Final = tuple(map(Path, ("/proc", "/dev", "/etc", "/tmp")))


@dataclass(frozen=True)
class Launching:
    is_sandboxed: bool
    limits: Limits
    shared: tuple[Path, ...] = ()

    def check(self) -> None:
        """Raises `ClientError` if a sandbox is wanted and cannot be started. Call it outside any event loop."""
        with self.launcher() as launcher:
            if isinstance(launcher, Sandbox):
                asyncio.run(launcher.check())

    @contextmanager
    def launcher(self, work_folder: Path | None = None, secret: Sequence[Path] = ()) -> Iterator[Launcher]:
        """A sandbox keeps its copies of the programs under `work_folder`, or else in the system's temporary folder."""
        raise_descriptor_limit()  # Each run takes about seven.
        if not self.is_sandboxed:
            yield Plain()
            return
        try:
            if work_folder:
                work_folder.mkdir(parents=True, exist_ok=True)
            copies = tempfile.TemporaryDirectory(
                prefix="gamehall-sandbox-", dir=work_folder, ignore_cleanup_errors=True
            )
        except OSError as error:
            raise ClientError(f"cannot make a folder for the sandbox: {error}") from None
        with copies as folder, closing(Sandbox(self.limits, Path(folder), self.shared, secret)) as sandbox:
            yield sandbox


def takes_sandbox(default: bool) -> Callable[[_Command], _Command]:
    """Give a command the sandbox's flags, and pass it a `Launching` as `launching`."""

    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def with_launching(sandbox: bool, shared: tuple[Path, ...], **arguments: Any) -> None:
            limits = Limits(**{field: arguments.pop(field) for field in LIMIT_FLAGS})
            given = [flag for field, (flag, *_) in LIMIT_FLAGS.items() if is_given(field)] + ["--share"] * bool(shared)
            if given and not sandbox:
                advice = "so it cannot go with --no-sandbox" if is_given("sandbox") else "so add --sandbox"
                raise click.UsageError(f"{given[0]} is for the sandbox, {advice}")
            command(launching=Launching(sandbox, limits, shared), **arguments)

        for option in reversed(list(_options(default))):
            with_launching = option(with_launching)
        return with_launching

    return decorate


def _options(default: bool) -> Iterator[Callable[[Any], Any]]:
    yield click.option(
        "--sandbox/--no-sandbox",
        default=default,
        show_default=True,
        help="Keep each program from your files and the network, and within the limits.",
    )
    for field, (flag, unit, text) in LIMIT_FLAGS.items():
        yield click.option(
            flag,
            field,
            type=click.IntRange(_LEAST.get(field, 1), _MOST),
            default=getattr(Limits, field),
            show_default=True,
            metavar=unit,
            help=text,
        )
    yield share_option


def _checked_shares(_context: click.Context, _option: click.Parameter, shared: tuple[Path, ...]) -> tuple[Path, ...]:
    for path in shared:
        if covered := next((own for own in _OWN_FOLDERS if own.is_relative_to(path.resolve())), None):
            raise click.UsageError(f"--share {path}: that would cover the sandbox's own {covered}")
    return shared


share_option: Final = click.option(
    "--share",
    "shared",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    callback=_checked_shares,
    metavar="PATH",
    help="Let every program read this, such as a compiler in /opt. May be repeated.",
)
