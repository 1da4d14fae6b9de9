// Pictures of the built-in problems' inputs. Only the start of an input is known, and it may be anything.

const SQUARE_SIZE = 26;
const PIECE_RADIUS = SQUARE_SIZE * 0.4;
const CUT_MARK = "… (cut)";
const BISHOP_COLUMNS_SHOWN = 24;
const SOLITAIRE_SIZE = 8;
const SOLITAIRE_PIECES = 4;

function numbersIn(line) {
  return line.trim().split(/ +/).map(Number);
}

/** Rows and columns count from 1. Row 0 and column 0 hold the axes. */
function centreOf(row, column) {
  return { x: (column + 0.5) * SQUARE_SIZE, y: (row + 0.5) * SQUARE_SIZE };
}

function boardText(row, column, text, kind) {
  return svg("text", { ...centreOf(row, column), class: kind }, text);
}

/** A square may be `isBlocked`, or hold a piece that has the label `piece`. */
function squareShapes(row, column, { isBlocked, piece }) {
  const shade = (row + column) % 2 === 1 ? "odd" : "even";
  const square = svg("rect", {
    x: column * SQUARE_SIZE,
    y: row * SQUARE_SIZE,
    width: SQUARE_SIZE,
    height: SQUARE_SIZE,
    class: isBlocked ? "blocked" : shade,
  });
  if (!piece) return [square];

  const centre = centreOf(row, column);
  const disc = svg("circle", { cx: centre.x, cy: centre.y, r: PIECE_RADIUS });
  return [square, disc, boardText(row, column, piece, "piece")];
}

/** `squareAt(row, column)` describes each square, as `squareShapes` takes it. */
function board(rowCount, columnCount, squareAt, caption) {
  const shapes = [];
  for (let column = 1; column <= columnCount; column++) {
    shapes.push(boardText(0, column, column, "axis"));
  }
  for (let row = 1; row <= rowCount; row++) {
    shapes.push(boardText(row, 0, row, "axis"));
    for (let column = 1; column <= columnCount; column++) {
      shapes.push(squareShapes(row, column, squareAt(row, column)));
    }
  }
  const width = (columnCount + 1) * SQUARE_SIZE + 1;
  const height = (rowCount + 1) * SQUARE_SIZE + 1;
  const picture = svg("svg", { width, height, role: "img", "aria-label": caption }, shapes);
  return html("figure", { class: "board" }, picture, html("figcaption", { class: "quiet" }, caption));
}

/** Null unless the lines are a size, two squares and the start of a board. */
function readBishopInput([sizeLine, startLine, goalLine, ...boardLines]) {
  const rows = boardLines.map((line) => line.replace(CUT_MARK, "")).filter((row) => row !== "");
  if (rows.length === 0 || !rows.every((row) => /^[.#]+$/.test(row))) return null;

  const start = numbersIn(startLine);
  const goal = numbersIn(goalLine);
  if (start.length !== 2 || goal.length !== 2) return null;
  return { size: numbersIn(sizeLine)[0], start, goal, rows };
}

function bishopBoard(lines) {
  const input = readBishopInput(lines);
  if (!input) return null;
  const { size, start, goal, rows } = input;

  function squareAt(row, column) {
    if (row === start[0] && column === start[1]) return { piece: "A" };
    if (row === goal[0] && column === goal[1]) return { piece: "B" };
    return { isBlocked: rows[row - 1][column - 1] === "#" };
  }

  const columnCount = Math.min(rows[0].length, BISHOP_COLUMNS_SHOWN);
  const isWhole = rows.length >= size && columnCount >= size;
  let caption = `From A (${start.join(", ")}) to B (${goal.join(", ")}); solid squares are blocked.`;
  if (!isWhole) {
    caption += ` Only the top left ${rows.length} × ${columnCount} of ${size} × ${size} is shown.`;
  }
  return board(rows.length, columnCount, squareAt, caption);
}

/** A position is the row and the column of each piece. */
function isSolitairePosition(numbers) {
  const isOnBoard = (number) => number >= 1 && number <= SOLITAIRE_SIZE;
  return numbers.length === 2 * SOLITAIRE_PIECES && numbers.every(isOnBoard);
}

function solitaireBoard(position, caption) {
  function squareAt(row, column) {
    for (let index = 0; index < position.length; index += 2) {
      // The pieces are all alike, so their label is blank.
      if (position[index] === row && position[index + 1] === column) return { piece: " " };
    }
    return {};
  }
  return board(SOLITAIRE_SIZE, SOLITAIRE_SIZE, squareAt, caption);
}

/** Each pair of lines has one line of answer, so the line in the message tells which pair failed. */
function solitaireBoards(lines, message) {
  const mention = /\bline (\d+)/.exec(message);
  const pair = mention ? Number(mention[1]) : 1;
  const positions = lines.slice(2 * pair - 2, 2 * pair).map(numbersIn);
  if (positions.length === 2 && positions.every(isSolitairePosition)) {
    const [start, goal] = positions;
    return [solitaireBoard(start, `Pair ${pair}: start`), solitaireBoard(goal, `Pair ${pair}: goal`)];
  }
  if (lines.at(-1) === CUT_MARK) {
    return quiet(`Pair ${pair} lies beyond the part of the input that this report holds.`);
  }
  return null;
}

/** For each built-in problem, what draws an input's lines. It gives null if it cannot. */
const BOARDS = new Map([
  ["bishop2", bishopBoard],
  ["solitaire", solitaireBoards],
]);

function pictureOf(problem, input, message = "") {
  const draw = BOARDS.get(problem.key);
  if (!draw || !input) return null;
  const picture = draw(input.split("\n"), message);
  return picture ? html("div", { class: "boards" }, picture) : null;
}
