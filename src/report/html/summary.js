// What concerns the report as a whole: its title, its totals and its findings.

const PROBLEMS_NAMED_IN_TITLE = 3;

function subjectOf({ course, problems }) {
  if (course) return course.assignment;
  if (problems.length > PROBLEMS_NAMED_IN_TITLE) return count(problems.length, "problem");
  return problems.map((problem) => problem.id).join(", ");
}

function drawTitle(report) {
  const title = subjectOf(report) || "Results";
  document.title = `${title} · judge`;
  fill(byId("title"), title);
}

function meanOf(values) {
  return sumOf(values) / values.length;
}

function medianOf(sorted) {
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

function totalsOfClass(course) {
  const grades = gradesOf(course).sort((first, second) => first - second);
  const outOfFullMarks = (grade) => `${rounded(grade)} / ${rounded(course.fullMarks)}`;
  const hasGrades = grades.length > 0;
  return {
    Students: course.students.length,
    "Not graded": course.students.length - grades.length,
    Late: course.students.filter((student) => student.late).length,
    Mean: hasGrades ? outOfFullMarks(meanOf(grades)) : "–",
    Median: hasGrades ? outOfFullMarks(medianOf(grades)) : "–",
  };
}

function totalsOfRun({ results, skipped, findings }) {
  const totals = { Submissions: results.length };
  const goal = results.some((result) => result.expected) ? "As expected" : "Accepted";
  totals[goal] = results.filter((result) => result.isGood).length;
  if (skipped.length > 0) totals.Skipped = skipped.length;
  if (findings) {
    totals.Errors = findings.filter((finding) => finding.severity === "error").length;
    totals.Warnings = findings.filter((finding) => finding.severity === "warning").length;
  }
  return totals;
}

function drawTotals(report) {
  const totals = report.course ? totalsOfClass(report.course) : totalsOfRun(report);
  const items = [];
  for (const [title, value] of Object.entries(totals)) {
    items.push(html("div", {}, html("dt", {}, title), html("dd", {}, value)));
  }
  fill(byId("totals"), items);
}

function findingArticle({ severity, code, place, text }) {
  const severityBadge = html("span", { class: `badge ${severity}` }, severity);
  const heading = html("p", {}, severityBadge, " ", html("b", {}, code), " ", html("code", {}, place));
  return html("article", {}, heading, html("pre", {}, text));
}

function drawFindings(findings) {
  const section = byId("findings");
  fill(section, html("h2", {}, count(findings.length, "finding")), findings.map(findingArticle));
  section.hidden = false;
}
