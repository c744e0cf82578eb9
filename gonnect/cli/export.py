"""Write the bot of a run or checkpoint to one ONNX file, which plays without torch."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from gonnect.errors import BadInput
from gonnect.files import check_writable, write_atomically


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", help="a run, RUN:best, a checkpoint, a bot, or builtin")
    parser.add_argument("output", type=Path, help="the file to write, such as bot.onnx")


def run(arguments: Namespace) -> None:
    from gonnect.inference.bot_file import BotFile
    from gonnect.players.locate import locate_bot
    from gonnect.players.specs import split_spec

    output: Path = arguments.output
    bot = BotFile.read(locate_bot(split_spec(arguments.source)[0]))
    check_writable(output)
    if output.exists() and output.suffix.lower() != ".onnx":
        raise BadInput(f"{output} exists and is not an .onnx file, so it was not replaced")
    data = bot.to_bytes()
    write_atomically(output, data)
    sizes = ", ".join(map(str, bot.info.sizes))
    print(f"Wrote {output}: {len(data) / 1e6:.1f} MB, {bot.info.game}, trained on size {sizes}.")
