// A solution of the first sheet. A comment after a line names what a slip in that line may be called.
public class Board {
    private Cell[][] universe;
    private int dimensionLength = 0;
    private int generationCount = 0; // wrong-counter

    public Board(int dimensionLength, int[][] seed) {
        this.dimensionLength = dimensionLength;
        universe = deadCells();
        applySeed(seed);
    }

    private Cell[][] deadCells() {
        Cell[][] cells = new Cell[dimensionLength][dimensionLength];
        for (Cell[] row : cells) {
            java.util.Arrays.setAll(row, column -> new Cell());
        }
        return cells;
    }

    private void applySeed(int[][] seed) {
        for (int r = 0; r < dimensionLength; r++) { // wrong-start
            for (int c = 0; c < dimensionLength; c++) { // wrong-start
                universe[r][c].setAlive(seed[r][c] != 0); // wrong-start
            }
        }
    }

    private int getCellStatus(Cell[][] arr, int r, int c) {
        if (r < 0 || c < 0 || r >= dimensionLength || c >= dimensionLength) { // missed-neighbour
            return 0; // extra-neighbour
        }
        return arr[r][c].isAlive() ? 1 : 0; // missed-neighbour extra-neighbour wrong-rule
    }

    private int getAliveNeighbors(Cell[][] arr, int r, int c) {
        int count = 0; // wrong-rule
        for (int i = r - 1; i <= r + 1; i++) { // missed-neighbour extra-neighbour
            for (int j = c - 1; j <= c + 1; j++) { // missed-neighbour extra-neighbour
                if (i != r || j != c) { // missed-neighbour extra-neighbour counts-itself
                    count += getCellStatus(arr, i, j); // missed-neighbour extra-neighbour
                }
            }
        }
        return count;
    }

    public void tick() {
        Cell[][] next = deadCells();
        for (int r = 0; r < dimensionLength; r++) { // cells-not-updated
            for (int c = 0; c < dimensionLength; c++) { // cells-not-updated
                int count = getAliveNeighbors(universe, r, c); // missed-neighbour
                boolean lives = count == 3 || universe[r][c].isAlive() && count == 2; // wrong-rule extra-neighbour
                next[r][c].setAlive(lives); // cells-not-updated missed-neighbour
            }
        }
        universe = next;
        generationCount = generationCount + 1; // wrong-counter
    }

    public String toString() {
        StringBuilder text = new StringBuilder("Generation " + generationCount);
        for (Cell[] row : universe) {
            text.append("\n");
            for (Cell cell : row) {
                text.append(cell.isAlive() ? '#' : '.');
            }
        }
        return text.toString();
    }
}
