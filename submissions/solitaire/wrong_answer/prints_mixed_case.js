// Fault: prints "Yes" and "No" where the statement asks for capitals.
const lines = require("fs").readFileSync(0, "utf8").trim().split("\n");

// A square is 16 * row + column from 0, so any square off the board has a bit of 0x88 set.
const key = (squares) => String.fromCharCode(...[...squares].sort((a, b) => a - b));

function withinFourMoves(line) {
  const numbers = line.split(" ").map((word) => word - 1);
  let layer = [[0, 2, 4, 6].map((at) => 16 * numbers[at] + numbers[at + 1])];
  const seen = new Set([key(layer[0])]);
  for (let depth = 0; depth < 4; depth++) {
    const reached = [];
    for (const squares of layer)
      for (const from of squares)
        for (const step of [1, -1, 16, -16]) {
          const to = squares.includes(from + step) ? from + 2 * step : from + step;
          if (to & 0x88 || squares.includes(to)) continue;
          const next = squares.map((square) => (square === from ? to : square));
          if (seen.has(key(next))) continue;
          seen.add(key(next));
          reached.push(next);
        }
    layer = reached;
  }
  return seen;
}

for (let index = 0; index < lines.length; index += 2) {
  const nearGoal = withinFourMoves(lines[index + 1]);
  console.log([...withinFourMoves(lines[index])].some((at) => nearGoal.has(at)) ? "Yes" : "No");
}
