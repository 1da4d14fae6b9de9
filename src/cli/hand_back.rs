//! What is handed back from a graded class: final grades, a filled gradebook, and feedback.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::outputs::Outputs;
use super::{Status, destination, ui};
use crate::model::results::{Course, Report};
use crate::model::verdict::Verdict;
use crate::report::class::{self, Feedback, feedback_zip};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::{count, listed};
use crate::workflow::course::{Gradebook, GradebookRequest, Layout, ReviewRequest};

#[derive(clap::Args)]
#[command(next_help_heading = "Final grades, gradebook and feedback")]
pub struct HandBack {
    /// A CSV with `id` and any of `submitted`, `extension`, `points`, `grade` and `note`
    #[arg(long, value_name = "FILE")]
    adjust: Option<PathBuf>,
    /// Gradescope's submission_metadata.json, which tells when the work was sent
    #[arg(long, value_name = "FILE")]
    gradescope_metadata: Option<PathBuf>,
    /// The CSV that you exported from your platform; it is only read
    #[arg(long, value_name = "FILE", requires = "gradebook_out")]
    gradebook: Option<PathBuf>,
    /// Write the gradebook here, with the grades filled in
    #[arg(long, value_name = "FILE", requires = "gradebook")]
    gradebook_out: Option<PathBuf>,
    /// The heading of the column to fill [default: the assignment's name, else Grade]
    #[arg(long, value_name = "TITLE", requires = "gradebook")]
    gradebook_column: Option<String>,
    /// Leave a cell of the gradebook as it is if it holds another grade
    #[arg(long, requires = "gradebook")]
    keep_entered: bool,
    /// Put each student's feedback in this column [default: Feedback comments, with --feedback]
    #[arg(long, value_name = "TITLE", requires = "gradebook")]
    comment_column: Option<String>,
    /// Write a text for each student in this folder, or in a .zip that Moodle imports; --detail says
    /// how much it tells
    #[arg(long, value_name = "PATH")]
    feedback: Option<PathBuf>,
}

impl HandBack {
    pub fn is_wanted(&self) -> bool {
        let files = [
            &self.adjust,
            &self.gradescope_metadata,
            &self.gradebook,
            &self.feedback,
        ];
        files.iter().any(|file| file.is_some())
    }

    /// Finds what would go wrong with the files, before the long run.
    pub fn prepare(&self, assignment: &str) -> Result<Option<Gradebook>> {
        match &self.feedback {
            Some(path) if files::is_named_like_a_zip(path) => {
                destination::refuse_if_named_twice(path)?;
                files::ensure_writable(files::parent_of(path))?;
            }
            Some(folder) => files::ensure_writable(folder)?,
            None => {}
        }
        match &self.gradebook_out {
            Some(path) if destination::is_stdout(path) => ui::reserve_stdout(),
            Some(path) if path.is_dir() => {
                return Err(
                    Error::in_file(path, "is a folder").with_help("--gradebook-out takes a file")
                );
            }
            Some(path) => files::ensure_writable(files::parent_of(path))?,
            None => {}
        }
        let Some(path) = &self.gradebook else {
            return Ok(None);
        };
        let request = GradebookRequest {
            path,
            title: self.gradebook_column.as_deref(),
            title_of_comments: self.comment_column.as_deref(),
            hands_back_feedback: self.feedback.is_some(),
            keeps_entered: self.keep_entered,
        };
        Gradebook::open(&request, assignment).map(Some)
    }

    pub fn review_request<'a>(&'a self, gradebook: Option<&'a Gradebook>) -> ReviewRequest<'a> {
        ReviewRequest {
            gradebook,
            adjustments: self.adjust.as_deref(),
            gradescope_metadata: self.gradescope_metadata.as_deref(),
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
        let mut outcomes = vec![outputs.write(report)];
        show(report, course, outputs);
        let feedback = Feedback::of(report, course, outputs.detail().unwrap_or_default());
        if let (Some(gradebook), Some(path)) = (gradebook, &self.gradebook_out) {
            outcomes.push(write_gradebook(gradebook, course, &feedback, path));
        }
        match &self.feedback {
            Some(path) if files::is_named_like_a_zip(path) => {
                outcomes.push(write_zip(course, &feedback, path))
            }
            Some(folder) => outcomes.push(write_folder(course, &feedback, folder)),
            None => {}
        }
        outcomes.into_iter().collect::<Result<()>>()?;
        Ok(status_of(report, course))
    }
}

fn show(report: &Report, course: &Course, outputs: &Outputs) {
    let thinned = outputs.thinned(report);
    let shown = thinned.as_ref().unwrap_or(report);
    ui::say(class::table(shown, shown.course.as_ref().unwrap_or(course)));
    for fault in class::faults(shown) {
        ui::warn(&fault);
    }
}

/// A JE is settled once the staff have given that student a grade.
fn status_of(report: &Report, course: &Course) -> Status {
    let ungraded = course
        .students
        .iter()
        .filter(|student| student.grade.is_none());
    let ungraded: HashSet<&String> = ungraded.map(|student| &student.id).collect();
    let mut faults = report
        .results
        .iter()
        .filter(|result| result.verdict == Verdict::JudgeError);
    if faults.any(|result| {
        result
            .student
            .as_ref()
            .is_none_or(|id| ungraded.contains(id))
    }) {
        return Status::JudgeFault;
    }
    Status::rejected_if(!ungraded.is_empty())
}

fn write_gradebook(
    gradebook: &Gradebook,
    course: &Course,
    feedback: &Feedback<'_>,
    path: &Path,
) -> Result<()> {
    let filled = gradebook.fill(course, &|student| feedback.text_for(student))?;
    destination::deliver(path, |out| out.write_all(&filled.bytes))?;
    ui::note(&format!("{}: {}", path.display(), filled.summary));
    for warning in &filled.warnings {
        ui::warn(warning);
    }
    Ok(())
}

fn write_folder(course: &Course, feedback: &Feedback<'_>, folder: &Path) -> Result<()> {
    for student in &course.students {
        files::replace(&folder.join(Feedback::file_name(student)), |out| {
            out.write_all(feedback.text_for(student).as_bytes())
        })?;
    }
    note_feedback(folder, course.students.len());
    Ok(())
}

fn write_zip(course: &Course, feedback: &Feedback<'_>, path: &Path) -> Result<()> {
    files::replace(path, |out| feedback_zip::write(course, feedback, out))?;
    let left_out = Vec::from_iter(feedback_zip::left_out(course).map(|student| &student.id));
    note_feedback(path, course.students.len() - left_out.len());
    if !left_out.is_empty() {
        ui::warn(&format!(
            "not in the zip, having no participant number: {}\nhelp: --feedback FOLDER writes \
             everybody's",
            listed(left_out)
        ));
    }
    if Layout::with_id(&course.layout) == Layout::Moodle && !course.matched {
        ui::warn(
            "if Moodle's folders are those of teams, this zip would reach the wrong students\n\
             help: give the grading worksheet as --gradebook, which tells",
        );
    }
    Ok(())
}

fn note_feedback(path: &Path, students: usize) {
    let students = count(students, "student");
    ui::note(&format!("{}: feedback for {students}", path.display()));
}
