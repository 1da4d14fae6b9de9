// The columns of a problem's grid, and the filters for its rows.
//
// A column has a `title`, a `kind` that is its CSS class, `value(row)` to sort by and `draw(row)` to fill a cell.
// The value is null where a row has none. A narrow screen leaves out a column that `isMinor`.

const LONGEST_NAME = 32;

function rankOf(verdict) {
  return verdict ? VERDICTS.indexOf(verdict) : null;
}

/** The end of a path says more than its start, so a long name loses its start. */
function clipped(name) {
  if (name.length <= LONGEST_NAME) return name;
  return `…${name.slice(1 - LONGEST_NAME)}`;
}

function drawName(row) {
  const parts = [clipped(row.label)];
  if (row.student?.late) parts.push(html("span", { class: "tag" }, "late"));
  return parts;
}

function expectationTag(result) {
  if (result.isGood) return html("span", { class: "tag" }, "as expected");
  return html("span", { class: "tag error" }, "✗ unexpected");
}

function drawVerdict({ result, student }) {
  if (!result) return html("span", { class: "quiet" }, student ? "not judged" : "skipped");
  const parts = [badge(result.verdict)];
  if (result.expected) parts.push(expectationTag(result));
  return parts;
}

/** `format(figure, row)` writes the figure of a row that has one. */
function figureColumn(title, value, format) {
  function draw(row) {
    const figure = value(row);
    return figure === null ? "–" : format(figure, row);
  }
  return { title, kind: "figure", value, draw };
}

function scoreColumn() {
  const scoreOf = (row) => (isJudged(row) ? row.result.score : null);
  const format = (score, row) => `${rounded(score)}/${rounded(row.result.maxScore)}`;
  return figureColumn("Score", scoreOf, format);
}

function gradeColumn() {
  const column = figureColumn("Grade", (row) => row.student.grade, rounded);
  function draw(row) {
    const { grade, gradeBefore, change } = row.student;
    if (grade === gradeBefore) return column.draw(row);
    const before = gradeBefore === null ? "–" : rounded(gradeBefore);
    return [html("span", { class: "quiet", title: change }, `${before} → `), column.draw(row)];
  }
  return { ...column, draw };
}

/** A setter wants to know which test it is. */
function slowestColumn(problem, course) {
  function format(millis, row) {
    if (course) return seconds(millis);
    return [html("span", { class: "quiet" }, `${clipped(problem.tests[row.slowestColumn].name)} `), seconds(millis)];
  }
  return figureColumn("Slowest", (row) => row.slowestMs, format);
}

function testColumn(problem, testIndex) {
  const verdictOf = (row) => row.cells[testIndex]?.verdict ?? null;
  return {
    title: problem.tests[testIndex].name,
    kind: "test",
    testIndex,
    hasFailures: problem.rows.some((row) => hasFailed(row, testIndex)),
    value: (row) => rankOf(verdictOf(row)),
    draw: (row) => symbolOf(verdictOf(row)),
  };
}

function columnsOf(problem, course) {
  const nameTitle = course ? "Student" : "Submission";
  const columns = [{ title: nameTitle, kind: "name", value: (row) => row.label, draw: drawName }];
  if (course) columns.push(gradeColumn());
  columns.push({ title: "Verdict", kind: "verdict", value: (row) => rankOf(row.result?.verdict), draw: drawVerdict });
  columns.push({ ...scoreColumn(), isMinor: true });
  columns.push({ ...slowestColumn(problem, course), isMinor: true });
  for (const testIndex of problem.tests.keys()) {
    columns.push(testColumn(problem, testIndex));
  }
  return columns;
}

/** A filter has a `title`, `keeps(row)` and a `key` for the address. Those that would leave no row are not offered. */
function filtersOf(problem) {
  const filters = [
    { title: "not accepted", keeps: (row) => row.result?.verdict !== "AC" },
    { title: "not as expected", keeps: (row) => row.result?.expected && !row.result.isGood },
    { title: "not graded", keeps: (row) => row.student?.grade === null },
    { title: "late", keeps: (row) => row.student?.late },
    { title: "adjusted", keeps: (row) => row.student?.change },
    { title: "accepted", keeps: (row) => row.result?.verdict === "AC" },
  ];
  for (const verdict of VERDICTS) {
    if (verdict === "AC") continue;
    const keeps = (row) => row.result?.verdict === verdict || hasTestWith(row, verdict);
    filters.push({ title: `with ${verdict}`, keeps });
  }
  for (const [testIndex, test] of problem.tests.entries()) {
    filters.push({ title: `failed ${test.name}`, keeps: (row) => hasFailed(row, testIndex) });
  }
  const useful = filters.filter((filter) => problem.rows.some(filter.keeps));
  const plain = [{ title: "all", keeps: () => true }, ...useful].map((filter) => ({ ...filter, key: filter.title }));
  return [...plain, ...problem.mistakes.map(filterOfMistake)];
}

function filterOfMistake({ id, students, summary }) {
  const members = new Set(students);
  return { key: id, title: `${students.length} × ${summary}`, keeps: (row) => members.has(row.key) };
}
