// The grid of one problem: filtered, sorted, and drawn a page at a time so that a large class stays quick.

const ROWS_PER_PAGE = 100;
const TESTS_IN_VIEW = 30;
const GRID_KEYS = ["find", "show", "tests", "sort", "page"];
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
  /** The values of `GRID_KEYS` for which it was last drawn. */
  drawnFor: null,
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
  grid.drawnFor = null;
  fill(byId("show"), grid.filters.map((filter) => html("option", { value: filter.key }, filter.title)));
}

function sortKeyOf(column, direction) {
  const way = direction === ASCENDING ? "up" : "down";
  return `${way} ${column.kind} ${column.title}`;
}

function setControls(view) {
  byId("search").value = view.get("find") ?? "";
  const filterIndex = grid.filters.findIndex((filter) => filter.key === view.get("show"));
  byId("show").selectedIndex = Math.max(filterIndex, 0);

  // Failures must not lie out of sight behind a screenful of passes.
  const hasFailures = grid.allColumns.some((column) => column.hasFailures);
  const usualTests = hasFailures && grid.problem.tests.length > TESTS_IN_VIEW ? "failed" : "all";
  byId("only-failed").checked = (view.get("tests") ?? usualTests) === "failed";

  grid.direction = view.get("sort")?.startsWith("down") ? DESCENDING : ASCENDING;
  grid.sortedBy = grid.allColumns.find((column) => sortKeyOf(column, grid.direction) === view.get("sort"));
}

/** It is left alone when only a dialog opens or closes, so that the focus stays where it was. */
function drawGrid(view) {
  const state = JSON.stringify(GRID_KEYS.map((key) => view.get(key)));
  if (state === grid.drawnFor) return;
  grid.drawnFor = state;
  setControls(view);
  showPage(Number.parseInt(view.get("page")) - 1 || 0, ROWS_PER_PAGE);
}

function showFailuresOf(testIndex) {
  goTo({ show: `failed ${grid.problem.tests[testIndex].name}`, find: null, page: null });
  const cellIndex = grid.shownColumns.findIndex((column) => column.testIndex === testIndex);
  focusCell(FIRST_BODY_ROW, cellIndex);
}

/** Without capitals and accents, as people type a name that they look for. */
function folded(text) {
  return text.normalize("NFKD").replace(/\p{Mark}/gu, "").toLowerCase();
}

function searchTextOf(row) {
  row.searchText ??= folded([row.label, row.student?.id, row.student?.team, row.result?.submission].join(" "));
  return row.searchText;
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
  const wanted = folded(byId("search").value.trim());
  const filter = grid.filters[byId("show").selectedIndex];
  const rows = grid.problem.rows.filter((row) => filter.keeps(row) && searchTextOf(row).includes(wanted));
  if (grid.sortedBy) rows.sort(compareRows);
  return rows;
}

function chosenColumns() {
  if (!byId("only-failed").checked) return grid.allColumns;
  return grid.allColumns.filter((column) => column.kind !== "test" || column.hasFailures);
}

function classOf(column) {
  return column.isMinor ? `${column.kind} minor` : column.kind;
}

function drawHeading(column) {
  const attributes = { class: classOf(column), scope: "col", title: column.title };
  if (column === grid.sortedBy) {
    attributes["aria-sort"] = grid.direction === ASCENDING ? "ascending" : "descending";
  }
  return html("th", attributes, html("span", {}, column.title));
}

function drawCell(row, column) {
  const content = column.draw(row);
  if (column.kind === "name") return html("th", { class: "name", scope: "row" }, content);

  const element = html("td", { class: classOf(column) }, content);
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

function drawWhyEmpty(isEmpty) {
  const conditions = [];
  if (byId("show").selectedIndex > 0) conditions.push(`the filter “${byId("show").selectedOptions[0].text}”`);
  if (byId("search").value.trim()) conditions.push(`the search for “${byId("search").value.trim()}”`);
  const clear = html("button", { click: () => goTo({ find: null, show: null, page: null }) }, "Show all rows");
  fill(byId("no-rows"), `No row is left by ${conditions.join(" and ")}. `, clear);
  byId("no-rows").hidden = !isEmpty || conditions.length === 0;
}

/** Pages count from 0. */
function showPage(page, rowsPerPage) {
  const rows = chosenRows();
  grid.page = clamp(page, 0, Math.ceil(rows.length / rowsPerPage) - 1);
  const start = grid.page * rowsPerPage;
  grid.shownColumns = chosenColumns();
  grid.shownRows = rows.slice(start, start + rowsPerPage);
  drawTable();
  drawPager(start, start + grid.shownRows.length, rows.length);
  drawWhyEmpty(rows.length === 0);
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
  // A test's failures are what one looks for, so they come first.
  const firstDirection = column.kind === "test" ? DESCENDING : ASCENDING;
  const direction = column === grid.sortedBy ? -grid.direction : firstDirection;
  goTo({ sort: sortKeyOf(column, direction), page: null });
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
  goTo({ ...NO_DIALOG, student: row.key, test: cell.matches(".test") ? column.title : null });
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

function onSearch() {
  const isUnderWay = currentView().has("find");
  goTo({ find: byId("search").value || null, page: null }, { replaces: isUnderWay });
}

function turnPage(step) {
  const number = grid.page + 1 + step;
  goTo({ page: number > 1 ? number : null });
}

function listenToGrid() {
  byId("grid").addEventListener("keydown", onGridKey);
  byId("grid").addEventListener("click", onGridClick);
  byId("search").addEventListener("input", onSearch);
  byId("show").addEventListener("change", ({ target }) => goTo({ show: target.value, page: null }));
  byId("only-failed").addEventListener("change", ({ target }) => goTo({ tests: target.checked ? "failed" : "all" }));
  byId("previous").addEventListener("click", () => turnPage(-1));
  byId("next").addEventListener("click", () => turnPage(1));

  // Paper has no next page to turn to.
  window.addEventListener("beforeprint", () => showPage(0, Math.max(grid.problem.rows.length, 1)));
  window.addEventListener("afterprint", () => {
    grid.drawnFor = null;
    drawGrid(currentView());
  });
}
