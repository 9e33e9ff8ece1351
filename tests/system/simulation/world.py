"""A whole hall in one process: the real state machines on a fake clock and network, driven by one seed."""

import heapq
import itertools
import json
from datetime import UTC, datetime, timedelta
from random import Random

from gamehall_bus.config.settings import Settings
from gamehall_gateway.gateway import Gateway
from gamehall_matchmaker.cluster.durable_state import DurableState, SavedState
from gamehall_matchmaker.matchmaker import Matchmaker
from gamehall_matchmaker.queries.admin_token import AdminToken
from gamehall_matchmaker.runners.local_token import LocalToken
from gamehall_referee.referee import Referee
from tests.system.simulation.database import Database, Reader, Store

ADMIN_TOKEN = "the admin token of a simulated hall"
RUNNER_TOKEN = "the token of its own runners"
SECRET = b"the secret of a simulated hall"


class Process:
    """One node, and the `Network` that it sees."""

    def __init__(self, world, role, address):
        self.world = world
        self.role = role
        self.address = address
        self.name = f"{role}-{next(world.serials)}"
        self.node = None
        self.alive = True
        self.is_stopping = False
        self.connections = []
        self._backlog = None
        self._stalled_s = 0.0
        self._frozen_at = 0.0
        self._flushing = False
        self._routes = {}

    def __repr__(self):
        return self.name

    @property
    def frozen(self):
        return self._backlog is not None

    def run(self, node):
        self.node = node
        self.call(node.start)
        self._tick()

    def call(self, method, *arguments):
        """Call into the node as its shell would: calls at nearly the same time share a turn, and so a batch."""
        if not self.alive:
            return
        if self.frozen:
            self._backlog.append((method, arguments))
            return
        self.node.now = self.world.now - self._stalled_s
        method(*arguments)
        if not self._flushing:
            self._flushing = True
            self.world.later(self.world.random.uniform(0, 0.002), self.call_flush)

    def call_flush(self):
        if self.frozen:
            self._backlog.append((self.call_flush, ()))
        elif self.alive:
            self._flushing = False
            self.node.flush()
            if self.node.stopped:
                self.exit()

    def stop(self):
        self.is_stopping = True
        self.call(self.node.stop)

    def exit(self):
        """As a shell does after a clean stop, it writes to disk the results that only this node may have."""
        world, node = self.world, self.node
        results = node.write_queue.results.values() if self.role == "matchmaker" else node.unstored.only_in_memory()
        if world.database.disk_is_full:
            self.kill()
            return
        if self.role == "matchmaker" or world.shares_spool:
            world.database.spool += results
        else:
            world.spools[self.role].append(list(results))
        self._end(noticed=True)

    def freeze(self):
        if not self.frozen:
            self._backlog, self._frozen_at = [], self.world.now

    def thaw(self):
        if self.frozen:
            self._stalled_s += self.world.now - self._frozen_at
            backlog, self._backlog = self._backlog, None
            for method, arguments in backlog:
                self.call(method, *arguments)

    def kill(self, *, noticed=True):
        """With `noticed`, peers see its connections close, as they do unless a whole host goes."""
        self.world.on_crash(self)
        self._end(noticed=noticed)

    def _end(self, *, noticed):
        self.alive = False
        self.world.processes.remove(self)
        for connection in self.connections:
            connection.cut_off()
        for route, peer in self._routes.items():
            if noticed and self.address and peer is not None:
                self.world.carry(self, peer, route, peer.node.disconnected, route)

    def dial(self, route, address):
        self._routes[route] = next((each for each in self.world.processes if each.address == address), None)

    def hang_up(self, route):
        del self._routes[route]

    def send(self, route, frame):
        peer = self._routes.get(route)
        if peer is not None and self.world.random.random() >= self.world.loss:
            self.world.carry(self, peer, route, peer.arrive, self, route, frame)
        return True

    def arrive(self, sender, route, frame):
        if not route.startswith(self.name.encode()):
            self._routes[route] = sender
        if route in self._routes:
            self.node.receive(route, frame)

    def _tick(self):
        if self.alive:
            if not self.frozen:
                self.call(self.node.tick)
            self.world.later(0.1, self._tick)


class Connection:
    """A client's connection: the `Wire` of its session, and a socket for the test."""

    def __init__(self, gateway, protocol, on_data=None):
        self.gateway = gateway
        self.unread = b""
        self.closed = False
        """The hall has closed it."""
        self.on_data = on_data
        self.address = "127.0.0.1"
        """Empty for a connection that is not answered."""
        self.dialled = {}
        """The connections that the hall has made to this client, by port."""
        self._world = gateway.world
        self._session = None
        self._open = True
        gateway.connections.append(self)
        gateway.call(self._accept, protocol)

    def send(self, data):
        self.gateway.call(self._deliver, "received", data)

    def disconnect(self):
        self.on_data = None
        self.gateway.call(self._deliver, "lost")

    def half_close(self):
        self.gateway.call(self._deliver, "ended")

    def read(self):
        """Let the hall settle, and return what it has sent since the last call."""
        self._world.run(0.05)
        data, self.unread = self.unread, b""
        return data

    def write(self, data):
        if self._open:
            self._world.later(0, self._arrive, data)

    def close(self):
        if self._open:
            self.gateway.connections.remove(self)
            self.cut_off()

    def set_paused(self, paused):
        """What is sent meanwhile still comes, as it may through TLS."""

    def hand_to(self, listener):
        self._session = listener

    def peer(self):
        return self.address

    def dial_back(self, port, listener):
        self.dialled[port] = DialledBack(self.gateway, listener)
        return self.dialled[port]

    def cut_off(self):
        self._open = False
        self._world.later(0, self._arrive, None)

    def _accept(self, protocol):
        self._session = self.gateway.node.connect(protocol, self)

    def _deliver(self, event, *arguments):
        if self._open:
            getattr(self._session, event)(*arguments)

    def _arrive(self, data):
        if data is None:
            self.closed = True
        else:
            self.unread += data
        if self.on_data:
            self.on_data()


class DialledBack(Connection):
    """A connection that the hall made. It comes with its listener, in place of a protocol."""

    def _accept(self, listener):
        self._session = listener


class World:
    def __init__(self, seed=0, **settings):
        self.random = Random(seed)
        self.settings = Settings(**settings)
        self.now = 0.0
        self.began_at = datetime(2030, 1, 1, tzinfo=UTC)
        """By the wall clock. Raise it to skip a wait that only that clock measures."""
        self.serials = itertools.count(1)
        self.processes = []
        self.loss = 0.0
        """The share of frames that vanish."""
        self.delay_s = 0.002
        """The most that a frame takes."""
        self.partitions = set()
        """Pairs (sender, receiver) between which nothing passes."""
        self.saved_state = SavedState()
        self.local_token = LocalToken(RUNNER_TOKEN)
        self.database = Database()
        self.shares_spool = True
        """Every node writes to the matchmaker's spool, as under `serve` and Compose."""
        self.spools = {"referee": [], "gateway": []}
        """Otherwise, the files that wait for the next node of each role."""
        self.on_crash = lambda process: None
        self._events = []
        self._arrivals = {}

    @classmethod
    def hall(cls, seed=0, referees=1, gateways=1, **settings):
        """A world with a hall that is open."""
        world = cls(seed, **settings)
        world.start_matchmaker()
        for _ in range(referees):
            world.start_referee()
        for _ in range(gateways):
            world.start_gateway()
        world.run(0.2)
        return world

    def clock(self):
        return self.began_at + timedelta(seconds=self.now)

    def with_role(self, role):
        return [process for process in self.processes if process.role == role]

    def only_game(self):
        """The referee's `HostedGame` for the one game that is live."""
        [game] = [game for referee in self.with_role("referee") for game in referee.node.by_epoch.values()]
        return game

    @property
    def matchmaker(self):
        return self.with_role("matchmaker")[0]

    def start_matchmaker(self):
        process = self._spawn("matchmaker", self.settings.bus.matchmaker)
        entropy = Random(self.random.getrandbits(64))
        store = Store(process, self.database)
        process.run(
            Matchmaker(
                process.name,
                process,
                self.settings,
                DurableState(self.saved_state),
                entropy,
                store,
                Reader(process, self.database),
                AdminToken(ADMIN_TOKEN),
                self.local_token,
                self.clock,
            )
        )
        store.load()
        return process

    def start_referee(self):
        process = self._spawn("referee", f"10.0.0.1:{next(self.serials)}")
        return self._run_member(process, Referee(process.name, process, self.settings, process.address))

    def start_gateway(self):
        process = self._spawn("gateway", None)
        return self._run_member(process, Gateway(process.name, process, self.settings, SECRET))

    def connect(self, protocol, gateway=0):
        return Connection(self.with_role("gateway")[gateway], protocol)

    def send_query(self, topic, arguments, on_reply, gateway=None):
        """Send a query in its wire form, which need not be valid. The reply is the answer or a `HallError`."""
        gateway = gateway or self.with_role("gateway")[0]
        gateway.call(gateway.node.queries._send, topic, arguments, lambda body: on_reply(json.loads(body)), on_reply)

    def organise(self, topic, **arguments):
        """Put a query to the matchmaker with the admin token. Returns the answer, or raises its `HallError`."""
        return self.ask(ADMIN_TOKEN, topic, **arguments)

    def ask(self, bearer, topic, /, **arguments):
        """The same with any token, such as an entrant's or a runner's."""
        replies = []
        self.send_query(topic, {"admin_token": bearer, **arguments}, replies.append)
        give_up_at = self.now + 60
        while not replies:
            assert self.now < give_up_at, f"no answer to {topic}"
            self.run(0.02)
        if isinstance(replies[0], Exception):
            raise replies[0]
        return replies[0]

    def later(self, delay_s, action, *arguments):
        self._at(self.now + delay_s, action, arguments)

    def carry(self, sender, receiver, route, method, *arguments):
        """Call the receiver after a delay, but behind whatever was sent before on this route."""
        if (sender, receiver) not in self.partitions:
            at = max(self.now + self.random.uniform(0, self.delay_s), self._arrivals.get((route, sender), 0))
            self._arrivals[route, sender] = at
            self._at(at, receiver.call, (method, *arguments))

    def run(self, seconds):
        end = self.now + seconds
        while self._events and self._events[0][0] <= end:
            self.now, _, action, arguments = heapq.heappop(self._events)
            action(*arguments)
        self.now = end

    def _at(self, at, action, arguments):
        heapq.heappush(self._events, (at, next(self.serials), action, arguments))

    def _run_member(self, process, node):
        for file in self.spools[process.role]:
            node.unstored.add_file(file, file.clear)
        process.run(node)
        return process

    def _spawn(self, role, address):
        self.processes.append(process := Process(self, role, address))
        return process
