import click

from dashboard.cli.listening import address_options, open_site


@click.command("web")
@address_options
def command(host: str, port: int) -> None:
    """Start the web server alone."""
    from dashboard.web import serve_on

    serve_on(open_site(host, port))
