// A solution of the second sheet. A comment after a line names what a slip in that line may be called, and after an @
// the region that it must then be placed in.
public class GameOfLife {
    private final int[][][] boards;
    private int tick = 0; // wrong-counter

    public GameOfLife(int[][] start, int n) {
        boards = new int[n][][]; // wrong-capacity wrong-counter
        boards[0] = cloneOneBoard(start);
    }

    public static int[][] cloneOneBoard(int[][] board) {
        int[][] copy = new int[board.length][board[0].length];
        for (int r = 0; r < board.length; r++) { // wrong-start
            for (int c = 0; c < board[0].length; c++) { // wrong-start
                copy[r][c] = board[r][c]; // wrong-start
            }
        }
        return copy;
    }

    public int getCurrentTick() {
        return tick;
    }

    public int getMaxTick() {
        return boards.length - 1; // wrong-counter
    }

    public int newState(int state, int count) {
        if (count < 2 || count > 3) { // wrong-rule
            return 0; // wrong-rule
        }
        return count == 3 || state == 1 ? 1 : 0; // wrong-rule
    }

    public void evolveOnce() {
        if (tick + 1 >= boards.length) { // wrong-capacity skipped-tick
            return;
        }
        int[][] now = boards[tick];
        int[][] next = new int[now.length][now[0].length];
        boards[tick + 1] = next;
        evolveCorners(now, next);
        evolveEdges(now, next);
        evolveMiddle(now, next);
        tick++;
    }

    public void evolveCorners(int[][] b, int[][] next) {
        int low = b.length - 1;
        int far = b[0].length - 1;
        int one = b[0][1] + b[1][0] + b[1][1]; // missed-neighbour extra-neighbour @top-left
        int two = b[0][far - 1] + b[1][far] + b[1][far - 1]; // missed-neighbour extra-neighbour @top-right
        int three = b[low][1] + b[low - 1][0] + b[low - 1][1]; // missed-neighbour extra-neighbour @bottom-left
        int four = b[low][far - 1] + b[low - 1][far] + b[low - 1][far - 1]; // missed-neighbour extra-neighbour @bottom-right
        next[0][0] = newState(b[0][0], one); // cells-not-updated extra-neighbour
        next[0][far] = newState(b[0][far], two); // cells-not-updated extra-neighbour
        next[low][0] = newState(b[low][0], three); // cells-not-updated extra-neighbour
        next[low][far] = newState(b[low][far], four); // cells-not-updated extra-neighbour
    }

    public void evolveEdges(int[][] b, int[][] next) {
        int low = b.length - 1;
        int far = b[0].length - 1;
        for (int c = 1; c < far; c++) { // cells-not-updated @edges
            int top = b[0][c - 1] + b[0][c + 1] + b[1][c - 1] + b[1][c] + b[1][c + 1]; // missed-neighbour extra-neighbour @top
            int bottom = b[low][c - 1] + b[low][c + 1] + b[low - 1][c - 1] + b[low - 1][c] + b[low - 1][c + 1]; // missed-neighbour extra-neighbour @bottom
            next[0][c] = newState(b[0][c], top); // cells-not-updated missed-neighbour extra-neighbour
            next[low][c] = newState(b[low][c], bottom); // cells-not-updated missed-neighbour extra-neighbour
        }
        for (int r = 1; r < low; r++) { // cells-not-updated @edges
            int left = b[r - 1][0] + b[r + 1][0] + b[r - 1][1] + b[r][1] + b[r + 1][1]; // missed-neighbour extra-neighbour @left
            int right = b[r - 1][far] + b[r + 1][far] + b[r - 1][far - 1] + b[r][far - 1] + b[r + 1][far - 1]; // missed-neighbour extra-neighbour @right
            next[r][0] = newState(b[r][0], left); // cells-not-updated missed-neighbour extra-neighbour
            next[r][far] = newState(b[r][far], right); // cells-not-updated missed-neighbour extra-neighbour
        }
    }

    public void evolveMiddle(int[][] b, int[][] next) {
        for (int r = 1; r < b.length - 1; r++) { // cells-not-updated @middle
            for (int c = 1; c < b[0].length - 1; c++) { // cells-not-updated @middle
                int count = b[r - 1][c - 1] + b[r - 1][c] + b[r - 1][c + 1]; // missed-neighbour extra-neighbour @middle
                count += b[r][c - 1] + b[r][c + 1]; // missed-neighbour extra-neighbour @middle
                count += b[r + 1][c - 1] + b[r + 1][c] + b[r + 1][c + 1]; // missed-neighbour extra-neighbour @middle
                next[r][c] = newState(b[r][c], count); // cells-not-updated missed-neighbour extra-neighbour
            }
        }
    }

    public String toString() {
        StringBuilder text = new StringBuilder();
        int[][] board = boards[tick];
        for (int r = 0; r < board.length; r++) { // wrong-format
            text.append(r > 0 ? "\n   " : "   "); // wrong-format
            for (int c = 0; c < board[0].length; c++) { // wrong-format
                text.append(board[r][c]); // wrong-format
            }
        }
        return text.toString();
    }

    public boolean equals(int[][] other) {
        int[][] board = boards[tick];
        if (other.length != board.length || other[0].length != board[0].length) { // wrong-equals
            return false;
        }
        for (int r = 0; r < board.length; r++) { // wrong-equals
            for (int c = 0; c < board[0].length; c++) { // wrong-equals
                if (board[r][c] != other[r][c]) { // wrong-equals
                    return false;
                }
            }
        }
        return true;
    }
}
