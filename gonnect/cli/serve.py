"""Play against a bot, and study games with it, on a page in your browser."""

import os
import sys
import threading
from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from gonnect.cli import options
from gonnect.cli.display import note

PORTS = range(8013, 8033)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "player",
        nargs="?",
        help=f"a run, checkpoint or bot, rave or uct; @N adds a level ({options.DEFAULT_HELP})",
    )
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="the address to listen on; 0.0.0.0 lets other devices in (default: %(default)s)",
    )
    parser.add_argument(
        "--port",
        type=options.whole_number(0, 65535),
        help=f"the port to listen on, or 0 for any (default: the first free one from {PORTS[0]})",
    )
    parser.add_argument(
        "--browser",
        action=BooleanOptionalAction,
        help="open the page in a browser (default: when run from a desktop's terminal)",
    )
    options.add_board(parser, swap=True)
    options.add_running(parser)


def run(arguments: Namespace) -> None:
    import webbrowser

    from gonnect.play.web.api import Api
    from gonnect.play.web.levels import levels_of
    from gonnect.play.web.server import Server, listen

    player = options.analyst(arguments.player, arguments)
    game = options.game(arguments, [player])
    api = Api(
        player,
        game,
        swap=arguments.swap,
        levels=levels_of(player, arguments.player),
        seed=arguments.seed,
        player_of=options.defaults(arguments),
        is_default=arguments.player is None,
    )
    host = arguments.host.strip("[] ") or "127.0.0.1"
    with listen(host, PORTS if arguments.port is None else [arguments.port]) as listener:
        player.check(game)
        server = Server(api, listener, host)
        print(f"Play at {server.url}", flush=True)
        if not server.is_private:
            note("There is no password: anyone who can reach this machine can use the bot.")
        for url in server.network_urls():
            note(f"On another device, open {url}")
        note("Keep this window open while you play. Ctrl-C stops it.")
        if _has_desktop() if arguments.browser is None else arguments.browser:
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_until_interrupted()


def _has_desktop() -> bool:
    """Without one, `webbrowser` would take the terminal over with a text browser."""
    has_screen = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    return sys.stdout.isatty() and (sys.platform in ("win32", "darwin") or bool(has_screen))
