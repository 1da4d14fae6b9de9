// Reads the data, and draws the page.

const [report, ...results] = byId("data")
  .textContent.trim()
  .split("\n")
  .map((line) => JSON.parse(line));

function rowOf(label, result, student = null, reason = null) {
  const cells = [];
  for (const [column, verdict, cpuMs, kib, notes] of result?.tests ?? [])
    cells[column] = { verdict, cpuMs, kib, notes };
  const times = cells.flatMap((cell) => cell.cpuMs);
  const slowestMs = times.length && !times.includes(null) ? Math.max(...times) : null;
  return { label, result, student, reason, cells, slowestMs };
}

/** A class has a row for every student, judged or not. */
function rowsOf(problem) {
  const isOwn = (entry) => entry.problem === problem.key;
  if (!report.course) {
    const skipped = report.skipped.filter(isOwn).map(({ submission, reason }) => rowOf(submission, null, null, reason));
    return [...results.filter(isOwn).map((result) => rowOf(result.submission, result)), ...skipped];
  }
  const byStudent = new Map(results.filter(isOwn).map((result) => [result.student, result]));
  const namesakes = Map.groupBy(report.course.students, ({ name }) => name);
  const label = ({ id, name }) => (name && namesakes.get(name).length > 1 ? `${name} (${id})` : name || id);
  const row = (student) => rowOf(label(student), byStudent.get(student.key), student, student.reason);
  return report.course.students.map(row);
}

function totalsOfClass({ students, fullMarks }) {
  const grades = students
    .map(({ grade }) => grade)
    .filter((grade) => grade !== null)
    .sort((a, b) => a - b);
  const middle = (grades.length - 1) / 2;
  const outOf = (grade) => (grades.length ? `${rounded(grade)} / ${rounded(fullMarks)}` : "–");
  return {
    Students: students.length,
    "Not graded": students.length - grades.length,
    Late: students.filter(({ late }) => late).length,
    Mean: outOf(grades.reduce((sum, grade) => sum + grade, 0) / grades.length),
    Median: outOf((grades[Math.floor(middle)] + grades[Math.ceil(middle)]) / 2),
  };
}

function totalsOfRun() {
  const goal = results.some(({ expected }) => expected) ? "As expected" : "Accepted";
  const totals = { Submissions: results.length, [goal]: results.filter(({ isGood }) => isGood).length };
  if (report.skipped.length) totals.Skipped = report.skipped.length;
  for (const [title, kind] of report.findings
    ? [
        ["Errors", "error"],
        ["Warnings", "warning"],
      ]
    : []) {
    totals[title] = report.findings.filter(({ severity }) => severity === kind).length;
  }
  return totals;
}

function drawFindings(findings) {
  const entry = ({ severity, code, place, text }) =>
    html(
      "article",
      {},
      html(
        "p",
        {},
        html("span", { class: `badge ${severity}` }, severity),
        " ",
        html("b", {}, code),
        " ",
        html("code", {}, place),
      ),
      html("pre", {}, text),
    );
  fill(byId("findings"), html("h2", {}, count(findings.length, "finding")), findings.map(entry)).hidden = false;
}

function chooseProblem(chosen) {
  const problem = report.problems[chosen];
  [...byId("problems").children].forEach((button, index) => button.setAttribute("aria-pressed", index === chosen));
  problem.rows ??= rowsOf(problem);
  drawScores(problem, report.course);
  drawTimes(problem);
  drawMostFailed(problem, showFailuresOf);
  startGrid(problem, report.course);
}

const ids = report.problems.map(({ id }) => id);
const subject = report.course?.assignment ?? (ids.length > 3 ? count(ids.length, "problem") : ids.join(", "));
document.title = `${subject || "Results"} · judge`;
fill(byId("title"), subject || "Results");
const totals = Object.entries(report.course ? totalsOfClass(report.course) : totalsOfRun());
fill(
  byId("totals"),
  totals.map(([title, value]) => html("div", {}, html("dt", {}, title), html("dd", {}, value))),
);
const legend = Object.entries(MEANINGS).map(([verdict, meaning]) => `${verdict.replace("AC", "✓")} ${meaning}`);
fill(byId("legend"), [...legend, "blank: not run"].join(" · "));
if (report.findings) drawFindings(report.findings);
if (ids.length) {
  const buttons = ids.map((id, index) => html("button", { click: () => chooseProblem(index) }, id));
  fill(byId("problems"), buttons).hidden = ids.length === 1;
  byId("results").hidden = false;
  chooseProblem(0);
}
