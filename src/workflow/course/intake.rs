//! Takes in what one student sent, and copies out a program for each problem.

use std::path::{Path, PathBuf};

use super::assignment::Assignment;
use super::choose::{Choice, choose};
use super::class::{Class, Classmate};
use super::collect::{CodeFile, CodeKind, Collector};
use super::layout::Layout;
use super::listed;
use crate::host::Host;
use crate::model::results::Student;
use crate::support::error::{ErrorKind, Result};
use crate::support::files;

pub struct Intake<'a> {
    host: &'a Host,
    assignment: &'a Assignment,
    class: Class,
    /// For unpacking zips.
    scratch: PathBuf,
}

pub struct HandedIn {
    /// Has a `reason` if none of the files can be judged.
    pub student: Student,
    /// One for each problem, or none at all if there is such a reason.
    pub solutions: Vec<Solution>,
}

pub enum Solution {
    Program(CopiedProgram),
    Missing,
    /// A person must decide, for this reason.
    Unclear(String),
}

pub struct CopiedProgram {
    /// The student's name for the file that it starts from.
    pub name: String,
    /// The copy: a file, or a folder.
    pub path: PathBuf,
    /// The file or class to start from, in a folder.
    pub entry: Option<String>,
}

impl<'a> Intake<'a> {
    pub fn new(host: &'a Host, assignment: &'a Assignment, class: Class) -> Result<Self> {
        Ok(Self {
            host,
            assignment,
            class,
            scratch: host.scratch.folder()?,
        })
    }

    /// A fault in the student's files becomes their `reason`. An error is the host's, or an
    /// interruption.
    pub fn take_in(&mut self, member: Classmate) -> Result<HandedIn> {
        let Classmate {
            mut student,
            mut uploads,
        } = member;
        let mut sent = Collector::new(
            &self.host.builder.languages,
            &self.scratch,
            &self.host.cancel,
        );
        if self.class.layout == Layout::Canvas.id() {
            sent.drop_earlier_copies(&mut uploads, self.assignment);
        }
        let collected = uploads
            .iter()
            .try_for_each(|upload| sent.add(upload, self.class.archive.as_mut()));
        student.reason = match collected {
            Err(error) if error.kind() == ErrorKind::Input => Some(error.message()),
            Err(error) => return Err(error),
            Ok(()) if sent.code.iter().all(|code| code.kind == CodeKind::Header) => {
                Some(why_no_program(&mut sent))
            }
            Ok(()) => None,
        };
        student.notes.append(&mut sent.notes);

        let mut solutions = Vec::new();
        if student.reason.is_none() {
            for choice in choose(
                &sent.code,
                &sent.others,
                self.assignment,
                &mut student.notes,
            ) {
                solutions.push(self.solution(choice)?);
            }
        }
        Ok(HandedIn { student, solutions })
    }

    fn solution(&self, choice: Choice<'_>) -> Result<Solution> {
        Ok(match choice {
            Choice::Missing => Solution::Missing,
            Choice::Unclear(reason) => Solution::Unclear(reason),
            Choice::Program(code) => match copy_program(&code, &self.host.scratch.folder()?) {
                Ok(copy) => Solution::Program(copy),
                Err(_) => Solution::Unclear(format!(
                    "{} cannot be copied under that name",
                    listed([&code[0].name])
                )),
            },
        })
    }
}

fn why_no_program(sent: &mut Collector<'_>) -> String {
    let headers = sent.code.iter().map(|code| &code.name);
    let names: Vec<&String> = sent.others.iter().chain(headers).collect();
    if !names.is_empty() {
        return format!(
            "sent no program in a known language, only {}",
            listed(names)
        );
    }
    match sent.notes.pop() {
        Some(note) => format!("sent no program: {note}"),
        None => "sent nothing".to_owned(),
    }
}

/// Copies the files, less the folders that they all lie in. The first is the one to start from.
fn copy_program(program: &[&CodeFile], folder: &Path) -> Result<CopiedProgram> {
    let name = program[0].name.clone();
    let start = Path::new(&name);
    let holds_all = |above: &&Path| {
        program
            .iter()
            .all(|code| Path::new(&code.name).starts_with(above))
    };
    let common_folder = start
        .ancestors()
        .skip(1)
        .find(holds_all)
        .unwrap_or(Path::new(""));
    for code in program {
        let inner = files::relative(Path::new(&code.name), common_folder);
        files::write(&folder.join(inner), &code.content)?;
    }

    let inner_start = files::relative(start, common_folder);
    if program.len() == 1 {
        return Ok(CopiedProgram {
            path: folder.join(inner_start),
            entry: None,
            name,
        });
    }
    // Java starts from a class.
    let entry = if files::extension_of(start) == "java" {
        files::stem_of(start)
    } else {
        inner_start
    };
    Ok(CopiedProgram {
        path: folder.to_owned(),
        entry: Some(entry),
        name,
    })
}
