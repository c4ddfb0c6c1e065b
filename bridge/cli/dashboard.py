import click

from bridge.channels.web.sign_in import address_file, new_link
from bridge.home import find_home, service_is_running


@click.command()
@click.option("--address", metavar="URL", help="Where the browser reaches it, such as https://desk.example.ts.net.")
@click.option("--qr", is_flag=True, help="Also draw the link as a QR code, for a phone.")
def dashboard(address: str | None, qr: bool) -> None:
    """Print a link that signs one browser in to the dashboard. It works once, within ten minutes."""
    home = find_home()
    if address and not address.startswith(("http://", "https://")):
        raise click.UsageError("The address should start with https:// or http://.")
    if not service_is_running(home):
        raise click.ClickException(
            f"crewcall is not running with its data in {home}. Start it with `crewcall run`, or set CREWCALL_HOME."
        )
    if not address_file(home).is_file():
        raise click.ClickException("The dashboard is off: CREWCALL_HTTP is false, or CREWCALL_PORT was in use.")
    link = new_link(home, (address or address_file(home).read_text(encoding="utf-8")).rstrip("/"))
    if qr:
        import segno

        segno.make(link).terminal(compact=True)
    click.echo(link)
