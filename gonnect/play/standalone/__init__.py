"""The web page as one file, with the rules, the search and a bot inside it."""

from gonnect.outputs import Kind, head

SIGNATURE = '<meta name="generator" content="gonnect-zero">'
PAGE = Kind(
    "an exported page",
    (".html", ".htm"),
    lambda path: SIGNATURE.encode() in head(path),
    needs_suffix=True,
)
