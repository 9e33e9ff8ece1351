"""`gamehall restore`."""

import click

from gamehall.local.backups import failing_as, record_of, restore
from gamehall.options.settings import takes_settings
from gamehall_bus.config.settings import Settings


@click.command()
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--overwrite", is_flag=True, help="Replace the data that is there.")
@takes_settings("data_dir")
def command(settings: Settings, file: str, overwrite: bool) -> None:
    """Bring a stopped hall back from the backup in FILE, or with `-` from standard input.

    Give it the settings with which the hall will run. If you restore over a hall, it keeps its newer tokens.
    """
    with failing_as(f"cannot restore {file}"), click.open_file(file, "rb") as stream:
        restored = restore(settings, stream, overwrite=overwrite)
    made_at = f"{restored.made_at:%Y-%m-%d %H:%M %Z}"
    click.echo(f"Restored {settings.data_dir} as it was at {made_at}, with the record in {record_of(settings)}")
    if restored.kept_admin_token:
        click.echo("The admin token is the one that this hall had before the restore.")
    else:
        click.echo("The admin token is the backup's. If you have replaced it since, replace it again.")
    if not restored.kept_player_tokens:
        click.echo("Players' tokens are the backup's. Reissue any that you have reissued since.")
    if restored.has_backups_runner_tokens:
        click.echo("Runners' tokens are the backup's. Revoke any that you have revoked since.")
