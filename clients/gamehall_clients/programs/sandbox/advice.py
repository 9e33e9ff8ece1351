"""What to do when no sandbox can be started."""

import sys
from pathlib import Path
from typing import Final

from gamehall_clients.sdk.dial import ClientError

_RESTRICTED: Final = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_INSTALL: Final = (
    "It needs bubblewrap 0.8 or later, libseccomp, and the right to make user namespaces:",
    "  sudo apt install bubblewrap libseccomp2    # Debian, Ubuntu",
    "  sudo dnf install bubblewrap libseccomp     # Fedora",
)
_APPARMOR: Final = ("Here AppArmor must also allow bubblewrap. docs/competitions/sandbox.md has the profile.",)
_FOR_A_RUNNER: Final = (
    "In Docker, a runner needs the three --security-opt flags in docs/competitions/sandbox.md.",
    "Compose has those. There, put HALL_RUNNERS=1 in .env and run `docker compose up -d --build`.",
)
_OTHER_WAYS: Final = (
    "On macOS, or without those rights, use the Docker image. Build it in Gamehall's folder, and run it in yours:",
    "  docker build --build-arg HALL_RUNNER=yes -t gamehall-runner .",
    "  docker run --rm --security-opt seccomp=unconfined --security-opt apparmor=unconfined \\",
    '    --security-opt systempaths=unconfined --user "$(id -u):$(id -g)" -v "$PWD":/work -w /work \\',
    "    gamehall-runner tournament run ...",
    "If you trust every program with your files and your network, --no-sandbox runs them without a sandbox.",
)


def no_sandbox(reason: str, is_for_runner: bool) -> ClientError:
    """The advice is in the error's notes, which the command line prints on lines of their own."""
    error = ClientError(f"the sandbox cannot start: {reason}")
    is_restricted = _RESTRICTED.exists() and _RESTRICTED.read_text().strip() == "1"
    other_ways = _FOR_A_RUNNER if is_for_runner else _OTHER_WAYS
    for line in (*_INSTALL * (sys.platform == "linux"), *_APPARMOR * is_restricted, *other_ways):
        error.add_note(line)
    return error
