//! Tests through the real binary, with real compilers.

#[macro_use]
mod world;

mod architecture;
mod assignments;
mod built_in;
mod check;
mod checkers;
mod comparison;
#[cfg(target_os = "linux")]
mod confinement;
mod contestant;
mod course;
mod course_downloads;
mod course_gradebooks;
mod course_init;
mod course_resume;
mod damage;
mod docs;
mod encodings;
mod export;
mod generate;
mod groups;
mod hints;
#[cfg(target_os = "linux")]
mod host_faults;
mod html;
mod html_browser;
mod html_class;
mod input_limits;
mod kattis;
mod kattis_rules;
mod kattis_yaml;
mod library;
#[cfg(target_os = "linux")]
mod limits;
mod ongoing;
#[cfg(target_os = "linux")]
mod ordinary_programs;
mod polygon;
mod programs;
mod released;
mod reports;
mod reports_for_students;
mod setting;
mod settings;
mod source_analysis;
mod spec;
mod staleness;
mod steering;
mod stress;
mod unused_files;
mod verbatim;
