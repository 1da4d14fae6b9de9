//! What is handed on from a graded class: a filled gradebook, and feedback for each student.

use std::path::PathBuf;

use super::outputs::{Outputs, deliver, prepare_folder};
use super::{Status, ui};
use crate::model::results::{Course, Report};
use crate::model::verdict::Verdict;
use crate::report::class;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::count;
use crate::workflow::course::Gradebook;

#[derive(clap::Args)]
#[command(next_help_heading = "Gradebook and feedback")]
pub struct Handouts {
    /// The CSV that you exported from Canvas or Moodle; it is only read
    #[arg(long, value_name = "FILE", requires = "gradebook_out")]
    pub gradebook: Option<PathBuf>,
    /// Write the gradebook here, with the grades filled in
    #[arg(long, value_name = "FILE", requires = "gradebook")]
    gradebook_out: Option<PathBuf>,
    /// The heading of the column to fill [default: the assignment's name, else Grade]
    #[arg(long, value_name = "TITLE", requires = "gradebook")]
    gradebook_column: Option<String>,
    /// Write a text file for each student in this folder; --detail says how much it tells
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
}

impl Handouts {
    pub fn are_wanted(&self) -> bool {
        self.gradebook.is_some() || self.feedback.is_some()
    }

    /// Finds what would go wrong with them, before the long run.
    pub fn prepare(&self, assignment: &str) -> Result<Option<Gradebook>> {
        self.feedback
            .iter()
            .try_for_each(|folder| prepare_folder(folder))?;
        match &self.gradebook_out {
            Some(path) if path.as_os_str() == "-" => ui::reserve_stdout(),
            Some(path) if path.is_dir() => {
                return Err(
                    Error::in_file(path, "is a folder").with_help("--gradebook-out takes a file")
                );
            }
            Some(path) => prepare_folder(files::parent_of(path))?,
            None => {}
        }
        self.gradebook
            .iter()
            .map(|path| Gradebook::open(path, self.gradebook_column.as_deref(), assignment))
            .next()
            .transpose()
    }

    /// Shows the class and writes every file. One that fails does not keep the others from being written.
    pub fn deliver(
        &self,
        report: &Report,
        course: &Course,
        gradebook: Option<&Gradebook>,
        outputs: &Outputs,
    ) -> Result<Status> {
        let written = outputs.write(report);
        ui::say(class::table(report, course));
        // The cause of a JE may quote a hidden test.
        let veiled = outputs.detail.map(|detail| report.for_students(detail));
        class::faults(veiled.as_ref().unwrap_or(report))
            .iter()
            .for_each(|fault| ui::warn(fault));
        let filled =
            gradebook
                .zip(self.gradebook_out.as_ref())
                .map_or(Ok(()), |(gradebook, path)| {
                    let filled = gradebook.fill(course)?;
                    deliver(path, |out| out.write_all(&filled.bytes))?;
                    ui::note(&format!("{}: {}", path.display(), filled.summary));
                    filled.warnings.iter().for_each(|warning| ui::warn(warning));
                    Ok(())
                });
        if let Some(folder) = &self.feedback {
            for (name, text) in class::feedback(report, course, outputs.detail.unwrap_or_default())
            {
                files::replace(&folder.join(name), |out| out.write_all(text.as_bytes()))?;
            }
            ui::note(&format!(
                "{}: feedback for {}",
                folder.display(),
                count(course.students.len(), "student")
            ));
        }
        written.and(filled)?;
        Ok(
            if report
                .results
                .iter()
                .any(|result| result.verdict == Verdict::JudgeError)
            {
                Status::JudgeFault
            } else if course
                .students
                .iter()
                .any(|student| student.grade.is_none())
            {
                Status::Rejected
            } else {
                Status::AsExpected
            },
        )
    }
}
