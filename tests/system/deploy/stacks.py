"""The project's compose.yaml in the real Docker engine, under a name and on loopback ports of its own.

`COMPOSE` names the Compose program if it is not `docker compose`, and `BASE_IMAGE` the image to build on where
none can be pulled (`.ci/base-image` makes one).
"""

import fcntl
import json
import os
import shlex
import subprocess
from contextlib import contextmanager

from gamehall_proto.protocols import PROTOCOLS
from tests.support.halls import ROOT, port_block, require_program, unavailable, wait_until

_COMPOSE = shlex.split(os.environ.get("COMPOSE", "docker compose"))


def docker(*arguments):
    return output_of(["docker", *arguments])


def output_of(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, **options):
    run = subprocess.run([*map(str, command)], stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, text=True, **options)
    assert run.returncode == 0, f"{run.stdout}{run.stderr}"
    return run.stdout


class Stack:
    def __init__(self, base_port, env_file, variables):
        self.name = f"gamehall-test-{base_port}-{os.getpid()}"
        self._base_port = base_port
        self._environment = {
            **os.environ,
            "HALL_ADDRESS": "",  # The file's default, whatever `.env` says.
            "HALL_WEB_ADDRESS": "",
            **{f"HALL_{protocol.upper()}_PORT": str(self.port(protocol)) for protocol in PROTOCOLS},
            "HALL_ENV_FILE": str(env_file),
            "HALL_GAMES": "./examples/sealed-bids",  # In every stack and in .ci/run, so that they share the layers.
            "COMPOSE_PROFILES": "",
            "HALL_RUNNERS": "",
            "HALL_RUNNER_FLAGS": "",
            "HALL_IMAGE": self.name,
            **variables,
        }

    def port(self, protocol="corral"):
        return self._base_port + PROTOCOLS[protocol].port_offset

    def compose(self, *arguments, variables=None, **streams):
        """Run a Compose command that must succeed, and return its output."""
        env = {**self._environment, **(variables or {})}
        return output_of([*_COMPOSE, "--project-name", self.name, *arguments], cwd=ROOT, env=env, **streams)

    def operate(self, *arguments, **streams):
        """Run an operator's command as the manual says."""
        return self.compose("exec", "-T", "matchmaker", "gamehall", *arguments, **streams)

    def up(self, **scale):
        """`up(referee=4)` returns when every container is healthy."""
        scaling = [f"--scale={service}={count}" for service, count in scale.items()]
        self.compose("up", "--wait", "--wait-timeout=240", *scaling)

    def containers(self, *services):
        """What `docker inspect` says of each running container."""
        ids = self.compose("ps", "--quiet", *services).split()
        return json.loads(docker("inspect", *ids)) if ids else []

    def wait_for_health(self, container, status):
        inspect = ("inspect", "--format={{.State.Health.Status}}", container["Id"])
        wait_until(lambda: docker(*inspect).strip() == status, f"{container['Name']} to be {status}")


def require_docker():
    require_program("docker")
    if subprocess.run(["docker", "info"], capture_output=True).returncode:
        unavailable("a running Docker engine")


@contextmanager
def only_build():
    """Builds that overlap would each compile the wheel. One that waits finds it in Docker's cache."""
    with (ROOT / "Dockerfile").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def running_stack(folder, settings=None, variables=None, **scale):
    """A healthy stack with settings such as `{"corral.size": 8}`. Its containers, volumes and image go with it."""
    require_docker()
    if subprocess.run([*_COMPOSE, "version"], capture_output=True).returncode:
        unavailable("Docker Compose")
    env_file = folder / "gamehall.env"
    lines = (f"GAMEHALL_{key.upper().replace('.', '__')}={value}\n" for key, value in (settings or {}).items())
    env_file.write_text("".join(lines))
    with port_block() as base_port:
        stack = Stack(base_port, env_file, variables or {})
        try:
            with only_build():
                stack.compose("build")
            stack.up(**scale)
            yield stack
        finally:
            print(stack.compose("logs", "--tail=100"))
            stack.compose("--profile=load", "down", "--volumes", "--timeout=0")
            docker("image", "rm", "--force", "--no-prune", stack.name)
