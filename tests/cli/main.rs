//! Tests through the real binary, with real compilers.

#[macro_use]
mod world;

mod built_in;
mod course;
mod course_downloads;
mod course_gradebooks;
mod course_init;
mod course_resume;
mod html;
mod html_browser;
mod reports;
mod reports_for_students;
