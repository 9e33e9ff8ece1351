"""Finds, before any worker starts, what would stop them all. It imports little, as `serve` waits for it."""

from gamehall_bus.config.settings import Settings
from gamehall_gateway.net.certificate import Certificate
from gamehall_gateway.process.metrics_token import read_metrics_token


def check_files(settings: Settings) -> None:
    """Raise `StartupError` if the certificate or the metrics token will not do."""
    Certificate.of(settings.tls)
    read_metrics_token(settings)
