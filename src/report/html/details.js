// The dialog that a cell opens.

/** The heading of each note that a test may have, in the order to show them. */
const NOTE_HEADINGS = {
  advice: "From the staff",
  diff: "Difference (- expected, + printed)",
  command: "Command",
  files: "Files",
  input: "Input",
  output: "Output",
  dialogue: "Dialogue (> from the submission, < to it)",
  stderr: "Standard error",
  hint: "Hint",
  timing: "Timing",
};

function openDialog(title, body) {
  fill(byId("details-title"), title);
  fill(byId("details-body"), body);
  byId("details").showModal();
}

/** A click on the backdrop has the dialog itself as its target. */
function closeOnBackdrop(event) {
  const dialog = byId("details");
  if (event.target === dialog) dialog.close();
}

function messageParagraph(text) {
  return html("p", { class: "message" }, text);
}

function classOfDiffLine(line) {
  if (line.startsWith("- ")) return "expected";
  if (line.startsWith("+ ")) return "printed";
  return null;
}

function noteSection(label, text) {
  const lines = [];
  for (const line of text.split("\n")) {
    const kind = label === "diff" ? classOfDiffLine(line) : null;
    lines.push(html("span", { class: kind }, `${line}\n`));
  }
  return html("section", { class: label }, html("h3", {}, NOTE_HEADINGS[label]), html("pre", {}, lines));
}

function figuresOf(cell, result) {
  if (cell.cpuMs === null) return "the details of a hidden test are withheld";
  const limit = rounded(result.limitMs / 1000);
  const mebibytes = (cell.kib / 1024).toFixed(1);
  return `${seconds(cell.cpuMs)} of ${limit} s · ${mebibytes} MiB`;
}

function aboutTest(problem, row, column) {
  const cell = row.cells[column];
  const isFailure = hasFailed(row, column);
  const notes = { ...cell.notes };
  // An input is stored once, with its test, and not with each failure.
  if (isFailure) notes.input ??= problem.tests[column].input;

  const outcome = ` ${MEANINGS[cell.verdict]} · ${figuresOf(cell, row.result)}`;
  const body = [html("p", {}, badge(cell.verdict), outcome)];
  if (notes.message) body.push(messageParagraph(notes.message));

  const labels = Object.keys(NOTE_HEADINGS).filter((label) => notes[label]);
  const sections = labels.map((label) => noteSection(label, notes[label]));
  body.push(html("div", { class: "parts" }, sections));

  if (isFailure && notes.message && !notes.input && !notes.command) {
    body.push(quiet("No excerpt of this test's input was kept."));
  }
  body.push(pictureOf(problem, notes.input, notes.message));
  return body;
}

function aboutRow({ result, student, reason }) {
  const facts = [student?.id, result?.submission, result?.language].filter(Boolean);
  if (student?.late) facts.push("late");
  if (result?.expected) facts.push(`expected: ${result.expected}`);

  const body = [quiet(facts.join(" · "))];
  if (reason) body.push(messageParagraph(reason));
  if (student?.notes) body.push(messageParagraph(student.notes));
  if (result) body.push(html("pre", {}, result.overview));
  return body;
}

function showTest(problem, row, column) {
  const title = `${row.label} · ${problem.tests[column].name}`;
  if (row.cells[column]) {
    openDialog(title, aboutTest(problem, row, column));
  } else {
    openDialog(title, [html("p", {}, "This test was not run."), aboutRow(row)]);
  }
}

function showRow(problem, row) {
  openDialog(`${row.label} · ${problem.id}`, aboutRow(row));
}
