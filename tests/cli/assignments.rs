//! The assignments that courses give: written tests, the staff's files, suites and memory checks.

mod classroom;
mod examples;
mod memory;
mod mistakes;
mod ostep;
mod projects;
mod staff_files;
mod suites;
mod written;

use std::path::Path;

use serde_json::Value;

use crate::world::{Ran, World, as_text, column, items, skip};

/// With a problem in `p/` that has these settings.
fn problem(settings: &str) -> World {
    let world = World::new();
    world.file("p/problem.toml", settings);
    world
}

/// If the file is not there, the test is noted as skipped.
fn is_there(path: &str) -> bool {
    Path::new(path).exists() || skip(&format!("{path} is not installed"))
}

fn has_junit() -> bool {
    is_there("/usr/share/java/junit-platform-console-standalone.jar")
}

/// Each test of a result as `name=VERDICT`.
fn rows_of(result: &Value) -> Vec<String> {
    let row = |test: &Value| format!("{}={}", as_text(&test["name"]), as_text(&test["verdict"]));
    items(&result["tests"]).iter().map(row).collect()
}

#[track_caller]
fn rows(ran: &Ran) -> Vec<String> {
    rows_of(&ran.first_result())
}

#[track_caller]
fn verdicts_of_tests(ran: &Ran) -> Vec<String> {
    column(&ran.first_result()["tests"], "verdict")
}

impl World {
    fn files(&self, folder: &str, files: &[(&str, &str)]) -> &Self {
        for (name, content) in files {
            self.file(&format!("{folder}/{name}"), content);
        }
        self
    }

    /// Judges a script on `p`, and gives the JSON.
    fn try_script(&self, script: &str) -> Ran {
        self.file("a.sh", script);
        self.judge("run p a.sh --json -")
    }
}
