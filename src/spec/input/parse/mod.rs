//! Turns the text of a spec into its tree. This file has the blocks.

mod conditions;
mod cursor;
mod expression;
mod line;
mod names;

use std::collections::{BTreeMap, HashMap};

use self::cursor::Cursor;
use super::syntax::{Expression, Extent, Repeat, Spec, Statement, VariableId};
use crate::spec::SpecError;

const DEEPEST: usize = 12;
const MOST_LINES: usize = 1000;
const COLUMNS_OF_A_TAB: usize = 4;
/// `judge init spec` marks with this what it has had to guess.
pub const GUESS_MARK: &str = "# guessed";
const KEYWORDS: [&str; 13] = [
    "repeat", "until", "require", "group", "if", "elif", "else", "in", "for", "and", "or", "not",
    "decimals",
];

type Parsed<T> = Result<T, SpecError>;

#[derive(Clone, Copy)]
struct SourceLine<'a> {
    number: usize,
    indent: usize,
    text: &'a str,
}

/// The lines that are still to be read, without the empty ones and the comments.
type Lines<'a> = std::iter::Peekable<std::vec::IntoIter<SourceLine<'a>>>;

#[derive(Default)]
struct Parser {
    spec: Spec,
    groups_in_force: Vec<String>,
    names: BTreeMap<String, VariableId>,
    /// By a counter, what its name meant before.
    shadowed: HashMap<VariableId, VariableId>,
    /// These two hold what lies round the present line, the outermost first.
    blocks: Vec<OpenBlock>,
    repeats: Vec<OpenRepeat>,
    blocks_begun: usize,
    operands_in_line: usize,
}

struct OpenBlock {
    id: usize,
    first_field: usize,
    is_conditional: bool,
}

struct OpenRepeat {
    id: usize,
    count: Option<Expression>,
}

pub fn parse(text: &str, groups_in_force: &[String]) -> Parsed<Spec> {
    let mut lines = Vec::new();
    for (number, text) in (1..).zip(text.lines()) {
        let spaces = text
            .chars()
            .take_while(|character| character.is_whitespace());
        let indent = spaces
            .map(|space| if space == '\t' { COLUMNS_OF_A_TAB } else { 1 })
            .sum();
        if !Cursor::new(number, text).is_at_end() {
            lines.push(SourceLine {
                number,
                indent,
                text,
            });
        }
        if lines.len() > MOST_LINES {
            return Err(SpecError::new(
                number,
                format!("a spec may have {MOST_LINES} lines at most"),
            ));
        }
    }
    let Some(indent) = lines.first().map(|first| first.indent) else {
        let help = "describe each line of the input on a line of its own, as in n: 1..100";
        return Err(SpecError::new(1, "this spec describes nothing").with_help(help));
    };
    let mut parser = Parser {
        groups_in_force: groups_in_force.to_vec(),
        ..Parser::default()
    };
    let mut lines = lines.into_iter().peekable();
    parser.spec.body = parser.statements(&mut lines, indent)?;
    if let Some(stray) = lines.next() {
        return Err(misplaced(stray));
    }
    parser.spec.has_guesses = text.contains(GUESS_MARK);
    Ok(parser.spec)
}

/// As a spec writes it.
pub fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""))
}

fn misplaced(line: SourceLine<'_>) -> SpecError {
    let help = "indent the lines of a block equally, and end the line above a block with a colon";
    SpecError::new(line.number, "this line is indented unlike those round it").with_help(help)
}

impl Parser {
    fn statements(&mut self, lines: &mut Lines<'_>, indent: usize) -> Parsed<Vec<Statement>> {
        let mut body = Vec::new();
        while let Some(line) = lines.next_if(|line| line.indent >= indent) {
            if line.indent > indent {
                return Err(misplaced(line));
            }
            let cursor = &mut self.cursor_on(line);
            if cursor.take_word("require") {
                self.conditions(cursor, None, &mut body)?;
            } else if cursor.take_word("group") {
                let name = self.group_name(cursor)?;
                self.conditions(cursor, Some(name), &mut body)?;
            } else if cursor.take_word("repeat") {
                body.push(self.repeat(cursor, lines, indent)?);
            } else if cursor.take_word("if") {
                body.push(self.branches(cursor, lines, indent)?);
            } else if cursor.take("one of") {
                body.push(self.alternatives(cursor, lines, indent)?);
            } else if matches!(cursor.peek_word(), Some("else" | "elif")) {
                return Err(cursor.error("no `if` stands before this"));
            } else {
                body.push(Statement::Line(self.line_of_fields(cursor)?));
            }
        }
        Ok(body)
    }

    fn cursor_on<'a>(&mut self, line: SourceLine<'a>) -> Cursor<'a> {
        self.operands_in_line = 0;
        Cursor::new(line.number, line.text)
    }

    /// It may be anything that a folder of tests is called.
    fn group_name(&mut self, cursor: &mut Cursor<'_>) -> Parsed<String> {
        let name = cursor.rest().split_once(':').map(|(name, _)| name);
        let Some(name) = name.filter(|name| !name.is_empty()) else {
            return Err(cursor
                .expected("a name and a colon")
                .with_help("write it like group small: n <= 100"));
        };
        cursor.take(name);
        cursor.take(":");
        let name = name.trim().trim_matches('"').to_owned();
        if !self.spec.groups.contains(&name) {
            self.spec.groups.push(name.clone());
        }
        Ok(name)
    }

    /// Reads the colon that ends the line above a block, and gives the block's indent.
    fn indent_below(
        &self,
        cursor: &mut Cursor<'_>,
        lines: &mut Lines<'_>,
        indent: usize,
    ) -> Parsed<usize> {
        cursor.require(":")?;
        if self.blocks.len() == DEEPEST {
            return Err(cursor.error(format!("blocks may nest {DEEPEST} deep at most")));
        }
        match lines.peek() {
            Some(first) if first.indent > indent && cursor.is_at_end() => Ok(first.indent),
            _ => Err(cursor
                .error("no block follows")
                .with_help("put its lines below this one, and indent them")),
        }
    }

    fn in_block<T>(
        &mut self,
        is_conditional: bool,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        self.blocks_begun += 1;
        self.blocks.push(OpenBlock {
            id: self.blocks_begun,
            first_field: self.spec.fields.len(),
            is_conditional,
        });
        let parsed = parse(self)?;
        self.blocks.pop();
        Ok(parsed)
    }

    fn add_open_block(&mut self, alternatives: Vec<usize>) -> usize {
        self.spec.alternatives.push(alternatives);
        self.spec.alternatives.len() - 1
    }

    fn repeat(
        &mut self,
        cursor: &mut Cursor<'_>,
        lines: &mut Lines<'_>,
        indent: usize,
    ) -> Parsed<Statement> {
        let extent = self.extent(cursor)?;
        let inner = self.indent_below(cursor, lines, indent)?;
        let rounds = match &extent {
            Extent::Counted(rounds) => Some(rounds),
            Extent::Until { .. } => None,
        };
        let first_variable = self.spec.variables.len();
        self.repeats.push(OpenRepeat {
            id: self.blocks_begun + 1,
            count: rounds.map(|rounds| rounds.count.clone()),
        });
        let body = self.in_block(false, |parser| parser.statements(lines, inner))?;
        self.repeats.pop();
        if let Some(counter) = rounds.and_then(|rounds| rounds.counter) {
            self.forget_counter(counter);
        }
        Ok(Statement::Repeat(Box::new(Repeat {
            line: cursor.line,
            extent,
            body,
            variables: (first_variable..self.spec.variables.len()).collect(),
        })))
    }

    fn extent(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Extent> {
        let header = cursor
            .rest()
            .split([':', '#', '"'])
            .next()
            .unwrap_or_default();
        if !header.split_whitespace().any(|word| word == "until") {
            return self.rounds(cursor).map(Extent::Counted);
        }
        let mut rounds = None;
        if !cursor.take_word("until") {
            rounds = Some(self.count_or_bounds(cursor)?);
            cursor.require("until")?;
        }
        let last_line = cursor.string()?;
        if last_line.is_none() && !cursor.take_word("end") {
            return Err(cursor.expected("`end`, or the last line in quotes"));
        }
        let most = rounds.as_ref().and_then(|rounds| rounds.high.as_constant());
        self.spec.open_rounds.push(most);
        Ok(Extent::Until {
            open_block: self.add_open_block(Vec::new()),
            last_line,
            rounds,
        })
    }

    fn branches(
        &mut self,
        cursor: &mut Cursor<'_>,
        lines: &mut Lines<'_>,
        indent: usize,
    ) -> Parsed<Statement> {
        let test = self.disjunction(cursor)?;
        self.refuse_lists_in(&test, cursor)?;
        let inner = self.indent_below(cursor, lines, indent)?;
        let then = self.in_block(true, |parser| parser.statements(lines, inner))?;

        let goes_on = |line: &SourceLine<'_>| {
            line.indent == indent
                && matches!(Cursor::new(0, line.text).peek_word(), Some("else" | "elif"))
        };
        let mut otherwise = Vec::new();
        if let Some(line) = lines.next_if(goes_on) {
            let next = &mut self.cursor_on(line);
            otherwise = if next.word() == Some("elif") {
                self.in_block(true, |parser| {
                    Ok(vec![parser.branches(next, lines, indent)?])
                })?
            } else {
                let inner = self.indent_below(next, lines, indent)?;
                self.in_block(true, |parser| parser.statements(lines, inner))?
            };
        }
        Ok(Statement::If {
            line: cursor.line,
            test,
            then,
            otherwise,
        })
    }

    fn alternatives(
        &mut self,
        cursor: &mut Cursor<'_>,
        lines: &mut Lines<'_>,
        indent: usize,
    ) -> Parsed<Statement> {
        let inner = self.indent_below(cursor, lines, indent)?;
        let mut alternatives = Vec::new();
        while let Some(line) = lines.next_if(|line| line.indent > indent) {
            let cursor = &mut self.cursor_on(line);
            if line.indent != inner
                || cursor
                    .peek_word()
                    .is_some_and(|word| KEYWORDS.contains(&word))
            {
                let help =
                    "put a condition below the block; for several lines, use a field and `if`";
                return Err(cursor
                    .error("each alternative is one line of fields")
                    .with_help(help));
            }
            alternatives.push(self.in_block(true, |parser| parser.line_of_fields(cursor))?);
        }
        Ok(Statement::OneOf {
            open_block: self.add_open_block(alternatives.iter().map(|line| line.line).collect()),
            lines: alternatives,
        })
    }
}
