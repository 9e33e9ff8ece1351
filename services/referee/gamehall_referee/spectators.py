"""The gateways that watch one game. A scene is made once, and shown when no failure can undo it."""

from collections import deque

from google.protobuf.message import Message

from gamehall_bus.link import Link
from gamehall_proto.lobby_pb2 import Scene


class Spectators(dict[Link, deque[Scene]]):
    """Each watcher, with the scenes that wait to be confirmed."""

    def stage(self, scene: Scene) -> None:
        for scenes in self.values():
            scenes.append(scene)

    def confirm(self, length: int) -> None:
        """Every holder has stored the journal up to this length."""
        for link, scenes in self.items():
            while scenes and scenes[0].position <= length:
                link.send(scenes.popleft())

    def tell(self, message: Message) -> None:
        for link in self:
            link.send(message)
