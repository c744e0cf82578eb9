"""Write the bot of a run or checkpoint to one file: ONNX, a web page, or an ES module."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from gonnect.cli.display import note


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", help="a run, RUN:best, a checkpoint, a bot, or builtin[:GAME]")
    parser.add_argument("output", type=Path, help="the file: bot.onnx, bot.html or bot.js, say")
    parser.add_argument("--game", metavar="FILE", help="the .py file of the bot's game, if any")


def run(arguments: Namespace) -> None:
    from gonnect.inference.bot_file import BotFile
    from gonnect.outputs import BOT_FILE, check_output, is_stream, write_output
    from gonnect.play.standalone import MODULE, PAGE, TYPES
    from gonnect.players.locate import locate_bot
    from gonnect.players.specs import split_spec

    output: Path = arguments.output
    bot = BotFile.read(locate_bot(split_spec(arguments.source)[0]))
    if output.suffix.lower() in PAGE.suffixes:
        from gonnect.play.standalone.page import exported_page

        check_output(output, kind := PAGE)
        data = exported_page(arguments.source, _announce)
    elif output.suffix.lower() in MODULE.suffixes:
        from gonnect.play.standalone.module import exported_module, module_types

        types = output.with_suffix(".d" + output.suffix.lower().replace("js", "ts"))
        check_output(output, kind := MODULE)
        check_output(types, TYPES)
        data = exported_module(arguments.source, _announce)
        write_output(types, TYPES, module_types())
    else:
        kind, data = BOT_FILE, bot.to_bytes()
    write_output(output, kind, data)
    sizes = ", ".join(map(str, sorted(set(bot.info.sizes))))
    say = note if is_stream(output) else print
    say(f"Wrote {output}: {len(data) / 1e6:.1f} MB, {bot.info.game}, trained on size {sizes}.")


def _announce(part: str) -> None:
    note(f"Compiling {part} for browsers. It happens once, and takes up to a minute.")
