"""The chart's pods in Docker, while the real controllers roll them out."""

import asyncio
import os
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Event

import pytest

from gamehall_clients import Client
from gamehall_clients.sdk.api import Api
from gamehall_gateway.graceful_stop import FAREWELL
from tests.support.halls import ROOT, unavailable, wait_until
from tests.system.deploy.kubernetes.node import running_node
from tests.system.deploy.kubernetes.service_proxy import service_port
from tests.system.deploy.stacks import docker, only_build, require_docker
from tests.system.failover.players import BOARD, crowd, unharmed_crowd

pytestmark = pytest.mark.timeout(900)  # The first test builds the image.

NAMESPACE, RUNNERS = "live", "live-runners"


class Release:
    def __init__(self, cluster, node, image):
        self.cluster, self.node = cluster, node
        self.values = {"image": image, "settings": {**BOARD, "house.max_games": 2}}
        self.values["runner"] = {"enabled": True, "namespace": RUNNERS}
        self.ports = {}

    def upgrade(self, *roles, **values):
        """Returns the exit statuses of those roles' pods, once their successors are ready."""
        old = [pod for role in roles for pod in self.node.running(role)]
        self.values |= values
        self.cluster.helm(NAMESPACE, self.values, "--wait", "--timeout=4m")
        wait_until(lambda: all(pod.exit_status is not None for pod in old), "the old pods to stop")
        return [pod.exit_status for pod in old]

    def operate(self, *arguments):
        [matchmaker] = self.node.running("matchmaker")
        run = matchmaker.execute("gamehall", *arguments)
        assert run.returncode == 0, run.stderr
        return run.stdout


@pytest.fixture(scope="module")
def image():
    require_docker()
    if os.getuid():
        unavailable("root, to give the pods' volumes their owners")
    name = f"gamehall-test-pods-{os.getpid()}"
    arguments = [
        "BASE_IMAGE",
        "HALL_GAMES=./examples/sealed-bids",
        "HALL_RUNNER=yes",
    ]  # As Compose's, for the cache.
    with only_build():
        docker("build", "--quiet", f"--tag={name}", *(f"--build-arg={each}" for each in arguments), ROOT)
    yield name
    docker("image", "rm", "--force", "--no-prune", name)


@pytest.fixture(scope="module")
def hall(cluster, image):
    cluster.add_namespace(NAMESPACE)
    cluster.add_namespace(RUNNERS, "privileged")
    with running_node(cluster, NAMESPACE, RUNNERS) as node, ExitStack() as proxies:
        release = Release(cluster, node, image)
        release.upgrade()
        for name in ("web", "corral", "json-lines"):
            release.ports[name] = proxies.enter_context(service_port(cluster, NAMESPACE, "hall-gamehall-clients", name))
        yield release


@contextmanager
def long_game(port):
    """Two bots of the library play slow chess until the block ends, and then quickly. Gives their results."""
    results, states, is_over = [], [], Event()

    async def bot(turn):
        await asyncio.sleep(0 if is_over.is_set() else 1)
        return random.choice(turn.legal)

    async def play():
        options = {"port": port, "on_end": results.append, "on_state": lambda _, state: states.append(state)}
        await asyncio.gather(*(Client(bot, "chess", **options).run(1) for _ in "ab"))

    with ThreadPoolExecutor(1) as thread:
        playing = thread.submit(asyncio.run, play())
        wait_until(lambda: states or playing.done(), "the game to start")
        try:
            yield results
        finally:
            is_over.set()
        playing.result()


def test_every_pod_passes_its_probes_and_the_runner_and_the_house_are_in_the_hall(hall):
    assert [pod.passes("livenessProbe") for pod in hall.node.pods.values()] == [True] * 7
    wait_until(lambda: "1 connected, with" in hall.operate("status"), "the runner")
    assert "tictactoe-random" in str(Api("127.0.0.1", hall.ports["web"]).get("/api/players"))


def test_a_rolling_upgrade_of_the_referees_and_the_loss_of_one_cost_no_game(hall):
    with unharmed_crowd(hall.ports["corral"], bots=20, think_ms=200):
        assert hall.upgrade("referee", referee={"podAnnotations": {"upgrade": "1"}}) == [0, 0]
        docker("kill", hall.node.running("referee")[0].id)


def test_a_rolling_upgrade_of_the_whole_hall_costs_no_game_and_no_result(hall):
    api, token = Api("127.0.0.1", hall.ports["web"]), hall.operate("admin-token", "show")
    with long_game(hall.ports["json-lines"]) as results, crowd(hall.ports["corral"], bots=20, think_ms=200) as load:
        settings = {**hall.values["settings"], "title": "Upgraded"}
        assert hall.upgrade("matchmaker", "gateway", "house", settings=settings) == [0] * 4
        errors = load.resumed().error_examples
    assert set(errors) == {"error_message"} and FAREWELL in errors["error_message"]
    assert len(results) == 2 and not {result.reason for result in results} & {"hall_fault", "disconnected", "timeout"}
    wait_until(lambda: results[0].table.game in [each["game"] for each in api.get("/api/games?kind=chess")["games"]])
    assert (api.get("/api/hall")["title"], hall.operate("admin-token", "show")) == ("Upgraded", token)
