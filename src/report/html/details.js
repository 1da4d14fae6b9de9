// The dialog that a cell opens.

const PARTS = {
  diff: "Difference (- expected, + printed)",
  input: "Input",
  output: "Output",
  dialogue: "Dialogue (> from the submission, < to it)",
  stderr: "Standard error",
  hint: "Hint",
  timing: "Timing",
};

function openDialog(title, ...body) {
  fill(byId("details-title"), title);
  fill(byId("details-body"), ...body);
  byId("details").showModal();
}

function excerpt(part, text) {
  const kindOf = (line) => (part === "diff" ? { "- ": "expected", "+ ": "printed" }[line.slice(0, 2)] : null);
  const lines = text.split("\n").map((line) => html("span", { class: kindOf(line) }, `${line}\n`));
  return html("section", { class: part }, html("h3", {}, PARTS[part]), html("pre", {}, lines));
}

function showTest(problem, row, column) {
  const test = problem.tests[column];
  const cell = row.cells[column];
  const title = `${row.label} · ${test.name}`;
  if (!cell) return openDialog(title, html("p", {}, "This test was not run."), aboutRow(row));
  const hasFailed = cell.verdict !== "AC";
  const notes = { input: hasFailed && test.input, ...cell.notes };
  const figures =
    cell.cpuMs === null
      ? "the details of a hidden test are withheld"
      : `${seconds(cell.cpuMs)} of ${rounded(row.result.limitMs / 1000)} s · ${(cell.kib / 1024).toFixed(1)} MiB`;
  openDialog(
    title,
    html("p", {}, badge(cell.verdict), ` ${MEANINGS[cell.verdict]} · ${figures}`),
    notes.message && html("p", { class: "message" }, notes.message),
    html(
      "div",
      { class: "parts" },
      Object.keys(PARTS).map((part) => (notes[part] ? excerpt(part, notes[part]) : null)),
    ),
    hasFailed && notes.message && !notes.input && quiet("No excerpt of this test's input was kept."),
    pictureOf(problem, notes.input, notes.message),
  );
}

function aboutRow({ result, student, reason }) {
  const facts = [student?.id, result?.submission, result?.language, student?.late && "late"];
  return [
    quiet([...facts, result?.expected && `expected: ${result.expected}`].filter(Boolean).join(" · ")),
    reason && html("p", { class: "message" }, reason),
    student?.notes && html("p", { class: "message" }, student.notes),
    result && html("pre", {}, result.overview),
  ];
}

const showRow = (problem, row) => openDialog(`${row.label} · ${problem.id}`, aboutRow(row));

// A click on the backdrop has the dialog itself as its target.
byId("details").addEventListener("click", ({ target }) => target === byId("details") && target.close());
