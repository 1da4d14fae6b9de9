// The three charts. Every bar carries its number, so none depends on colour or on a pointer.

const MOST_FAILED_SHOWN = 7;
const BAND_COUNT = 10;
const TALLEST_BAR_PX = 110;
const SHORTEST_BAR_PX = 2;
/** Keeps a fraction that lies on a bound from falling into the band below through rounding. */
const ROUNDING_SLACK = 1e-9;

/** Counts fractions in bands of equal width. A band holds its lower bound, and the last one also its upper. */
function bandsOf(fractions) {
  const bands = [];
  for (let index = 0; index < BAND_COUNT; index++) {
    const percent = (index * 100) / BAND_COUNT;
    bands.push({ label: `${percent}`, spokenLabel: `from ${percent}%`, amount: 0, kind: null });
  }
  for (const fraction of fractions) {
    const index = Math.floor(fraction * BAND_COUNT + ROUNDING_SLACK);
    bands[clamp(index, 0, BAND_COUNT - 1)].amount += 1;
  }
  return bands;
}

/** A band that follows the others, in the colour of its `kind`. */
function namedBand(label, kind, amount) {
  return { label, spokenLabel: label, amount, kind };
}

function histogramBar({ label, spokenLabel, amount, kind }, largestAmount) {
  const isEmpty = amount === 0;
  const height = isEmpty ? 0 : Math.max(SHORTEST_BAR_PX, (TALLEST_BAR_PX * amount) / largestAmount);
  return html(
    "li",
    { class: kind, "aria-label": `${spokenLabel}: ${amount}` },
    html("b", {}, isEmpty ? null : amount),
    html("i", { style: `height: ${height}px` }),
    html("span", {}, label),
  );
}

function histogram(bands) {
  const largestAmount = Math.max(...bands.map((band) => band.amount));
  const bars = bands.map((band) => histogramBar(band, largestAmount));
  return html("ol", { class: "histogram" }, bars);
}

/** A whole of zero counts as one, so that the fraction is always a number. */
function fractionOf(part, whole) {
  return whole === 0 ? part : part / whole;
}

function scoreFractions(problem, course) {
  if (course) return gradesOf(course).map((grade) => fractionOf(grade, course.fullMarks));
  return problem.rows.filter(isJudged).map(({ result }) => fractionOf(result.score, result.maxScore));
}

function drawScores(problem, course) {
  const fractions = scoreFractions(problem, course);
  const partial = fractions.filter((fraction) => fraction < 1);
  const bands = [...bandsOf(partial), namedBand("full", "full", fractions.length - partial.length)];
  const title = course ? "Grades for the assignment" : "Scores";
  fill(byId("scores"), html("h2", {}, title), histogram(bands), quiet("% of full marks"));
}

function timesChart(problem) {
  const rows = problem.rows.filter((row) => isJudged(row) && row.cells.length > 0);
  if (rows.length === 0) return quiet("There are no times to show.");
  if (rows.some((row) => row.slowestMs === null)) return quiet("The times of hidden tests are withheld.");

  const inTime = rows.filter((row) => !hasTestWith(row, "TLE"));
  const fractions = inTime.map((row) => fractionOf(row.slowestMs, row.result.limitMs));
  const bands = [...bandsOf(fractions), namedBand("TLE", "over", rows.length - inTime.length)];
  return [histogram(bands), quiet("Each submission's slowest test, as % of its time limit"), slowestAccepted(problem)];
}

/** The run that a time limit has to leave room for. */
function slowestAccepted(problem) {
  const accepted = problem.rows.filter((row) => row.result?.verdict === "AC" && row.slowestMs !== null);
  if (accepted.length === 0) return null;
  const share = (row) => fractionOf(row.slowestMs, row.result.limitMs);
  const row = accepted.reduce((slowest, other) => (share(other) > share(slowest) ? other : slowest));
  const test = problem.tests[row.slowestColumn].name;
  const toRun = link({ ...NO_DIALOG, student: row.key, test }, {}, test);
  return html("p", { id: "slowest" }, "Slowest test of an accepted program: ", toRun, `, ${seconds(row.slowestMs)}`);
}

function drawTimes(problem) {
  fill(byId("times"), html("h2", {}, "Time against the limit"), timesChart(problem));
}

/** The tests that the most rows failed, worst first. */
function mostFailed(tests, rows) {
  const tallies = [];
  for (const [column, test] of tests.entries()) {
    const run = rows.filter((row) => row.cells[column]).length;
    const failed = rows.filter((row) => hasFailed(row, column)).length;
    if (failed > 0) tallies.push({ name: test.name, column, run, failed });
  }
  tallies.sort((first, second) => second.failed - first.failed);
  return tallies.slice(0, MOST_FAILED_SHOWN);
}

/** A click on a test's name calls `onChoose` with its column. */
function drawMostFailed(problem, onChoose) {
  const rows = problem.rows.filter(isJudged);
  const items = [];
  for (const { name, column, run, failed } of mostFailed(problem.tests, rows)) {
    const button = html("button", { click: () => onChoose(column), title: `Show who failed ${name}` }, name);
    const bar = html("i", { style: `width: ${(100 * failed) / rows.length}%` });
    items.push(html("li", {}, button, bar, html("span", {}, `${failed} of ${run}`)));
  }
  const chart = items.length > 0 ? html("ol", { class: "ranking" }, items) : quiet("There is no failed test to show.");
  fill(byId("most-failed"), html("h2", {}, "Most-failed tests"), chart);
}
