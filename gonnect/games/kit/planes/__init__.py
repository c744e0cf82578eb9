"""The planes that games on the kit show a network. docs/bot-file.md defines each."""
