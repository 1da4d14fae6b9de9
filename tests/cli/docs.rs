//! What the docs say holds.

use std::collections::HashMap;
use std::path::Path;

use crate::world::{JUDGE, PROJECT, Ran, World};

fn page(name: &str) -> String {
    std::fs::read_to_string(Path::new(PROJECT).join(name)).unwrap()
}

/// Each `$ ` line of the page's `console` blocks, with the lines that it should print.
fn commands(text: &str) -> Vec<(&str, Vec<&str>)> {
    let mut found: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in text
        .split("```console\n")
        .skip(1)
        .flat_map(|block| block.split("```").next().unwrap().lines())
    {
        match line.strip_prefix("$ ") {
            Some(command) => found.push((command, Vec::new())),
            None => found.last_mut().unwrap().1.push(line),
        }
    }
    found
}

/// `...` stands for any text.
fn follow(name: &str) {
    needs!("gcc", "python3");
    let (world, text) = (World::new(), page(name));
    Ran::of(world.command("cp").args([
        "-r",
        &format!("{PROJECT}/examples"),
        &format!("{PROJECT}/submissions"),
        ".",
    ]))
    .exits(0);
    let path = format!(
        "{}:{}",
        Path::new(JUDGE).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    assert!(!commands(&text).is_empty());
    for (command, expected) in commands(&text) {
        let ran = Ran::of(
            world
                .command("sh")
                .args(["-c", &format!("exec 2>&1; {command}")])
                .env("PATH", &path),
        );
        let mut rest = ran
            .exits(
                command
                    .split_once("# exits ")
                    .map_or(0, |(_, code)| code.parse().unwrap()),
            )
            .stdout
            .as_str();
        for piece in expected.iter().flat_map(|line| line.split("...")) {
            rest = rest
                .split_once(piece)
                .unwrap_or_else(|| panic!("`{command}` should print `{piece}`: {ran}"))
                .1;
        }
    }
}

#[test]
fn the_readme() {
    follow("README.md");
}

#[test]
fn the_contestants_guide() {
    follow("docs/contestants.md");
}

#[test]
fn the_setters_guide() {
    follow("docs/setters.md");
}

#[test]
fn the_course_guide() {
    needs!("parallel");
    follow("docs/courses.md");
}

#[test]
fn the_pages_on_reports_and_the_sandbox() {
    follow("docs/reports.md");
    follow("docs/sandbox.md");
}

#[test]
fn the_reference_lists_every_finding_and_setting() {
    let (world, pages) = (
        World::new(),
        page("docs/reference.md") + &page("docs/problems.md"),
    );
    let schema = |name| world.judge(&format!("schema {name}")).json();
    let keys = |object: &serde_json::Value| {
        object["properties"]
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect::<Vec<_>>()
    };
    let codes = schema("report")["$defs"]["Code"]["enum"]
        .as_array()
        .unwrap()
        .iter()
        .map(|code| code.as_str().unwrap().to_owned())
        .collect();
    for name in [
        codes,
        keys(&schema("judge")),
        keys(&schema("problem")),
        keys(&schema("judge")["$defs"]["LanguageSettings"]),
    ]
    .concat()
    {
        assert!(
            ["`", "`[", "`[["]
                .iter()
                .any(|start| pages.contains(&format!("{start}{name}"))),
            "{name}"
        );
    }
}

#[test]
fn modules_import_only_from_the_rows_below_them() {
    let text = page("docs/architecture.md");
    let rows = text
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(|line| line.split('|').nth(1).unwrap());
    let row_of: HashMap<&str, usize> = rows
        .enumerate()
        .flat_map(|(row, cell)| {
            cell.split('`')
                .skip(1)
                .step_by(2)
                .map(move |name| (name, row))
        })
        .collect();
    let source = Path::new(PROJECT).join("src");
    for entry in walkdir::WalkDir::new(&source)
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|end| end == "rs"))
    {
        let top = entry
            .path()
            .strip_prefix(&source)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        let code = std::fs::read_to_string(entry.path()).unwrap();
        let imports = code
            .split("crate::")
            .skip(1)
            .flat_map(|rest| match rest.strip_prefix('{') {
                Some(list) => list.split('}').next().unwrap().split(", ").collect(),
                None => {
                    vec![
                        rest.split(|character: char| {
                            !character.is_alphanumeric() && character != '_'
                        })
                        .next()
                        .unwrap(),
                    ]
                }
            });
        for imported in imports.filter(|name| *name != top && row_of.contains_key(name)) {
            assert!(
                row_of[imported] > row_of[top],
                "{} imports {imported}",
                entry.path().display()
            );
        }
    }
}
