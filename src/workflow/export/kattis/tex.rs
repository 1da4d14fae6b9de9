//! A statement in the TeX of the Kattis format, from Markdown or from Polygon's TeX.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

pub const START_OF_POLYGON_STATEMENT: &str = r"\begin{problem}";
const POLYGON_SECTIONS: [(&str, &str); 6] = [
    (r"\InputFile", "Input"),
    (r"\OutputFile", "Output"),
    (r"\Interaction", "Interaction"),
    (r"\Scoring", "Scoring"),
    (r"\Notes", "Notes"),
    (r"\Note", "Note"),
];
/// pdflatex knows no such characters in text.
const SYMBOLS: [(char, &str); 14] = [
    ('≤', r"\le"),
    ('≥', r"\ge"),
    ('≠', r"\ne"),
    ('≈', r"\approx"),
    ('×', r"\times"),
    ('·', r"\cdot"),
    ('⋅', r"\cdot"),
    ('−', "-"),
    ('→', r"\to"),
    ('∞', r"\infty"),
    ('∈', r"\in"),
    ('⊕', r"\oplus"),
    ('√', r"\surd"),
    ('π', r"\pi"),
];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉";

#[derive(Default)]
pub struct Converted {
    pub tex: String,
    /// As the statement names them.
    pub figures: Vec<String>,
    pub has_html: bool,
    /// The text in there is not shown: the title, which the heading has, or a figure's description.
    is_silent: bool,
    is_in_code_block: bool,
    is_at_first_cell: bool,
    /// Where each link that is open leads.
    links: Vec<String>,
}

pub fn heading(title: &str) -> String {
    format!("\\problemname{{{}}}\n\n", escaped(title))
}

pub fn of_markdown(markdown: &str, title: &str) -> Converted {
    let mut converted = Converted {
        tex: heading(title),
        ..Converted::default()
    };
    let events = Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES);
    for (position, event) in events.enumerate() {
        match event {
            Event::Start(Tag::Heading {
                level: HeadingLevel::H1,
                ..
            }) if position == 0 => converted.is_silent = true,
            Event::End(TagEnd::Heading(_) | TagEnd::Image) if converted.is_silent => {
                converted.is_silent = false
            }
            _ if converted.is_silent => {}
            event => {
                let more = converted.tex_for(event);
                converted.tex += &more;
            }
        }
    }
    converted
}

impl Converted {
    fn tex_for(&mut self, event: Event<'_>) -> String {
        match event {
            Event::Start(tag) => self.start_of(tag),
            Event::End(tag) => self.end_of(tag),
            // Nothing else could end the block.
            Event::Text(text) if self.is_in_code_block => {
                text.replace(r"\end{verbatim}", r"\end {verbatim}")
            }
            Event::Text(text) | Event::FootnoteReference(text) => escaped(&text),
            Event::Html(text) | Event::InlineHtml(text) => {
                self.has_html = true;
                escaped(&text)
            }
            Event::Code(code) => format!(r"\texttt{{{}}}", escaped(&code).replace("--", "-{}-")),
            Event::InlineMath(formula) => format!("${}$", with_symbols_spelt(&formula)),
            Event::DisplayMath(formula) => format!(r"\[{}\]", with_symbols_spelt(&formula)),
            Event::SoftBreak => "\n".to_owned(),
            Event::HardBreak => "\\newline\n".to_owned(),
            Event::Rule => "\\bigskip\n\n".to_owned(),
            Event::TaskListMarker(_) => String::new(),
        }
    }

    fn start_of(&mut self, tag: Tag<'_>) -> String {
        match tag {
            Tag::Heading {
                level: HeadingLevel::H1 | HeadingLevel::H2,
                ..
            } => r"\section*{",
            Tag::Heading { .. } => r"\subsection*{",
            Tag::BlockQuote(_) => "\\begin{quote}\n",
            Tag::CodeBlock(_) => {
                self.is_in_code_block = true;
                "\\begin{verbatim}\n"
            }
            Tag::List(None) => "\\begin{itemize}\n",
            Tag::List(Some(_)) => "\\begin{enumerate}\n",
            Tag::Item => r"\item{} ",
            Tag::Emphasis => r"\emph{",
            Tag::Strong => r"\textbf{",
            Tag::Table(columns) => {
                return format!(
                    "\\begin{{tabular}}{{|{}}}\n\\hline\n",
                    "l|".repeat(columns.len())
                );
            }
            Tag::TableHead | Tag::TableRow => {
                self.is_at_first_cell = true;
                ""
            }
            Tag::TableCell if std::mem::take(&mut self.is_at_first_cell) => "",
            Tag::TableCell => " & ",
            Tag::Link { dest_url, .. } => {
                self.links.push(dest_url.into_string());
                ""
            }
            Tag::Image { dest_url, .. } => {
                self.is_silent = true;
                self.figures.push(dest_url.to_string());
                return format!(r"\includegraphics[width=0.6\textwidth]{{{dest_url}}}");
            }
            _ => "",
        }
        .to_owned()
    }

    fn end_of(&mut self, tag: TagEnd) -> String {
        match tag {
            TagEnd::Paragraph | TagEnd::HtmlBlock => "\n\n",
            TagEnd::Heading(_) => "}\n\n",
            TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
            TagEnd::CodeBlock => {
                self.is_in_code_block = false;
                "\\end{verbatim}\n\n"
            }
            TagEnd::List(false) => "\\end{itemize}\n\n",
            TagEnd::List(true) => "\\end{enumerate}\n\n",
            TagEnd::Item => "\n",
            TagEnd::Emphasis | TagEnd::Strong => "}",
            TagEnd::Table => "\\end{tabular}\n\n",
            TagEnd::TableHead | TagEnd::TableRow => " \\\\ \\hline\n",
            TagEnd::Link => {
                return format!(
                    r" (\texttt{{{}}})",
                    escaped(&self.links.pop().unwrap_or_default())
                );
            }
            _ => "",
        }
        .to_owned()
    }
}

fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!(r"\{letter}"),
        '\\' => r"\textbackslash{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        '<' | '>' | '|' => format!("${letter}$"),
        _ => {
            formula_for(letter).map_or_else(|| letter.to_string(), |formula| format!("${formula}$"))
        }
    };
    let mut tex = String::new();
    for piece in text.chars().map(escape) {
        // Two formulas in a row would read as the start of a displayed one.
        if piece.starts_with('$') && tex.ends_with('$') {
            tex += "{}";
        }
        tex += &piece;
    }
    tex
}

fn with_symbols_spelt(formula: &str) -> String {
    let spell =
        |letter: char| formula_for(letter).map_or_else(|| letter.to_string(), |spelt| spelt + " ");
    formula.chars().map(spell).collect()
}

fn formula_for(letter: char) -> Option<String> {
    let digit_in = |digits: &str| digits.chars().position(|digit| digit == letter);
    let symbol = SYMBOLS.iter().find(|(symbol, _)| *symbol == letter);
    symbol
        .map(|(_, formula)| (*formula).to_owned())
        .or_else(|| digit_in(SUPERSCRIPTS).map(|digit| format!("{{}}^{digit}")))
        .or_else(|| digit_in(SUBSCRIPTS).map(|digit| format!("{{}}_{digit}")))
}

/// Its title and limits stand on the line that begins it. Kattis adds the examples by itself.
pub fn of_polygon(text: &str, title: &str) -> String {
    let mut tex = heading(title);
    let mut is_in_examples = false;
    for line in text.lines() {
        let command = line.trim();
        is_in_examples |= command.starts_with(r"\begin{example");
        let is_left_out = is_in_examples
            || command.starts_with(START_OF_POLYGON_STATEMENT)
            || [r"\end{problem}", r"\Example", r"\Examples"].contains(&command);
        is_in_examples &= !command.contains(r"\end{example");
        match POLYGON_SECTIONS.iter().find(|(own, _)| *own == command) {
            _ if is_left_out => {}
            Some((_, section)) => tex += &format!("\\section*{{{section}}}\n"),
            None => tex += &format!("{line}\n"),
        }
    }
    tex
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_formulas_stay_formulas() {
        let markdown =
            "# Title\n\n50% of `a_1` \\input{x} ≤ 10¹⁸, $n ≤ 10^5$.\n\n![cat](cat.png)\n";
        let converted = of_markdown(markdown, "A & B");
        assert_eq!(
            converted.tex,
            "\\problemname{A \\& B}\n\n\
             50\\% of \\texttt{a\\_1} \\textbackslash{}input\\{x\\} $\\le$ 10${}^1${}${}^8$, $n \\le  10^5$.\n\n\
             \\includegraphics[width=0.6\\textwidth]{cat.png}\n\n"
        );
        assert_eq!(converted.figures, ["cat.png"]);
    }

    #[test]
    fn a_polygon_statement_loses_its_frame_and_its_examples() {
        let polygon = "\\begin{problem}{Sum}{stdin}{stdout}{1 second}{256 MB}\nAdd.\n\\InputFile\nTwo.\n\
                       \\Example\n\\begin{example}\n\\exmp{1 2}{3}\n\\end{example}\n\\Note\nEasy.\n\\end{problem}\n";
        assert_eq!(
            of_polygon(polygon, "Sum"),
            "\\problemname{Sum}\n\nAdd.\n\\section*{Input}\nTwo.\n\\section*{Note}\nEasy.\n"
        );
    }
}
