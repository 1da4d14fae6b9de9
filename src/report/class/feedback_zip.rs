//! Everybody's feedback in one zip. For a Moodle download, it is one that Moodle imports.

use std::io::{self, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Feedback;
use crate::model::results::{Course, Student};
use crate::workflow::course::Layout;

const LONGEST_NAME: usize = 60;

pub fn write(course: &Course, feedback: &Feedback<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut zip = ZipWriter::new(io::Cursor::new(Vec::new()));
    for student in &course.students {
        if let Some(name) = entry_name(course, student) {
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(feedback.text_for(student).as_bytes())?;
        }
    }
    out.write_all(zip.finish()?.get_ref())
}

/// Those who have no participant number, by which alone Moodle knows a student.
pub fn left_out(course: &Course) -> impl Iterator<Item = &Student> {
    let students = course.students.iter();
    students.filter(|student| entry_name(course, student).is_none())
}

/// Every release of Moodle reads this form. It cuts the name at `_`, and takes the second piece for
/// the number.
fn entry_name(course: &Course, student: &Student) -> Option<String> {
    if Layout::with_id(&course.layout) != Layout::Moodle {
        return Some(Feedback::file_name(student));
    }
    let id = &student.id;
    if !id.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let plain = |character: char| {
        if character.is_alphanumeric() {
            character
        } else {
            ' '
        }
    };
    let name: String = student.name.chars().take(LONGEST_NAME).map(plain).collect();
    Some(format!(
        "{}_{id}_assignsubmission_file_feedback.txt",
        name.trim()
    ))
}
