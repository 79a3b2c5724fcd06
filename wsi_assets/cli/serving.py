"""`wsi serve`."""

from typing import Annotated

import typer

from wsi_assets.cli.terminal import note


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8765,
) -> None:
    """Start the explorer and its JSON API, for this machine only."""
    from wsi_assets.explorer.ports import listen
    from wsi_assets.explorer.server import create_server
    from wsi_assets.home import Home

    server = create_server(home := Home.at())
    with listen(port) as listener:
        typer.echo("http://{}:{}/".format(*listener.getsockname()))
        note(f"Serving the corpora in {home.path}. Press Ctrl+C to stop.")
        server.run([listener])
