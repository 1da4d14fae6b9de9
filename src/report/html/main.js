// Starts the page.

function drawLegend() {
  const items = VERDICTS.map((verdict) => `${symbolOf(verdict)} ${MEANINGS[verdict]}`);
  items.push("blank: not run");
  fill(byId("legend"), items.join(" · "));
}

function startProblem(report, problem) {
  for (const [index, button] of Array.from(byId("problems").children).entries()) {
    button.setAttribute("aria-pressed", report.problems[index] === problem);
  }
  completeProblem(problem, report);
  drawScores(problem, report.course);
  drawTimes(problem);
  drawMostFailed(problem, showFailuresOf);
  drawIdentical(problem);
  startGrid(problem, report.course);
}

/** Draws what has changed in the address. */
function followAddress(report) {
  let listsAllMistakes = null;
  function draw() {
    const view = currentView();
    const problem = report.problems.find(({ key }) => key === view.get("problem")) ?? report.problems[0];
    const isNew = problem !== grid.problem;
    if (isNew) startProblem(report, problem);
    if (isNew || view.has("mistakes") !== listsAllMistakes) {
      listsAllMistakes = view.has("mistakes");
      drawMistakes(problem, listsAllMistakes);
    }
    drawGrid(view);
    drawDialog(problem, view);
  }
  window.addEventListener("hashchange", draw);
  draw();
}

function drawResults(report) {
  const buttons = [];
  for (const problem of report.problems) {
    const afresh = { ...NO_DIALOG, problem: problem.key, show: null, tests: null, sort: null, page: null };
    buttons.push(html("button", { click: () => goTo(afresh) }, problem.id));
  }
  fill(byId("problems"), buttons);
  byId("problems").hidden = buttons.length === 1;
  byId("results").hidden = false;
  listenToGrid();
  listenToDialog();
  followAddress(report);
}

function main() {
  const report = readReport();
  drawTitle(report);
  drawTotals(report);
  drawLegend();
  if (report.findings) drawFindings(report.findings);
  if (report.problems.length > 0) drawResults(report);
}

main();
