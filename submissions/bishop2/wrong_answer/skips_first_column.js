// Fault: the bounds check is off by one and leaves out the first column.
const words = require("fs").readFileSync(0, "utf8").split(/\s+/);
const [last, startRow, startColumn, goalRow, goalColumn] = words.slice(0, 5).map((word) => word - 1);
const rows = words.slice(5, 6 + last);
const moves = rows.map((row) => new Int32Array(row.length).fill(-1));
const isFree = (r, c) => r >= 0 && r <= last && c > 0 && c <= last && rows[r][c] === ".";

moves[startRow][startColumn] = 0;
const queue = [[startRow, startColumn]];
for (const [row, column] of queue) {
  const next = moves[row][column] + 1;
  for (const [down, right] of [[1, 1], [1, -1], [-1, 1], [-1, -1]]) {
    for (let r = row + down, c = column + right; isFree(r, c); r += down, c += right) {
      if (moves[r][c] === -1) {
        moves[r][c] = next;
        queue.push([r, c]);
      } else if (moves[r][c] < next) break;
    }
  }
}
console.log(String(moves[goalRow][goalColumn]));
