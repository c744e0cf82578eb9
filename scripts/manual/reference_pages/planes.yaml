# What a point holds in each input plane, for docs/reference/planes.md. The games themselves give
# the planes and their order, and `make reference` fails if one has no entry here.
# SIDE stands for `own` or `opponent`, GOAL for a goal's name, EDGE for an edge, AXIS for `down` or
# `across`, and N for a number.
gonnect:
  board: 255 everywhere.
  SIDE: 255 if that side has a stone there.
  ko: 255 if ko forbids the player to move to play there.
  liberties_N: 255 if it has a stone, of either side, whose group has N liberties.
  liberties_4_or_more: The same, for four or more.
  SIDE_legal: 255 if that side could play there, were it to move. Ko binds only the player to move.
  SIDE_wins: 255 if that side could play there, and the stone would join two opposite edges.
  SIDE_cramped: If it is empty, 255 where that side's room is 0 or 1, and 85 where it is 2. The ko point holds 0 for the player to move.
  ladder_stones: 255 if it has a stone, of either side, that a ladder catches.
  ladder_attacks: 255 if a move there starts such a ladder against a group with two liberties.
  SIDE_to_EDGE: The nearness of that side's cheapest path from the point to that edge.
  SIDE_path_AXIS: The nearness of the cost to the top plus the cost to the bottom (or left plus right), less the point's own cost.
  SIDE_route: 255 if either of that side's two path planes holds its race value there, and that is not 0.
  SIDE_race: Everywhere, the highest value in that side's two path planes.
  SIDE_toll_AXIS: 255 − 3·t, for the toll t to the top plus that to the bottom (or left plus right), less the point's own toll.
  SIDE_toll_route: Where the higher of that side's two toll planes is above 0, 255 less five times its shortfall from the side's toll race value.
  SIDE_toll_race: Everywhere, the highest value in that side's two toll planes.
kit:
  board: 255 if it is a point of the board.
  SIDE: 255 if that side has a stone there. Iris shows a first stone on the rim together with the one that must follow it.
  grey: 255 if it has a grey stone.
  own_sides: 255 if it is on one of the mover's sides.
  chosen: 255 if it was chosen earlier in this turn.
  is_black: Everywhere, 255 if own stones are black.
  contract_open: Everywhere, 255 if nobody has passed yet.
  passed: Everywhere, 255 if the last turn was a pass.
  wins_ties: Everywhere, 255 if the mover wins a tie.
  loses_ties: Everywhere, 255 if the opponent wins a tie.
  mid_turn: Everywhere, 255 if a turn is under way.
  last_step: Everywhere, 255 if the next step is the last that the turn can have. In Nex that is the one that makes a grey. It also holds at the single first stone of Iris and Double Star.
  fills_board: Everywhere, 255 if the empty cells are odd in number, so that the mover would take the last.
  seam: 255 if it has a neighbour that is not beside it in the grid.
  corners: 255 if it is a corner.
  green: 255 if it is one of Pex's green cells.
  phase_N: 255 if (x + y) mod 4 = N.
  centre: 255 if it is the centre of a square.
  even_even: 255 if its x and y are even.
  even_odd: 255 if its x is even and its y is odd.
  odd_even: 255 if its x is odd and its y is even.
  odd_odd: 255 if its x and y are odd.
  SIDE_wins: 255 if it is empty, and that side's stone there would meet a goal that wins.
  SIDE_loses: 255 if it is empty, and that side's stone there would meet a goal that loses.
  black_wins: 255 if it is empty, and a black stone there would win for the mover.
  black_loses: 255 if it is empty, and a black stone there would lose for the mover.
  white_wins: As `black_wins`, for a white stone.
  white_loses: As `black_loses`, for a white stone.
  SIDE_takes: 255 if it is empty, and that side's stone there takes a new corner.
  SIDE_corners: Everywhere, 85 for each corner that the side holds.
  SIDE_closes: 255 if it is empty, and that side's stone there closes a loop.
  SIDE_threatens: 255 if it and an empty neighbour, neither of which closes a loop, touch one group of that side that is on neither of the two cells beside them both.
  SIDE_group_size: On a stone of that side or a grey one, the amount of its group's stones.
  black_closes: As `SIDE_closes`, for Black.
  black_threatens: As `SIDE_threatens`, for Black.
  black_group_size: As `SIDE_group_size`, for Black.
  SIDE_small_ring: ⌊255·n / 6⌋, for the most stones n that the side has in a ring of six cells through the point that holds none of the other's.
  SIDE_link_N: 255 if that side has a link from it in direction N. Directions run clockwise from 0, which is one row down and two columns right.
  SIDE_barred_N: 255 if a link bars direction N to that side.
  playable: 255 if it is a legal move.
  SIDE_captures: 255 if it is empty, and that side's stone there captures.
  cells: 255 if it is the place of a ConHex cell. ConHex's `SIDE_wins` and goal are those of Hex on these places.
  SIDE_cells: 255 if it is the place of a cell that the side owns.
  own_side_cells: 255 if it is the place of a cell on the mover's sides.
  SIDE_lacks: At a free cell's place, the amount of the stones that the side still needs there.
  SIDE_claims: In an empty hole, the amount of the cells that the side's stone would claim.
  SIDE_touches: The amount of twice that side's stones beside it.
  SIDE_joins: The amount of twice that side's groups beside it.
  SIDE_allowed: 255 if the game's rule lets that side place a stone there.
  SIDE_count: The amount of what the game counts (border cells, corners, sides, exo-stones or rim cells) in that side's group there, or in the group that a stone there would make.
  SIDE_gain: If it is empty, the margin of what a stone there adds to that side's total. Where groups are compared, the margin of its group's worth less that of the side's best. 128 on any other point.
  lead: Everywhere, the margin of the own total or best group over the opponent's. On \*Star's board a group of n outer points is worth n − 4 here, but −1 if n is 1.
  is_ahead: Everywhere, 255 if the mover would win now.
  SIDE_GOAL_nearest: The nearness of the cheapest path to any of the goal's sides.
  SIDE_GOAL_second: The same for the second nearest side, if the goal's sets have two or more.
  SIDE_GOAL_third: The same for the third nearest, if they have three.
  SIDE_GOAL_path: The nearness of the least sum of costs to the sides of one set, with the point's own cost counted once.
  SIDE_GOAL_route: 255 if the path plane holds its highest value there, and that is not 0.
  SIDE_GOAL_race: Everywhere, that highest value.
