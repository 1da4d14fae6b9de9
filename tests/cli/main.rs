//! Tests through the real binary, with real compilers.

#[macro_use]
mod world;

mod built_in;
mod html;
mod html_browser;
mod reports;
mod reports_for_students;
