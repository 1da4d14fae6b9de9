// A submission's code, coloured, with the lines marked that a failure names.

/** By the letter with which a piece of a file begins. */
const TOKEN_CLASSES = { k: "keyword", t: "type", n: "number", s: "string", c: "comment" };
/** As in `a.c:7`, Python's `"a.py", line 7` and a shell's `a.sh: line 7`. */
const AFTER_FILE_NAME = /^(?::|", line |: line )(\d+)/;

function linesNamedIn(text, file) {
  const [, ...afterEachMention] = text.split(file.name.split("/").at(-1));
  return new Set(afterEachMention.map((rest) => Number(AFTER_FILE_NAME.exec(rest)?.[1])));
}

/** The nodes of each line. */
function colouredLines(file) {
  const lines = [[]];
  for (const piece of file.pieces) {
    const kind = TOKEN_CLASSES[piece[0]];
    for (const [index, text] of piece.slice(1).split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (text) lines.at(-1).push(kind ? html("span", { class: kind }, text) : text);
    }
  }
  if (lines.at(-1).length === 0) lines.pop();
  return lines;
}

function sourceFile(file, complaints) {
  const named = linesNamedIn(complaints, file);
  const list = html("ol", {});
  for (const [index, nodes] of colouredLines(file).entries()) {
    const marks = named.has(index + 1) ? { class: "named", title: "The failure names this line" } : {};
    list.append(html("li", marks, nodes));
  }
  return [html("h3", {}, file.name), list, file.cut ? quiet("The rest of this file was not kept.") : null];
}

/** Puts the row's code beside `content`. `complaints` is the text in which to look for its lines. */
function besideSource(content, row, complaints) {
  const files = row.result?.code ?? [];
  if (files.length === 0) return content;
  const source = html("div", { class: "source", tabindex: 0 }, files.map((file) => sourceFile(file, complaints)));
  return html("div", { class: "beside" }, html("div", {}, content), source);
}
