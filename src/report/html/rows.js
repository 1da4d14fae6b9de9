// Reads the page's data, and turns a problem's results into rows for the grid and the charts.

/** The outline in the first line, with the results in the other lines added to it. */
function readReport() {
  const lines = byId("data").textContent.trim().split("\n");
  const [outline, ...results] = lines.map((line) => JSON.parse(line));
  return { ...outline, results };
}

/** The cells are indexed by column, so a test that was not run leaves a hole. */
function cellsOf(result) {
  const cells = [];
  for (const [column, verdict, cpuMs, kib, notes] of result.tests) {
    cells[column] = { verdict, cpuMs, kib, notes };
  }
  return cells;
}

/** Null if no test was run, or if the time of any is withheld. */
function slowestColumnOf(cells) {
  let slowest = null;
  for (const [column, cell] of cells.entries()) {
    if (cell?.cpuMs === null) return null;
    if (cell && (slowest === null || cell.cpuMs > cells[slowest].cpuMs)) slowest = column;
  }
  return slowest;
}

/** A row has no `result` if nothing was judged, and then its `reason` says why. Addresses name it by its `key`. */
function makeRow({ label, result = null, student = null, reason = null }) {
  const cells = result ? cellsOf(result) : [];
  const slowestColumn = slowestColumnOf(cells);
  const slowestMs = slowestColumn === null ? null : cells[slowestColumn].cpuMs;
  return { key: student?.key ?? label, label, result, student, reason, cells, slowestColumn, slowestMs };
}

/** Gives a problem its rows and its groups of students. That waits until it is chosen, so the page opens quickly. */
function completeProblem(problem, report) {
  if (problem.rows) return;
  const isOwn = (group) => group.problem === problem.key;
  problem.rows = rowsOf(problem, report);
  problem.rowsByKey = new Map(problem.rows.map((row) => [row.key, row]));
  problem.mistakes = report.course?.mistakes.filter(isOwn) ?? [];
  problem.identical = report.course?.identical.filter(isOwn) ?? [];
}

function rowsOf(problem, report) {
  const isOwn = (item) => item.problem === problem.key;
  const results = report.results.filter(isOwn);
  if (report.course) return rowsOfClass(report.course.students, results);

  const rows = results.map((result) => makeRow({ label: result.submission, result }));
  for (const skipped of report.skipped.filter(isOwn)) {
    rows.push(makeRow({ label: skipped.submission, reason: skipped.reason }));
  }
  return rows;
}

/** A class has a row for every student, judged or not. */
function rowsOfClass(students, results) {
  const resultsByStudent = new Map(results.map((result) => [result.student, result]));
  const studentsByName = Map.groupBy(students, (student) => student.name);
  const rows = [];
  for (const student of students) {
    const label = labelOf(student, studentsByName);
    const result = resultsByStudent.get(student.key);
    rows.push(makeRow({ label, result, student, reason: student.reason }));
  }
  return rows;
}

/** The id is shown only where the name is missing or shared. */
function labelOf({ id, name }, studentsByName) {
  if (!name) return id;
  const isShared = studentsByName.get(name).length > 1;
  return isShared ? `${name} (${id})` : name;
}

/** Whether the row has a test in this column that was run and not accepted. */
function hasFailed(row, column) {
  const cell = row.cells[column];
  return cell !== undefined && cell.verdict !== "AC";
}

function hasTestWith(row, verdict) {
  return row.cells.some((cell) => cell.verdict === verdict);
}

/** A JE says nothing about the submission, so it has no score and is in no chart. */
function isJudged(row) {
  return row.result !== null && row.result.verdict !== "JE";
}

/** The grades of the students who have one. */
function gradesOf(course) {
  return course.students.map((student) => student.grade).filter((grade) => grade !== null);
}
