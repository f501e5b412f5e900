import copy
import io
import pickle
from pathlib import Path

import pytest

from ticklife import Board, Cell, GameOfLife, alive_neighbours, cell_status, check, load, suggest

START = [[0, 0, 1], [1, 1, 1], [0, 1, 0]]
NEXT = [[0, 0, 1], [1, 0, 1], [1, 1, 1]]
IN_PLACE = "Tick 0\n.....\n.###.\n.....\n.....\n\nTick 1\n..##.\n.#.#.\n.....\n.....\n"


def test_board():
    board = Board(3, START)
    assert (board.alive_neighbours(1, 1), board.cell_status(1, 1), board.cell_status(-1, 9)) == (4, 1, 0)
    before = copy.copy(board)
    board.tick()
    assert (board.grid, board.generation, board.dimension, before.grid) == (NEXT, 1, 3, START)
    assert (str(board), repr(board)) == ("Generation 1\n001\n101\n111", "<Board generation=1 001/101/111>")
    board.apply_seed(START)
    assert board.grid == START and board != before
    again = pickle.loads(pickle.dumps(board))
    assert again == board and again._repr_png_().startswith(b"\x89PNG")
    again.tick()
    assert again.generation == 2


def test_game_of_life():
    game = GameOfLife(START, 2)
    for _ in range(3):
        game.evolve_once()
    assert (game.current_tick, game.max_tick, game.current_board, game.board_at(0)) == (1, 1, NEXT, START)
    assert game.equals(NEXT) and not game.equals(START) and str(game) == "   001\n   101\n   111"
    assert pickle.loads(pickle.dumps(game)) == game != GameOfLife(START, 2)
    assert [GameOfLife.new_state(True, count) for count in range(5)] == [0, 0, 1, 1, 0]


def test_any_array_of_cells_can_be_asked():
    cells = [[Cell(), Cell()], [Cell(), Cell(alive=True)]]
    cells[0][1].set_alive(True)
    assert [cell.is_alive() for cell in cells[0]] == [False, True]
    assert [cell_status(cells, 0, column) for column in (-1, 0, 1, 2)] == [0, 0, 1, 0]
    assert alive_neighbours(cells, 0, 0) == 2 and Board(2, cells).grid == [[0, 1], [0, 1]]
    assert pickle.loads(pickle.dumps(cells)) == cells and repr(cells[0]) == "[Cell(), Cell(alive=True)]"
    assert GameOfLife.new_state(cells[0][1], 2) == 1


def test_each_helper_writes_only_its_own_cells():
    game, new = GameOfLife([[1]], 1), [[7] * 3 for _ in range(3)]
    game.evolve_corners(START, new)
    assert new == [[0, 7, 1], [7, 7, 7], [1, 7, 1]]
    game.evolve_middle(START, new)
    assert new == [[0, 7, 1], [7, 0, 7], [1, 7, 1]]
    game.evolve_edges(START, new)
    assert new == NEXT
    clone = GameOfLife.clone_one_board(new)
    assert clone == new and not any(a is b for a, b in zip(clone, new, strict=True))


@pytest.mark.parametrize(
    "call, error, message",
    [
        (lambda: Board(2, START), ValueError, "3 high and 3 wide, but the board is 2 by 2"),
        (lambda: Board(-3, START), ValueError, "negative"),
        (lambda: Board(3, "glider"), TypeError, "list of rows or an array, not str"),
        (lambda: GameOfLife(START, 0), ValueError, "at least one board"),
        (lambda: GameOfLife(START, 5).board_at(1), IndexError, "no board at tick 1"),
        (lambda: GameOfLife(START, 5).evolve_edges(START, [[0]]), ValueError, "differ in size"),
        (lambda: hash(Board(3, START)), TypeError, "unhashable"),
        (lambda: check("gone.txt"), FileNotFoundError, "gone.txt"),
        (lambda: check([START]), ValueError, "two boards"),
        (lambda: check([START, [[1, 1]]]), ValueError, "tick 1 is 2x1, but the first is 3x3"),
        (lambda: check([load("glider"), load("glider").advance()]), ValueError, "no board"),
        (lambda: type("Mine", (Board,), {}), TypeError, "base type"),
        (lambda: check(5), TypeError, "list of boards"),
        (lambda: suggest(501, 5), ValueError, "500"),
    ],
)
def test_a_wrong_call_is_explained(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_check_reads_text_and_files():
    Path("trace.txt").write_text(IN_PLACE)
    report = check(IN_PLACE)
    assert not report and report == check("trace.txt") == check(Path("trace.txt")) == check(IN_PLACE.encode())
    assert (report.verdict, report.tick, report.row, report.column) == ("wrong", 1, 0, 3)
    assert report == check(io.StringIO(IN_PLACE)) == check(IN_PLACE.splitlines()) == check(IN_PLACE.split("\n\n"))
    assert report.causes == ["in-place-update"] and "To mend it" in str(report)


def test_check_reads_boards():
    suggestion = suggest(8, 6)

    def boards(**options):
        return (load(suggestion.board, **options).advance(tick).to_rows() for tick in range(suggestion.ticks + 1))

    assert check(boards()) and check(boards()).untested == suggestion.untested == []
    assert check(boards(edges="wrap"), edges="wrap")
    assert check(boards(edges="wrap")).causes == ["wrapped-edges"]
    assert "wrong board is tick 1. " in str(check(boards(edges="wrap")))
    assert check(boards(rule="HighLife")).wrong_rule == "B36/S23"


def test_check_takes_a_start_that_was_not_printed():
    last = load(START).advance(3).to_rows()
    assert check([last], start=START, ticks=3) and not check([last], start=START)
    assert check("001\n101\n111\n", start=START)


def test_check_names_a_region_and_a_counter():
    start = suggest(6, 6).board
    wrong = load(start).advance().to_rows()
    wrong[0][0] ^= 1
    assert check([start, wrong]).region == "top-left"
    stuck = check("Generation 0\n000\n111\n000\nGeneration 0\n010\n010\n010\n")
    assert (stuck.verdict, stuck.tick, stuck.causes) == ("wrong", None, ["wrong-counter"])


@pytest.mark.parametrize("symbols", [".#", " *", "01", "_X"])
@pytest.mark.parametrize("row_of", [list, "".join])
def test_check_reads_boards_of_characters(symbols, row_of):
    boards = [load([[0, 0, 0], *START]).advance(tick).to_rows() for tick in range(3)]
    drawn = [[row_of(symbols[cell] for cell in row) for row in board] for board in boards]
    assert check(drawn) and check([drawn[0], drawn[0]]) == check([boards[0], boards[0]])


@pytest.mark.parametrize("start", [[[1], [1], [1]], [[1, 1, 1]], [[1]], [[0, 0], [0, 0]], [[1, 1], [1, 1]]])
def test_check_reads_boards_of_any_shape(start):
    assert check([load(start).advance(tick).to_rows() for tick in range(3)])
