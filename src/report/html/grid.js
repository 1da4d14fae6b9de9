// The grid of one problem: filtered, sorted, and drawn a page at a time so that a large class stays quick.

const ROWS_PER_PAGE = 100;
const TESTS_IN_VIEW = 30;
const ASCENDING = 1;
const DESCENDING = -1;
/** The table's row of headings comes before the rows of results. */
const FIRST_BODY_ROW = 1;
const NATURAL_ORDER = new Intl.Collator(undefined, { numeric: true });

/** How far each key moves the focus. */
const MOVES = {
  ArrowUp: { down: -1, right: 0 },
  ArrowDown: { down: 1, right: 0 },
  ArrowLeft: { down: 0, right: -1 },
  ArrowRight: { down: 0, right: 1 },
  PageUp: { down: -15, right: 0 },
  PageDown: { down: 15, right: 0 },
  Home: { down: 0, right: -Infinity },
  End: { down: 0, right: Infinity },
};

const grid = {
  problem: null,
  allColumns: [],
  filters: [],
  sortedBy: null,
  direction: ASCENDING,
  page: 0,
  shownColumns: [],
  shownRows: [],
};

function startGrid(problem, course) {
  grid.problem = problem;
  grid.allColumns = columnsOf(problem, course);
  grid.filters = filtersOf(problem);
  grid.sortedBy = null;

  // Failures must not lie out of sight behind a screenful of passes.
  const hasFailures = grid.allColumns.some((column) => column.hasFailures);
  byId("only-failed").checked = hasFailures && problem.tests.length > TESTS_IN_VIEW;

  const options = grid.filters.map((filter) => html("option", {}, filter.title));
  fill(byId("show"), options);
  showPage(0);
}

function showFailuresOf(testIndex) {
  byId("show").selectedIndex = grid.filters.findIndex((filter) => filter.testIndex === testIndex);
  byId("search").value = "";
  showPage(0);
  const cellIndex = grid.shownColumns.findIndex((column) => column.testIndex === testIndex);
  focusCell(FIRST_BODY_ROW, cellIndex);
}

function searchTextOf(row) {
  return [row.label, row.student?.id, row.result?.submission].join(" ").toLowerCase();
}

function compareRows(firstRow, secondRow) {
  const first = grid.sortedBy.value(firstRow);
  const second = grid.sortedBy.value(secondRow);
  // Rows with no value come last in either direction.
  if (first === null && second === null) return 0;
  if (first === null) return 1;
  if (second === null) return -1;
  const order = typeof first === "string" ? NATURAL_ORDER.compare(first, second) : first - second;
  return grid.direction * order;
}

function chosenRows() {
  const wanted = byId("search").value.trim().toLowerCase();
  const filter = grid.filters[byId("show").selectedIndex];
  const rows = grid.problem.rows.filter((row) => filter.keeps(row) && searchTextOf(row).includes(wanted));
  if (grid.sortedBy) rows.sort(compareRows);
  return rows;
}

function chosenColumns() {
  if (!byId("only-failed").checked) return grid.allColumns;
  return grid.allColumns.filter((column) => column.kind !== "test" || column.hasFailures);
}

function drawHeading(column) {
  const attributes = { class: column.kind, scope: "col", title: column.title };
  if (column === grid.sortedBy) {
    attributes["aria-sort"] = grid.direction === ASCENDING ? "ascending" : "descending";
  }
  return html("th", attributes, html("span", {}, column.title));
}

function drawCell(row, column) {
  const content = column.draw(row);
  if (column.kind === "name") return html("th", { class: "name", scope: "row" }, content);

  const element = html("td", { class: column.kind }, content);
  if (column.kind === "test" && row.cells[column.testIndex]) {
    element.classList.add(row.cells[column.testIndex].verdict);
  }
  return element;
}

/** Why the row has no test to show, if that is known. */
function noteOf(row) {
  if (row.cells.length > 0) return null;
  return row.result ? row.result.cause : row.reason;
}

function drawRow(row) {
  // A note takes the room of the tests' cells.
  const note = noteOf(row);
  const columns = note ? grid.shownColumns.filter((column) => column.kind !== "test") : grid.shownColumns;
  const cells = columns.map((column) => drawCell(row, column));
  const colspan = grid.shownColumns.length - columns.length + 1;
  return html("tr", {}, cells, html("td", { class: "note", colspan }, note));
}

function drawTable() {
  const headings = html("tr", {}, grid.shownColumns.map(drawHeading), html("td", { class: "note" }));
  const table = byId("grid");
  fill(table, html("thead", {}, headings), html("tbody", {}, grid.shownRows.map(drawRow)));
  table.rows[0].cells[0].tabIndex = 0;
}

/** The page holds the rows from `start` up to `end`, of the `total` that were chosen. */
function drawPager(start, end, total) {
  const isPaged = total > ROWS_PER_PAGE;
  const status = isPaged ? `${start + 1}–${end} of ${total}` : `${total} of ${grid.problem.rows.length}`;
  fill(byId("shown"), status);
  byId("previous").hidden = !isPaged;
  byId("previous").disabled = start === 0;
  byId("next").hidden = !isPaged;
  byId("next").disabled = end >= total;
}

function showPage(page) {
  const rows = chosenRows();
  const start = page * ROWS_PER_PAGE;
  grid.page = page;
  grid.shownColumns = chosenColumns();
  grid.shownRows = rows.slice(start, start + ROWS_PER_PAGE);
  drawTable();
  drawPager(start, start + grid.shownRows.length, rows.length);
  byId("scroller").scrollTop = 0;
}

/** Focuses the nearest cell that there is. The grid is one stop for Tab, so no other cell can take the focus. */
function focusCell(rowIndex, cellIndex) {
  const table = byId("grid");
  const row = table.rows[clamp(rowIndex, 0, table.rows.length - 1)];
  const cellCount = Math.min(row.cells.length, grid.shownColumns.length);
  const cell = row.cells[clamp(cellIndex, 0, cellCount - 1)];
  table.querySelector("[tabindex]").removeAttribute("tabindex");
  cell.tabIndex = 0;
  cell.focus({ preventScroll: true });
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function sortBy(column) {
  if (column === grid.sortedBy) {
    grid.direction = -grid.direction;
  } else {
    // A test's failures are what one looks for, so they come first.
    grid.direction = column.kind === "test" ? DESCENDING : ASCENDING;
  }
  grid.sortedBy = column;
  showPage(0);
}

/** A heading sorts the grid, and any other cell opens its details. */
function activate(cell) {
  const rowIndex = cell.parentNode.rowIndex;
  const cellIndex = cell.cellIndex;
  const column = grid.shownColumns[cellIndex];
  if (rowIndex < FIRST_BODY_ROW) {
    // The cell above the notes heads no column.
    if (column) sortBy(column);
    focusCell(rowIndex, cellIndex);
    return;
  }

  focusCell(rowIndex, cellIndex);
  const row = grid.shownRows[rowIndex - FIRST_BODY_ROW];
  if (cell.matches(".test")) {
    showTest(grid.problem, row, column.testIndex);
  } else {
    showRow(grid.problem, row);
  }
}

function onGridKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const cell = event.target;
  const move = MOVES[event.key];
  if (move) {
    event.preventDefault();
    focusCell(cell.parentNode.rowIndex + move.down, cell.cellIndex + move.right);
  } else if (event.key === "Enter" || event.key === " ") {
    event.preventDefault();
    activate(cell);
  }
}

function onGridClick(event) {
  const cell = event.target.closest("td, th");
  if (cell) activate(cell);
}

function listenToGrid() {
  byId("grid").addEventListener("keydown", onGridKey);
  byId("grid").addEventListener("click", onGridClick);
  byId("search").addEventListener("input", () => showPage(0));
  byId("show").addEventListener("change", () => showPage(0));
  byId("only-failed").addEventListener("change", () => showPage(grid.page));
  byId("previous").addEventListener("click", () => showPage(grid.page - 1));
  byId("next").addEventListener("click", () => showPage(grid.page + 1));
}
