"""A bot with its rules and its search in one file: the web page, or an ES module."""

from dataclasses import replace

from gonnect.outputs import Kind, head

SIGNATURE = '<meta name="generator" content="gonnect-zero">'
PAGE = Kind(
    "an exported page",
    (".html", ".htm"),
    lambda path: SIGNATURE.encode() in head(path),
    needs_suffix=True,
)
MODULE_SIGNATURE = "// Written by gonnect-zero."
MODULE = Kind(
    "an exported module",
    (".js", ".mjs"),
    lambda path: head(path).startswith(MODULE_SIGNATURE.encode()),
    needs_suffix=True,
)
TYPES = replace(MODULE, name="an exported module's types", suffixes=(".ts", ".mts"))
