"""Gonnect's rules, slowly and obviously, to check the kernels against."""

import heapq


class Reference:
    def __init__(self, size):
        self.size = size
        self.history = [{}]  # Each position maps (row, column) to a colour.

    @property
    def stones(self):
        return self.history[-1]

    @property
    def turn(self):
        return "black" if len(self.history) % 2 else "white"

    def points(self):
        return [(row, column) for row in range(self.size) for column in range(self.size)]

    def neighbours(self, point):
        row, column = point
        beside = (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
        return [(r, c) for r, c in beside if 0 <= r < self.size and 0 <= c < self.size]

    def group(self, stones, point):
        group, frontier = {point}, [point]
        while frontier:
            for other in self.neighbours(frontier.pop()):
                if other not in group and stones.get(other) == stones[point]:
                    group.add(other)
                    frontier.append(other)
        return group

    def liberties(self, stones, point):
        around = (other for stone in self.group(stones, point) for other in self.neighbours(stone))
        return {other for other in around if other not in stones}

    def after(self, point, colour):
        """The position after a move, or None if it is occupied or suicide."""
        if point in self.stones:
            return None
        stones = self.stones | {point: colour}
        for other in self.neighbours(point):
            if stones.get(other, colour) != colour and not self.liberties(stones, other):
                for stone in self.group(stones, other):
                    del stones[stone]
        return stones if self.liberties(stones, point) else None

    def is_legal(self, point):
        stones = self.after(point, self.turn)
        return stones is not None and [stones] != self.history[-2:-1]

    def connects(self, stones, point):
        rows, columns = zip(*self.group(stones, point), strict=True)
        return any({0, self.size - 1} <= set(axis) for axis in (rows, columns))

    def play(self, point):
        """Returns the winner and the ending, once there is one."""
        mover = self.turn
        self.history.append(self.after(point, mover))
        if self.connects(self.stones, point):
            return mover, "connection"
        if not any(map(self.is_legal, self.points())):
            return mover, "no-move"
        return (None, "cap") if len(self.history) > 4 * self.size**2 else (None, None)

    def distances(self, colour, edge):
        """The stones that `colour` must add to join each point to some edge points."""
        usable = (p for p in self.points() if self.stones.get(p, colour) == colour)
        return self.cheapest({p: int(p not in self.stones) for p in usable}, edge)

    def cheapest(self, costs, edge):
        """The least cost from each point to some edge points, through those that have a cost."""
        found, queue = {}, [(0, point) for point in edge]
        while queue:
            distance, point = heapq.heappop(queue)
            if point not in found and point in costs:
                found[point] = distance + costs[point]
                for other in self.neighbours(point):
                    heapq.heappush(queue, (found[point], other))
        return found
