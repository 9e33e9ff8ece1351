"""The error of a job whose outcome is not its programs' doing."""

from gamehall_clients.sdk.dial import ClientError


class Unfair(ClientError):
    """The job goes back to the hall, and nobody is blamed."""

    def __init__(self, public_why: str, detail: object = "") -> None:
        """Anybody may read `public_why`. Whatever quotes a program, a path or an address goes into `detail`."""
        super().__init__(f"{public_why}: {detail}" if detail else public_why)
        self.public_why = public_why
