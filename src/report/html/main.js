// Starts the page.

function drawLegend() {
  const items = VERDICTS.map((verdict) => `${symbolOf(verdict)} ${MEANINGS[verdict]}`);
  items.push("blank: not run");
  fill(byId("legend"), items.join(" · "));
}

function chooseProblem(report, chosenIndex) {
  const buttons = Array.from(byId("problems").children);
  for (const [index, button] of buttons.entries()) {
    button.setAttribute("aria-pressed", index === chosenIndex);
  }

  const problem = report.problems[chosenIndex];
  // A problem's rows are made when it is first chosen, so that a large report opens quickly.
  problem.rows ??= rowsOf(problem, report);
  drawScores(problem, report.course);
  drawTimes(problem);
  drawMostFailed(problem, showFailuresOf);
  startGrid(problem, report.course);
}

function drawResults(report) {
  const buttons = [];
  for (const [index, problem] of report.problems.entries()) {
    buttons.push(html("button", { click: () => chooseProblem(report, index) }, problem.id));
  }
  fill(byId("problems"), buttons);
  byId("problems").hidden = buttons.length === 1;
  byId("results").hidden = false;
  chooseProblem(report, 0);
}

function main() {
  const report = readReport();
  listenToGrid();
  byId("details").addEventListener("click", closeOnBackdrop);
  drawTitle(report);
  drawTotals(report);
  drawLegend();
  if (report.findings) drawFindings(report.findings);
  if (report.problems.length > 0) drawResults(report);
}

main();
