"""A program for `grade --run`. A comment after a line names what a slip in that line may be called."""

import itertools

height, width, ticks = map(int, input().split())
board = [[int(cell) for cell in input().split()] for _ in range(height)]


def neighbours(r, c):
    count = 0  # wrong-rule
    for i in (r - 1, r, r + 1):  # missed-neighbour extra-neighbour
        for j in (c - 1, c, c + 1):  # missed-neighbour extra-neighbour
            if i >= 0 and j >= 0 and i < height and j < width:  # missed-neighbour wrapped-edges
                count += board[i][j]  # missed-neighbour extra-neighbour
    return count - board[r][c]  # counts-itself wrong-rule missed-neighbour extra-neighbour


def step():
    new = [row[:] for row in board]
    for r, c in itertools.product(range(height), range(width)):
        count = neighbours(r, c)  # missed-neighbour
        lives = count == 3 or count == 2 and board[r][c] == 1  # wrong-rule extra-neighbour
        new[r][c] = int(lives)  # cells-not-updated missed-neighbour
    return new


for tick in range(ticks + 1):
    print("Generation", tick)
    for row in board:
        print("".join(".#"[cell] for cell in row))
    board = step()
