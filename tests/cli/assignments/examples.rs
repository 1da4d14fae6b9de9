//! The five worked examples, and the problems that `init` starts from them.

use crate::docs::follow;
use crate::world::{World, project_file};

/// Its README holds, and a problem that is started from it is in good order.
fn try_example(kind: &str, problem: &str) {
    follow(&format!("examples/assignments/{kind}/README.md"));
    let settings = project_file(&format!(
        "examples/assignments/{kind}/{problem}/problem.toml"
    ));
    assert!(settings.lines().count() <= 25 && !settings.contains("checker"));

    let world = World::new();
    world
        .judge(&format!("init problem mine --kind {kind}"))
        .exits(0);
    assert_eq!(world.read("mine/problem.toml"), settings);
    let ran = world.judge("check mine --strict --json -");
    assert_eq!(ran.exits(0).verdicts().len(), 2);
}

#[test]
fn arguments() {
    try_example("arguments", "findword");
}

#[test]
fn prompt() {
    needs!("python3");
    try_example("prompt", "coins");
}

#[test]
fn driver() {
    needs!("g++", "valgrind");
    try_example("driver", "stack");
}

#[test]
fn junit() {
    needs!("javac");
    if super::has_junit() {
        try_example("junit", "fraction");
    }
}

#[test]
fn pytest() {
    needs!("pytest");
    try_example("pytest", "rhymes");
}
