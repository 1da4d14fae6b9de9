//! The testlib and Kattis ways of calling a checker or interactor, and of reading its ruling.

use std::fs;

use super::{Case, Data, Tools};
use crate::package::{Convention, Tool};
use crate::sandbox::{Exit, Facts, Launch, Limits, Slot, Turn};
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::spool::Spool;
use crate::support::text;

const FEEDBACK: &str = "feedback";
const OUTPUT: &str = "output";

#[derive(Debug, Default)]
pub struct Ruling {
    pub is_accepted: bool,
    pub mark: Option<Mark>,
    pub message: String,
    /// Where the answer first differs, if that is known.
    pub answer_line: Option<usize>,
    /// Asks for the submission to be run again on this.
    pub next_input: Option<Data>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mark {
    Points(f64),
    Fraction(f64),
    /// testlib leaves the scale of its `points` to the judge.
    Unscaled(f64),
}

/// The folder in which a test is judged. It lasts for all passes, as the Kattis format demands.
pub struct Referee<'a> {
    tools: &'a Tools<'a>,
    case: &'a Case<'a>,
    pub slot: Slot<'a>,
    /// Some checkers tell tests apart by their file names.
    stem: String,
}

impl<'a> Referee<'a> {
    pub fn new(tools: &'a Tools<'a>, case: &'a Case<'a>) -> Result<Self> {
        let stem = case.name.rsplit('/').next().unwrap_or_default().to_owned();
        let mut slot = tools.host.sandbox.slot()?;
        slot.provide(format!("{stem}.ans"), case.answer.clean()?)?;
        fs::create_dir(slot.folder().join(FEEDBACK)).writing(slot.folder())?;
        Ok(Self {
            tools,
            case,
            slot,
            stem,
        })
    }

    pub fn launch(
        &mut self,
        role: &str,
        tool: &Tool,
        input: &Data,
        bounds: Limits,
    ) -> Result<Launch> {
        self.slot
            .provide(format!("{}.in", self.stem), input.clean()?)?;
        let folder = self.slot.folder().to_owned();
        let path = |name: String| folder.join(name).display().to_string();
        let (input, answer) = (
            path(format!("{}.in", self.stem)),
            path(format!("{}.ans", self.stem)),
        );
        let mut arguments = match tool.convention {
            Convention::Testlib => vec![input, path(OUTPUT.into()), answer],
            Convention::Kattis => vec![input, answer, path(format!("{FEEDBACK}/"))],
        };
        arguments.extend(
            tool.arguments
                .iter()
                .chain(&self.case.rules.checker_arguments)
                .cloned(),
        );
        self.tools
            .program(role, &tool.source)?
            .launch(&arguments, bounds)
    }

    /// What a testlib interactor wrote for the checker.
    pub fn log(&self) -> Result<Spool> {
        match self.slot.collect(OUTPUT) {
            Some(log) => Spool::holding(log.reader()),
            None => Spool::empty(),
        }
    }

    /// Asks every checker, until one rejects.
    pub fn check(&mut self, input: &Data, output: &Spool, turn: &Turn<'_>) -> Result<Ruling> {
        let mut ruling = Ruling {
            is_accepted: true,
            ..Ruling::default()
        };
        for checker in &self.tools.problem.checkers {
            let launch = self.launch(
                "checker",
                checker,
                input,
                self.tools.problem.tool_limits.bounds(),
            )?;
            let stdin = match checker.convention {
                Convention::Kattis => Spool::holding(output.reader())?,
                Convention::Testlib => self
                    .slot
                    .provide(OUTPUT, output.reader())
                    .and_then(|()| Spool::empty())?,
            };
            let run = self.slot.capture(&launch, &stdin, turn, &|| false)?;
            let said = if run.stderr.size() > 0 {
                run.stderr
            } else {
                run.stdout
            };
            let next = self.ruling("checker", checker, &run.facts, &said)?;
            ruling = Ruling {
                mark: next.mark.or(ruling.mark.filter(|_| next.is_accepted)),
                ..next
            };
            if !ruling.is_accepted {
                break;
            }
        }
        Ok(ruling)
    }

    /// An error is the tool's own failure.
    pub fn ruling(
        &mut self,
        role: &str,
        tool: &Tool,
        facts: &Facts,
        said: &Spool,
    ) -> Result<Ruling> {
        let said = self
            .tools
            .program(role, &tool.source)?
            .in_users_terms(&said.end(4096));
        let said = text::tail(&said, 6);
        let (ruling, note) = match (facts.stop, facts.exit, tool.convention) {
            (None, Exit::Code(code), Convention::Testlib) => (testlib_ruling(code, &said), said),
            (None, Exit::Code(code), Convention::Kattis) => {
                let notes = ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"]
                    .map(|name| self.take_feedback(name, false));
                let note = notes
                    .into_iter()
                    .flatten()
                    .find(|note| note.size() > 0)
                    .map(|note| text::head(&note.start(8192), 20));
                (
                    self.kattis_ruling(code, note.clone().unwrap_or_default()),
                    note.unwrap_or(said),
                )
            }
            _ => (Err(facts.ending()), said),
        };
        let name = files::name_of(&tool.source.path);
        ruling.map_err(|fault| Error::host(format!("the {role} {name} {fault}\n{note}").trim_end()))
    }

    fn take_feedback(&mut self, name: &str, remove: bool) -> Option<Spool> {
        let path = std::path::Path::new(FEEDBACK).join(name);
        let content = self.slot.collect(&path)?;
        if remove {
            fs::remove_file(self.slot.folder().join(path)).ok()?;
        }
        Some(content)
    }

    fn kattis_ruling(&mut self, code: i32, message: String) -> Result<Ruling, String> {
        if code != 42 && code != 43 {
            return Err(format!("ended with exit code {code}, not 42 or 43"));
        }
        let mut number_in = |name| {
            let text = self
                .take_feedback(name, true)
                .map(|file| String::from_utf8_lossy(&file.start(256)).trim().to_owned());
            let parse = |text: String| {
                finite(&text).ok_or(format!(
                    "wrote `{}` in {name}, not a number",
                    text::escape(&text)
                ))
            };
            text.map(parse).transpose()
        };
        let mark = match (number_in("score.txt")?, number_in("score_multiplier.txt")?) {
            (Some(_), Some(_)) => {
                return Err("wrote both score.txt and score_multiplier.txt".into());
            }
            (points, fraction) => points.map(Mark::Points).or(fraction.map(Mark::Fraction)),
        };
        let next_input = self
            .take_feedback("nextpass.in", true)
            .map(|next| Data::Spool(next.into()));
        if code == 43 && (mark.is_some() || next_input.is_some()) {
            return Err("rejected the output, yet wrote a score or nextpass.in".into());
        }
        Ok(Ruling {
            is_accepted: code == 42,
            mark,
            message,
            next_input,
            answer_line: None,
        })
    }
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

fn testlib_ruling(code: i32, said: &str) -> Result<Ruling, String> {
    // Runtimes also exit with 1 or 2 when a program dies, which must not pass for a wrong answer.
    const DEATHS: [&str; 6] = [
        "Traceback (most recent",
        "Exception in thread",
        "panic: ",
        "\nNode.js v",
        "  File \"",
        "\n    at ",
    ];
    let after = |prefix: &str| {
        said.lines()
            .find_map(|line| line.strip_prefix(prefix))?
            .split([' ', ')'])
            .next()
            .and_then(finite)
    };
    let mark = match (code, after("partially correct (")) {
        (_, Some(percent)) => Some(Mark::Fraction(percent / 100.0)),
        (7, _) => Some(Mark::Unscaled(
            after("points ").ok_or("gave points without a number")?,
        )),
        (3, _) => return Err("reported a jury failure".into()),
        (1 | 2, _) if DEATHS.iter().any(|death| said.contains(death)) => {
            return Err("crashed".into());
        }
        (0 | 1 | 2 | 4 | 8, _) => None,
        (42 | 43, _) => {
            return Err(format!(
                "ended with exit code {code}; for a Kattis program, set convention = \"kattis\""
            ));
        }
        _ => return Err(format!("ended with exit code {code}")),
    };
    let is_accepted = mark.map_or(code == 0, |mark| {
        mark != Mark::Fraction(0.0) && mark != Mark::Unscaled(0.0)
    });
    let message = if is_accepted && mark.is_none() {
        String::new()
    } else {
        said.into()
    };
    Ok(Ruling {
        is_accepted,
        mark: mark.filter(|_| is_accepted),
        message,
        ..Ruling::default()
    })
}
