//! Takes in what one student sent, and copies out a program for each problem.

use std::path::PathBuf;

use super::assignment::Assignment;
use super::choose::{self, Choice};
use super::class::{Class, Classmate};
use super::collect::Collector;
use super::layout::Layout;
use crate::build::{self, Source};
use crate::execute::{Executor, Task, Test};
use crate::host::Host;
use crate::model::results::Student;
use crate::support::error::{ErrorKind, Result};
use crate::support::files;
use crate::support::text::listed;

pub struct Intake<'a> {
    host: &'a Host,
    assignment: &'a Assignment,
    class: Class,
    /// For unpacking archives.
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
    /// The student's name for one of its files, until the one that it starts from is known.
    pub name: String,
    /// The copy: a file, or a folder.
    pub path: PathBuf,
    /// If there are any, it starts from one of these files in the folder.
    pub candidates: Vec<String>,
}

impl CopiedProgram {
    pub fn into_task<'a>(
        self,
        executor: &'a Executor<'a>,
        tests: &'a [Test],
        run_all: bool,
    ) -> Task<'a> {
        Task {
            executor,
            tests,
            name: self.name,
            is_named_after_entry: self.path.is_dir(),
            source: Source {
                candidates: self.candidates,
                ..executor.plan.source_at(&self.path)
            },
            run_all,
            expectation: None,
        }
    }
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
        if self.class.layout == Layout::Canvas {
            sent.drop_earlier_copies(&mut uploads, self.assignment);
        }
        let collected = uploads
            .iter()
            .try_for_each(|upload| sent.add(upload, self.class.archive.as_mut()));
        let languages = &self.host.builder.languages;
        choose::drop_txt_endings(&mut sent.files, self.assignment, languages);
        student.reason = match collected {
            Err(error) if error.kind() == ErrorKind::Input => Some(error.message()),
            Err(error) => return Err(error),
            Ok(()) if sent.files.is_empty() && sent.others.is_empty() => {
                Some(match sent.notes.pop() {
                    Some(note) => format!("sent no program: {note}"),
                    None => "sent nothing".to_owned(),
                })
            }
            Ok(()) => choose::why_no_program(&sent.files, &sent.others, self.assignment, languages),
        };
        student.notes.append(&mut sent.notes);

        let mut solutions = Vec::new();
        if student.reason.is_none() {
            let notes = &mut student.notes;
            for choice in
                choose::choose(&sent.files, &sent.others, self.assignment, languages, notes)
            {
                solutions.push(self.solution(choice, &sent)?);
            }
        }
        Ok(HandedIn { student, solutions })
    }

    fn solution(&self, choice: Choice<'_>, sent: &Collector<'_>) -> Result<Solution> {
        let (names, candidates) = match choice {
            Choice::Missing => return Ok(Solution::Missing),
            Choice::Unclear(reason) => return Ok(Solution::Unclear(reason)),
            Choice::Program { files, candidates } => (files, candidates),
        };
        let folder = self.host.scratch.folder()?;
        for name in &names {
            if files::write(&folder.join(name), &sent.files[*name]).is_err() {
                let reason = format!("{} cannot be copied under that name", listed([name]));
                return Ok(Solution::Unclear(reason));
            }
        }
        if names.len() > 1 {
            build::make_folders(&sent.folders, &folder);
        }
        Ok(Solution::Program(CopiedProgram {
            name: candidates.first().unwrap_or(&names[0]).to_string(),
            path: match names[..] {
                [only] => folder.join(only),
                _ => folder,
            },
            candidates: candidates.into_iter().map(String::from).collect(),
        }))
    }
}
