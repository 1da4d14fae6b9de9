// Pictures of the built-in problems' inputs. Only the start of an input is known, and it may be anything.

const SQUARE = 26;
const CUT = "… (cut)";

const numbersIn = (line = "") => line.trim().split(/ +/).map(Number);

/** `squareAt(row, column)` gives "#", a piece's label or nothing. Both count from 1. */
function board(rows, columns, squareAt, caption) {
  const label = (row, column, text, kind) =>
    svg("text", { x: (column + 0.5) * SQUARE, y: (row + 0.5) * SQUARE, class: kind }, text);
  const parts = [];
  for (let column = 1; column <= columns; column++) parts.push(label(0, column, column, "axis"));
  for (let row = 1; row <= rows; row++) {
    parts.push(label(row, 0, row, "axis"));
    for (let column = 1; column <= columns; column++) {
      const [content, x, y] = [squareAt(row, column), column * SQUARE, row * SQUARE];
      const kind = content === "#" ? "blocked" : (row + column) % 2 ? "odd" : "even";
      parts.push(svg("rect", { x, y, width: SQUARE, height: SQUARE, class: kind }));
      if (content && content !== "#") {
        parts.push(svg("circle", { cx: x + SQUARE / 2, cy: y + SQUARE / 2, r: SQUARE * 0.4 }));
        parts.push(label(row, column, content, "piece"));
      }
    }
  }
  const size = { width: (columns + 1) * SQUARE + 1, height: (rows + 1) * SQUARE + 1 };
  const picture = svg("svg", { ...size, role: "img", "aria-label": caption }, parts);
  return html("figure", { class: "board" }, picture, html("figcaption", { class: "quiet" }, caption));
}

function bishopBoard(lines) {
  const [[size], start, goal] = [0, 1, 2].map((index) => numbersIn(lines[index]));
  const rows = lines
    .slice(3)
    .map((line) => line.replace(CUT, ""))
    .filter(Boolean);
  const isBoard = rows.length && rows.every((row) => /^[.#]+$/.test(row));
  if (!isBoard || start.length !== 2 || goal.length !== 2) return null;
  const isAt = (place, row, column) => place[0] === row && place[1] === column;
  const squareAt = (row, column) =>
    isAt(start, row, column) ? "A" : isAt(goal, row, column) ? "B" : rows[row - 1][column - 1] === "#" && "#";
  const columns = Math.min(rows[0].length, 24);
  const isWhole = rows.length >= size && columns >= size;
  const part = isWhole ? "" : ` Only the top left ${rows.length} × ${columns} of ${size} × ${size} is shown.`;
  const caption = `From A (${start.join(", ")}) to B (${goal.join(", ")}); solid squares are blocked.${part}`;
  return board(rows.length, columns, squareAt, caption);
}

/** Each pair of lines has one line of answer, so the line in the message tells which pair failed. */
function solitaireBoards(lines, message) {
  const pair = Number(/\bline (\d+)/.exec(message)?.[1] ?? 1);
  const positions = lines.slice(2 * pair - 2, 2 * pair).map(numbersIn);
  const isPosition = (numbers) => numbers.length === 8 && numbers.every((number) => number >= 1 && number <= 8);
  if (positions.length < 2 || !positions.every(isPosition)) {
    return lines.at(-1) === CUT && quiet(`Pair ${pair} lies beyond the part of the input that this report holds.`);
  }
  return positions.map((numbers, index) => {
    const holds = (row, column) => [0, 2, 4, 6].some((at) => numbers[at] === row && numbers[at + 1] === column);
    return board(8, 8, (row, column) => holds(row, column) && " ", `Pair ${pair}: ${index ? "goal" : "start"}`);
  });
}

const BOARDS = new Map([
  ["bishop2", bishopBoard],
  ["solitaire", solitaireBoards],
]);

function pictureOf(problem, input, message = "") {
  const picture = input && BOARDS.get(problem.key)?.(input.split("\n"), message);
  return picture ? html("div", { class: "boards" }, picture) : null;
}
