// The three charts. Every bar carries its number, so none depends on colour or on a pointer.

const MOST_FAILED_SHOWN = 7;

/** A band holds its lower bound, and the last one also its upper. */
function tenths(fractions) {
  const bands = Array.from({ length: 10 }, (_, index) => ({ label: `${index * 10}`, amount: 0 }));
  for (const fraction of fractions) bands[Math.max(0, Math.min(9, Math.floor(fraction * 10 + 1e-9)))].amount++;
  return bands;
}

function histogram(bands) {
  const tallest = Math.max(1, ...bands.map((band) => band.amount));
  const column = ({ label, amount, kind }) =>
    html(
      "li",
      { class: kind, "aria-label": `${kind ? label : `from ${label}%`}: ${amount}` },
      html("b", {}, amount || ""),
      html("i", { style: `height: ${amount && Math.max(2, (110 * amount) / tallest)}px` }),
      html("span", {}, label),
    );
  return html("ol", { class: "histogram" }, bands.map(column));
}

/** A JE says nothing about the submission, so it is in no chart. */
const judged = (problem) => problem.rows.filter(({ result }) => result && result.verdict !== "JE");

function drawScores(problem, course) {
  const fractions = course
    ? course.students.filter(({ grade }) => grade !== null).map(({ grade }) => grade / (course.fullMarks || 1))
    : judged(problem).map(({ result }) =>
        result.score / (result.maxScore || 1),
      );
  const full = fractions.filter((fraction) => fraction >= 1).length;
  const bands = [
    ...tenths(fractions.filter((fraction) => fraction < 1)),
    { label: "full", amount: full, kind: "full" },
  ];
  fill(
    byId("scores"),
    html("h2", {}, course ? "Grades for the assignment" : "Scores"),
    histogram(bands),
    quiet("% of full marks"),
  );
}

function drawTimes(problem) {
  const run = judged(problem).filter((row) => row.cells.length);
  const isOver = (row) => row.cells.some((cell) => cell.verdict === "TLE");
  const within = run.filter((row) => !isOver(row)).map((row) => row.slowestMs / (row.result.limitMs || 1));
  const bands = [...tenths(within), { label: "TLE", amount: run.length - within.length, kind: "over" }];
  const chart =
    run.length && run.every((row) => row.slowestMs !== null)
      ? [histogram(bands), quiet("Each submission's slowest test, as % of its time limit")]
      : quiet(run.length ? "The times of hidden tests are withheld." : "There are no times to show.");
  fill(byId("times"), html("h2", {}, "Time against the limit"), chart);
}

function drawMostFailed(problem, choose) {
  const tallies = problem.tests.map((test, column) => {
    const cells = judged(problem)
      .map((row) => row.cells[column])
      .filter(Boolean);
    return { test, column, run: cells.length, failed: cells.filter((cell) => cell.verdict !== "AC").length };
  });
  const worst = tallies
    .filter(({ failed }) => failed)
    .sort((a, b) => b.failed - a.failed)
    .slice(0, MOST_FAILED_SHOWN);
  const line = ({ test, column, run, failed }) =>
    html(
      "li",
      {},
      html("button", { click: () => choose(column), title: `Show who failed ${test.name}` }, test.name),
      html("i", { style: `width: ${(100 * failed) / judged(problem).length}%` }),
      html("span", {}, `${failed} of ${run}`),
    );
  const chart = worst.length
    ? html("ol", { class: "ranking" }, worst.map(line))
    : quiet("There is no failed test to show.");
  fill(byId("most-failed"), html("h2", {}, "Most-failed tests"), chart);
}
