//! What is handed on from a graded class: a filled gradebook, and feedback for each student.

use std::path::{Path, PathBuf};

use super::outputs::Outputs;
use super::{Status, destination, ui};
use crate::model::results::{Course, Report};
use crate::report::class;
use crate::report::privacy::Detail;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::count;
use crate::workflow::course::Gradebook;

#[derive(clap::Args)]
#[command(next_help_heading = "Gradebook and feedback")]
pub struct Handouts {
    /// The CSV that you exported from Canvas or Moodle; it is only read
    #[arg(long, value_name = "FILE", requires = "gradebook_out")]
    gradebook: Option<PathBuf>,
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
        if let Some(folder) = &self.feedback {
            files::ensure_writable(folder)?;
        }
        match &self.gradebook_out {
            Some(path) if path.as_os_str() == "-" => ui::reserve_stdout(),
            Some(path) if path.is_dir() => {
                return Err(
                    Error::in_file(path, "is a folder").with_help("--gradebook-out takes a file")
                );
            }
            Some(path) => files::ensure_writable(files::parent_of(path))?,
            None => {}
        }
        match &self.gradebook {
            Some(path) => {
                Gradebook::open(path, self.gradebook_column.as_deref(), assignment).map(Some)
            }
            None => Ok(None),
        }
    }

    /// Shows the class and writes every file. One that fails does not keep the others from being
    /// written.
    pub(super) fn deliver(
        &self,
        report: &Report,
        course: &Course,
        gradebook: Option<&Gradebook>,
        outputs: &Outputs,
    ) -> Result<Status> {
        let reports_written = outputs.write(report);
        ui::say(class::table(report, course));
        // The cause of a JE may quote a hidden test.
        for fault in class::faults(outputs.thinned(report).as_ref().unwrap_or(report)) {
            ui::warn(&fault);
        }
        let gradebook_written = match (gradebook, &self.gradebook_out) {
            (Some(gradebook), Some(path)) => write_gradebook(gradebook, course, path),
            _ => Ok(()),
        };
        if let Some(folder) = &self.feedback {
            write_feedback(report, course, outputs.detail().unwrap_or_default(), folder)?;
        }
        reports_written?;
        gradebook_written?;

        if report.has_judge_error() {
            return Ok(Status::JudgeFault);
        }
        Ok(Status::rejected_if(
            course
                .students
                .iter()
                .any(|student| student.grade.is_none()),
        ))
    }
}

fn write_gradebook(gradebook: &Gradebook, course: &Course, path: &Path) -> Result<()> {
    let filled = gradebook.fill(course)?;
    destination::deliver(path, |out| out.write_all(&filled.bytes))?;
    ui::note(&format!("{}: {}", path.display(), filled.summary));
    for warning in &filled.warnings {
        ui::warn(warning);
    }
    Ok(())
}

fn write_feedback(report: &Report, course: &Course, detail: Detail, folder: &Path) -> Result<()> {
    for feedback in class::feedback(report, course, detail) {
        files::replace(&folder.join(&feedback.file_name), |out| {
            out.write_all(feedback.text.as_bytes())
        })?;
    }
    ui::note(&format!(
        "{}: feedback for {}",
        folder.display(),
        count(course.students.len(), "student")
    ));
    Ok(())
}
