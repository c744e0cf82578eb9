"""Hex's handicaps as its sites write them: the stronger player passes the first turns."""

from itertools import islice

from gonnect.errors import IllegalMove
from gonnect.games.board import other_colour
from gonnect.records.points import Points
from gonnect.records.transcripts.transcript import LOSSES, PASS, SWAP_PIECES, SWAPS
from gonnect.records.tree import Node

GAME = "hex"
NOTICE = "The passes of the opening give a handicap, so the stones up to there are set up."


def set_handicap_up(root: Node, points: Points) -> bool:
    """Turn the moves up to the one after the opening's last pass into stones. False if none."""
    if all(node.move != PASS for node in islice(root.moves(), 4)):
        return False
    nodes = [node for node in root.moves() if node.move not in LOSSES]
    while nodes and nodes[-1].move == PASS:
        nodes.pop()
    count, run = 0, -1  # The opening is over once both have placed a stone after the first.
    for place, node in enumerate(nodes):
        if node.move == PASS:
            count, run = place + 2, 0
        elif node.move not in SWAPS and (run := run + 1) == 2:
            break
    swap = nodes[1].move if count and nodes[1].move in SWAPS else None
    if not count or swap not in (None, SWAP_PIECES):
        return False
    colour, held = nodes[0].colour or "black", set()
    for number, node in enumerate(nodes[:count], 1):
        if node.move not in (PASS, swap):
            is_swapped = number == 1 and swap is not None
            name = points.name(str(node.move), mirrored=is_swapped)
            if name in held:
                raise IllegalMove(f"move {number}: {name} is illegal: the point is occupied")
            held.add(name)
            node.set("A" + (other_colour(colour) if is_swapped else colour)[0].upper(), name)
        node.move, node.colour, colour = None, None, other_colour(colour)
    nodes[count - 1].set("PL", colour[0].upper())
    return True
