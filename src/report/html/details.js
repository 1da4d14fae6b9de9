// The dialog: one test, all the failures of one row, or one mistake.

const FAILURES_IN_FULL = 20;

function openDialog(title, body) {
  const dialog = byId("details");
  fill(byId("details-title"), title);
  fill(byId("details-body"), body);
  dialog.classList.toggle("wide", dialog.querySelector(".source") !== null);
  if (dialog.open) {
    dialog.querySelector("form button").focus();
  } else {
    dialog.showModal();
  }
  dialog.scrollTop = 0;
  const namedLine = dialog.querySelector(".source .named");
  const source = namedLine?.closest(".source");
  if (source) source.scrollTop = namedLine.offsetTop - source.clientHeight / 2;
}

function listenToDialog() {
  const dialog = byId("details");
  // A selection that is dragged out of the dialog also ends in a click on the backdrop.
  let wasPressedOutside = false;
  dialog.addEventListener("pointerdown", (event) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    wasPressedOutside = event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom;
  });
  dialog.addEventListener("click", (event) => {
    if (event.target === dialog && wasPressedOutside) goTo(NO_DIALOG);
  });
  for (const [target, kind] of [[dialog, "cancel"], [dialog.querySelector("form"), "submit"]]) {
    target.addEventListener(kind, (event) => {
      event.preventDefault();
      goTo(NO_DIALOG);
    });
  }
}

function factsOf({ result, student }) {
  const facts = [student?.id, student?.team, result?.submission, result?.language].filter(Boolean);
  if (student?.late) facts.push("late");
  if (result?.expected) facts.push(`expected: ${result.expected}`);
  return quiet(facts.join(" · "));
}

function aboutRow(problem, row) {
  const { result, student, reason } = row;
  const body = [factsOf(row)];
  if (student?.change) {
    const grade = student.grade === null ? "No grade" : `Grade ${rounded(student.grade)}`;
    body.push(html("p", { class: "change" }, `${grade}: ${student.change}`));
  }
  if (reason) body.push(messageParagraph(reason));
  if (student?.notes) body.push(messageParagraph(student.notes));
  if (result) body.push(html("pre", {}, result.overview));
  if (row.slowestMs !== null) {
    body.push(quiet(`Slowest test: ${problem.tests[row.slowestColumn].name}, ${seconds(row.slowestMs)}`));
  }
  return [body, aboutCompany(problem, row)];
}

function failuresOf(problem, row, columns) {
  const articles = [];
  for (const column of columns.slice(0, FAILURES_IN_FULL)) {
    const name = problem.tests[column].name;
    const heading = html("h3", { class: "test-name" }, link({ test: name }, {}, name));
    articles.push(html("article", {}, heading, aboutTest(problem, row, column)));
  }
  const leftOut = columns.length - articles.length;
  return [articles, leftOut > 0 ? quiet(`… and ${leftOut} more failed.`) : null];
}

function showRow(problem, row) {
  const failed = [...problem.tests.keys()].filter((column) => hasFailed(row, column));
  const content = [aboutRow(problem, row), failuresOf(problem, row, failed)];
  openDialog(`${row.label} · ${problem.id}`, besideSource(content, row, complaintsOf(row, failed)));
}

function showTest(problem, row, column) {
  const content = row.cells[column]
    ? [aboutTest(problem, row, column), html("p", {}, linkToRow(row, `Everything about ${row.label}`))]
    : [html("p", {}, "This test was not run."), aboutRow(problem, row)];
  const title = `${row.label} · ${problem.tests[column].name}`;
  openDialog(title, besideSource(content, row, complaintsOf(row, [column])));
}

function drawDialog(problem, view) {
  const row = problem.rowsByKey.get(view.get("student"));
  const column = problem.tests.findIndex((test) => test.name === view.get("test"));
  const mistake = problem.mistakes.find(({ id }) => id === view.get("mistake"));
  if (mistake) {
    showMistake(problem, mistake, row);
  } else if (row && column >= 0) {
    showTest(problem, row, column);
  } else if (row) {
    showRow(problem, row);
  } else if (view.has("student") || view.has("mistake")) {
    openDialog("Not in this report", html("p", {}, "The address is from another report, or from before a regrade."));
  } else {
    byId("details").close();
  }
}
