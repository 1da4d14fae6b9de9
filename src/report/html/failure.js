// What is shown of one test that was run.

/** The heading of each note that a test may have, in the order to show them. */
const NOTE_HEADINGS = {
  advice: "From the staff",
  diff: "Difference (- expected, + printed)",
  command: "Command",
  files: "Files",
  case: "The case that failed",
  near: "The input for the wrong line",
  input: "Input",
  path: "The whole input is in",
  answer: "Expected",
  output: "Output",
  dialogue: "Dialogue (> from the submission, < to it)",
  stderr: "Standard error",
  hint: "Hint",
  timing: "Timing",
};
const EMPTY = "(empty)";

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

/** An input of null is one of which no excerpt was kept. */
function aboutNotes(problem, given) {
  const notes = { ...given };
  if (notes.input === "" && !notes.command) notes.input = EMPTY;
  if (notes.answer) notes.output ??= EMPTY;

  const labels = Object.keys(NOTE_HEADINGS).filter((label) => notes[label]);
  const isInputLost = notes.input === null && notes.message && !notes.command;
  return [
    notes.message ? messageParagraph(notes.message) : null,
    html("div", { class: "parts" }, labels.map((label) => noteSection(label, notes[label]))),
    isInputLost ? quiet("No excerpt of this test's input was kept.") : null,
    pictureOf(problem, notes.input, notes.message),
  ];
}

function figuresOf(cell, result) {
  if (cell.cpuMs === null) return cell.notes?.message ? "not run" : "the details of a hidden test are withheld";
  const limit = rounded(result.limitMs / 1000);
  const mebibytes = (cell.kib / 1024).toFixed(1);
  return `${seconds(cell.cpuMs)} of ${limit} s · ${mebibytes} MiB`;
}

/** An input is stored once, with its test, and not with each failure. */
function notesOf(problem, row, column) {
  const notes = row.cells[column].notes ?? {};
  return hasFailed(row, column) ? { input: problem.tests[column].input, ...notes } : notes;
}

function aboutTest(problem, row, column) {
  const cell = row.cells[column];
  const outcome = ` ${MEANINGS[cell.verdict]} · ${figuresOf(cell, row.result)}`;
  return [html("p", {}, badge(cell.verdict), outcome), aboutNotes(problem, notesOf(problem, row, column))];
}

/** All the text that may name a line of the row's code, on these tests. */
function complaintsOf(row, columns) {
  const ofTests = columns.flatMap((column) => {
    const { message, stderr, hint, output } = row.cells[column]?.notes ?? {};
    return [message, stderr, hint, output];
  });
  return [row.result?.cause, ...ofTests].join("\n");
}
