/** Stands in for the first sheet's Cell when a submission leaves that out. The sheet does not name the getter. */
class Cell {
    private boolean alive;

    public void setAlive(boolean alive) {
        this.alive = alive;
    }

    public boolean isAlive() {
        return alive;
    }

    public boolean getAlive() {
        return alive;
    }
}
