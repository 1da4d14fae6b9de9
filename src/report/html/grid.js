// The grid of one problem: filtered, sorted, and drawn a page at a time so that a large class stays quick.

const PAGE_ROWS = 100;
const TESTS_IN_VIEW = 30;
const LONGEST_NAME = 32;
const naturally = new Intl.Collator(undefined, { numeric: true }).compare;
const severityOf = (verdict) => (verdict ? Object.keys(MEANINGS).indexOf(verdict) : null);

const hasFailed =
  (column) =>
  ({ cells }) =>
    cells[column] && cells[column].verdict !== "AC";
// The end of a path says more than its start.
const clipped = (name) => (name.length > LONGEST_NAME ? `…${name.slice(1 - LONGEST_NAME)}` : name);

const grid = {
  problem: null,
  allColumns: [],
  columns: [],
  filters: [],
  rows: [],
  sortedBy: null,
  direction: 1,
  page: 0,
};

function columnsOf(problem, course) {
  const plain = (title, value, text) => ({
    title,
    value,
    kind: "figure",
    draw: (row) => (value(row) === null ? "–" : text(value(row), row)),
  });
  const name = (row) => [clipped(row.label), row.student?.late && html("span", { class: "tag" }, "late")];
  const expectation = ({ isGood }) =>
    html("span", { class: isGood ? "tag" : "tag error" }, isGood ? "as expected" : "✗ unexpected");
  const verdict = ({ result, student }) =>
    result
      ? [badge(result.verdict), result.expected && expectation(result)]
      : html("span", { class: "quiet" }, student ? "not judged" : "skipped");
  const score = ({ result }) => (result && result.verdict !== "JE" ? result.score : null);
  const tests = problem.tests.map((test, column) => ({
    title: test.name,
    kind: "test",
    test: column,
    isFailed: problem.rows.some(hasFailed(column)),
    value: (row) => severityOf(row.cells[column]?.verdict),
    draw: (row) => (row.cells[column]?.verdict ?? "").replace("AC", "✓"),
  }));
  return [
    { title: course ? "Student" : "Submission", kind: "name", value: (row) => row.label, draw: name },
    course && plain("Grade", (row) => row.student.grade, rounded),
    { title: "Verdict", kind: "verdict", value: (row) => severityOf(row.result?.verdict), draw: verdict },
    plain("Score", score, (value, row) => `${rounded(value)}/${rounded(row.result.maxScore)}`),
    plain("Slowest", (row) => row.slowestMs, seconds),
    ...tests,
  ].filter(Boolean);
}

/** Only those that would leave some row. */
function filtersOf(problem) {
  const hasVerdict = (verdict) => (row) =>
    row.result?.verdict === verdict || row.cells.some((cell) => cell.verdict === verdict);
  const filters = [
    { title: "not accepted", keeps: (row) => row.result?.verdict !== "AC" },
    { title: "not as expected", keeps: (row) => row.result?.expected && !row.result.isGood },
    { title: "not graded", keeps: (row) => row.student?.grade === null },
    { title: "late", keeps: (row) => row.student?.late },
    { title: "accepted", keeps: (row) => row.result?.verdict === "AC" },
    ...Object.keys(MEANINGS)
      .slice(1)
      .map((verdict) => ({ title: `with ${verdict}`, keeps: hasVerdict(verdict) })),
    ...problem.tests.map((test, column) => ({ title: `failed ${test.name}`, keeps: hasFailed(column), test: column })),
  ];
  return [{ title: "all", keeps: () => true }, ...filters.filter(({ keeps }) => problem.rows.some(keeps))];
}

function startGrid(problem, course) {
  Object.assign(grid, { problem, allColumns: columnsOf(problem, course), filters: filtersOf(problem), sortedBy: null });
  // Failures must not lie out of sight behind a screenful of passes.
  byId("only-failed").checked =
    problem.tests.length > TESTS_IN_VIEW && grid.allColumns.some(({ isFailed }) => isFailed);
  fill(
    byId("show"),
    grid.filters.map(({ title }) => html("option", {}, title)),
  );
  turnTo(0);
}

function showFailuresOf(column) {
  byId("show").selectedIndex = grid.filters.findIndex((filter) => filter.test === column);
  byId("search").value = "";
  turnTo(0);
  focusCell(
    1,
    grid.columns.findIndex(({ test }) => test === column),
  );
}

function chosenRows() {
  const wanted = byId("search").value.trim().toLowerCase();
  const { keeps } = grid.filters[byId("show").selectedIndex];
  const words = (row) => [row.label, row.student?.id, row.result?.submission].join(" ").toLowerCase();
  const rows = grid.problem.rows.filter((row) => keeps(row) && words(row).includes(wanted));
  if (!grid.sortedBy) return rows;
  return rows.sort((first, second) => {
    const [a, b] = [first, second].map(grid.sortedBy.value);
    // Rows with no value come last either way.
    if (a === null || b === null) return (a === null) - (b === null);
    return grid.direction * (typeof a === "string" ? naturally(a, b) : a - b);
  });
}

function drawRow(row) {
  // With no test to show, the room says why.
  const note = !row.cells.length && (row.result ? row.result.cause : row.reason);
  const columns = grid.columns.filter(({ kind }) => !note || kind !== "test");
  const cells = columns.map(({ kind, test, draw }) => {
    const attributes = { class: `${kind} ${row.cells[test]?.verdict ?? ""}`, scope: kind === "name" ? "row" : null };
    return html(kind === "name" ? "th" : "td", attributes, draw(row));
  });
  const rest = { class: "note", colspan: grid.columns.length - columns.length + 1 };
  return html("tr", {}, cells, html("td", rest, note));
}

function turnTo(page) {
  const rows = chosenRows();
  const first = page * PAGE_ROWS;
  const columns = grid.allColumns.filter(
    ({ kind, isFailed }) => kind !== "test" || isFailed || !byId("only-failed").checked,
  );
  Object.assign(grid, { page, columns, rows: rows.slice(first, first + PAGE_ROWS) });
  const heading = (column) => {
    const order = column === grid.sortedBy ? (grid.direction > 0 ? "ascending" : "descending") : null;
    const attributes = { class: column.kind, scope: "col", title: column.title, "aria-sort": order };
    return html("th", attributes, html("span", {}, column.title));
  };
  const head = html("thead", {}, html("tr", {}, grid.columns.map(heading), html("td", { class: "note" })));
  fill(byId("grid"), head, html("tbody", {}, grid.rows.map(drawRow))).rows[0].cells[0].tabIndex = 0;
  const isPaged = rows.length > PAGE_ROWS;
  fill(
    byId("shown"),
    isPaged
      ? `${first + 1}–${first + grid.rows.length} of ${rows.length}`
      : `${rows.length} of ${grid.problem.rows.length}`,
  );
  Object.assign(byId("previous"), { hidden: !isPaged, disabled: page === 0 });
  Object.assign(byId("next"), { hidden: !isPaged, disabled: first + PAGE_ROWS >= rows.length });
  byId("scroller").scrollTop = 0;
}

/** The grid is one stop for Tab: only the cell last visited can take the focus. */
function focusCell(rowIndex, cellIndex) {
  const nearest = (list, index, end) => list[Math.max(0, Math.min(end - 1, index))];
  const { rows } = byId("grid");
  const { cells } = nearest(rows, rowIndex, rows.length);
  const cell = nearest(cells, cellIndex, Math.min(cells.length, grid.columns.length));
  byId("grid").querySelector("[tabindex]").removeAttribute("tabindex");
  cell.tabIndex = 0;
  cell.focus({ preventScroll: true });
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function activate(cell) {
  const [rowIndex, cellIndex] = [cell.parentNode.rowIndex, cell.cellIndex];
  const [row, column] = [grid.rows[rowIndex - 1], grid.columns[cellIndex]];
  if (!row && column) {
    // A test's failures are what one looks for, so they come first.
    grid.direction = column === grid.sortedBy ? -grid.direction : column.kind === "test" ? -1 : 1;
    grid.sortedBy = column;
    turnTo(0);
  }
  focusCell(rowIndex, cellIndex);
  if (row && cell.matches(".test")) showTest(grid.problem, row, column.test);
  else if (row) showRow(grid.problem, row);
}

const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-15, 0],
  PageDown: [15, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

byId("grid").addEventListener("keydown", (event) => {
  const [cell, move] = [event.target, MOVES[event.key]];
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (move) focusCell(cell.parentNode.rowIndex + move[0], cell.cellIndex + move[1]);
  else if (event.key === "Enter" || event.key === " ") activate(cell);
  else return;
  event.preventDefault();
});
byId("grid").addEventListener("click", ({ target }) => target.closest("td, th") && activate(target.closest("td, th")));
byId("search").addEventListener("input", () => turnTo(0));
byId("show").addEventListener("change", () => turnTo(0));
byId("only-failed").addEventListener("change", () => turnTo(grid.page));
byId("previous").addEventListener("click", () => turnTo(grid.page - 1));
byId("next").addEventListener("click", () => turnTo(grid.page + 1));
