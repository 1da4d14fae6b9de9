// What the students of a class have in common: a mistake, or their code.

const COMMONEST_SHOWN = 6;
const MEMBERS_SHOWN = 200;
const INPUT_WIDTH = 60;

function rowsOfGroup(problem, group) {
  return group.students.map((key) => problem.rowsByKey.get(key)).filter(Boolean);
}

function columnOfExample(problem, mistake) {
  return problem.tests.findIndex((test) => test.name === mistake.example);
}

/** The smallest input that is known to show it, on one line. */
function shortInputOf(problem, mistake) {
  const input = mistake.shrunk?.input ?? problem.tests[columnOfExample(problem, mistake)]?.input;
  if (!input) return null;
  const line = input.replaceAll("\n", " ⏎ ");
  return line.length > INPUT_WIDTH ? `${line.slice(0, INPUT_WIDTH)}…` : line;
}

/** What stands in backticks is the program's own text. */
function summaryOf(mistake) {
  const parts = mistake.summary.split("`");
  if (parts.length % 2 === 0) return mistake.summary;
  return parts.map((part, index) => (index % 2 === 1 ? html("code", {}, part) : part));
}

function mistakeItem(problem, mistake) {
  const size = mistake.students.length;
  const input = shortInputOf(problem, mistake);
  const facts = [mistake.failedTests, input ? [" · input ", html("code", {}, input)] : null];
  const bar = html("i", { style: `width: ${(100 * size) / problem.mistakes[0].students.length}%` });
  return html(
    "li",
    {},
    link(
      { ...NO_DIALOG, mistake: mistake.id },
      {},
      html("span", { class: "size", "aria-label": count(size, "student") }, html("b", {}, size), bar),
      badge(mistake.verdict),
      html("span", { class: "what" }, html("span", {}, summaryOf(mistake)), html("small", {}, facts)),
    ),
  );
}

function drawMistakes(problem, showsAll) {
  const { mistakes } = problem;
  const section = byId("mistakes");
  section.hidden = mistakes.length === 0;
  const sizes = mistakes.map((mistake) => mistake.students.length);
  const sharing = sumOf(sizes.filter((size) => size > 1));
  const tally = `${sharing} of the ${sumOf(sizes)} who failed share their mistake with another student`;

  const shown = showsAll ? mistakes : mistakes.slice(0, COMMONEST_SHOWN);
  const toggle = showsAll
    ? link({ mistakes: null }, {}, "Show only the commonest")
    : link({ mistakes: "all" }, {}, `Show all ${mistakes.length} mistakes`);
  fill(
    section,
    html("h2", {}, "What the class got wrong ", html("span", { class: "quiet" }, tally)),
    html("ol", {}, shown.map((mistake) => mistakeItem(problem, mistake))),
    mistakes.length > COMMONEST_SHOWN ? html("p", {}, toggle) : null,
  );
}

function memberList(rows, linkTo) {
  const items = rows.slice(0, MEMBERS_SHOWN).map((row) => html("li", {}, linkTo(row)));
  if (rows.length > MEMBERS_SHOWN) items.push(html("li", {}, `and ${rows.length - MEMBERS_SHOWN} more`));
  return html("ul", { class: "members" }, items);
}

/** The failure and the code are those of the `chosen` member, or else of the first. */
function showMistake(problem, mistake, chosen) {
  const members = rowsOfGroup(problem, mistake);
  const row = members.includes(chosen) ? chosen : members[0];
  const column = columnOfExample(problem, mistake);
  const linkToMember = (member) => link({ student: member.key }, { "aria-current": member === row }, member.label);
  const inGrid = link({ ...NO_DIALOG, show: mistake.id, find: null, page: null }, {}, "Show them in the grid");

  const content = [html("p", {}, mistake.failedTests, mistake.failedTests ? " · " : null, inGrid)];
  content.push(memberList(members, linkToMember));
  if (mistake.shrunk) {
    const heading = html("h3", { class: "test-name" }, "A shrunk input that shows it");
    content.push(html("article", { class: "shrunk" }, heading, aboutNotes(problem, { input: "", ...mistake.shrunk })));
  }
  const isCompileError = mistake.verdict === "CE" || column < 0;
  const heading = html("h3", { class: "test-name" }, linkToRow(row), isCompileError ? null : ` on ${mistake.example}`);
  const failure = isCompileError ? html("pre", {}, row.result.overview) : aboutTest(problem, row, column);
  content.push(html("article", {}, heading, failure));

  const title = [`${count(members.length, "student")}: `, summaryOf(mistake)];
  openDialog(title, besideSource(content, row, complaintsOf(row, [column])));
}

/** Who else has this row's mistake, or its code. */
function aboutCompany(problem, row) {
  const hasRow = (group) => group.students.includes(row.key);
  const company = [];
  const mistake = problem.mistakes.find(hasRow);
  if (mistake?.students.length > 1) {
    const others = count(mistake.students.length - 1, "other student");
    company.push(html("p", {}, link({ test: null, mistake: mistake.id }, {}, `The same mistake as ${others}`)));
  }
  const copies = problem.identical.find(hasRow);
  if (copies) {
    const others = rowsOfGroup(problem, copies).filter((other) => other !== row);
    company.push(html("p", {}, "The same code, apart from comments and spacing, as:"), memberList(others, linkToRow));
  }
  return company;
}

function drawIdentical(problem) {
  const section = byId("identical");
  section.hidden = problem.identical.length === 0;
  fill(
    section,
    html("h2", {}, "The same code, apart from comments and spacing"),
    problem.identical.map((group) => memberList(rowsOfGroup(problem, group), linkToRow)),
    quiet("This is no proof of copying: short programs can be the same by chance, and so can untouched starter code."),
  );
}
