// Cells that are hexagons or triangles. A frame always holds squares, which are slanted and stretched as they are drawn.

/** @import { Image, Tiling } from "./link.js" */

/**
 * Which of the cells around a square has a point of that square in its own shape.
 * @param {Tiling} tiling
 * @param {number} parity That of the square's x + y.
 * @param {number[]} point In columns and rows from the square's middle.
 * @returns {number[]} How far across and down that cell is.
 */
export function ownerOf({ corners }, parity, [x, y]) {
  const steps = [0, -1, 1].flatMap((dy) => [0, -1, 1].map((dx) => [dx, dy]));
  const holds = (/** @type {number[]} */ [dx, dy]) =>
    corners[(parity + dx + dy) & 1].every(([x0, y0], index, shape) => {
      const [x1, y1] = shape[(index + 1) % shape.length];
      return (x1 - x0) * (y - dy - y0) >= (y1 - y0) * (x - dx - x0);
    });
  return steps.find(holds) ?? [0, 0];
}

/**
 * Adds a cell's shape to a path.
 * @param {Path2D} path
 * @param {Tiling} tiling
 * @param {number} parity That of the cell's x + y.
 * @param {number[]} square The left, the top and the side of the square that it stands for.
 */
export function addShape(path, { corners }, parity, [left, top, side]) {
  const points = corners[parity & 1].map(([x, y]) => [left + (x + 0.5) * side, top + (y + 0.5) * side]);
  // The path is closed by hand, since closePath takes longer the longer the path is.
  path.moveTo(points[0][0], points[0][1]);
  for (const [x, y] of points.reverse()) path.lineTo(x, y);
}

/**
 * The shapes of an image's cells, by their bytes. Those whose byte is 0 are left out.
 * @param {Image} image
 * @param {Tiling} tiling
 * @param {number} parity That of its first cell's x + y.
 * @returns {Map<number, Path2D>}
 */
export function shapesOf({ left, top, scale, columns, bytes }, tiling, parity) {
  /** @type {Map<number, Path2D>} */
  const paths = new Map();
  bytes.forEach((byte, index) => {
    if (byte === 0) return;
    const [x, y, path] = [index % columns, Math.floor(index / columns), paths.get(byte) ?? new Path2D()];
    addShape(path, tiling, parity + x + y, [left + x * scale, top + y * scale, scale]);
    paths.set(byte, path);
  });
  return paths;
}
