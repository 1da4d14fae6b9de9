//! What the docs say holds.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::contestant::listen::Listener;
use crate::ongoing::Ongoing;
use crate::world::{JUDGE, Ran, World, as_text, items, project_file};

/// A `$ ` line of a `console` block.
struct Example<'a> {
    command: &'a str,
    /// The lines that it should print. `...` stands for any text.
    output: Vec<&'a str>,
}

impl Example<'_> {
    /// A command that is meant to fail ends with a comment such as `# exits 2`.
    fn exit_code(&self) -> i32 {
        match self.command.split_once("# exits ") {
            Some((_, code)) => code.parse().unwrap(),
            None => 0,
        }
    }
}

fn examples_of(page: &str) -> Vec<Example<'_>> {
    let mut examples: Vec<Example> = Vec::new();
    for after_fence in page.split("```console\n").skip(1) {
        let block = after_fence.split("```").next().unwrap();
        for line in block.lines() {
            match line.strip_prefix("$ ") {
                Some(command) => examples.push(Example {
                    command,
                    output: Vec::new(),
                }),
                None => examples.last_mut().unwrap().output.push(line),
            }
        }
    }
    examples
}

/// A shell that finds `judge`, with both streams going to standard output.
fn shell(world: &World, folder: &Path, line: &str) -> Command {
    let judge_folder = Path::new(JUDGE).parent().unwrap().display();
    let path = format!("{judge_folder}:{}", std::env::var("PATH").unwrap());
    let mut shell = world.command("sh");
    shell.args(["-c", &format!("exec 2>&1; {line}")]);
    shell.current_dir(folder).env("PATH", path);
    shell
}

/// What an example prints. Where a reader would press a button or Ctrl-C, this does so.
fn printed_by(example: &Example, world: &World, folder: &Path) -> String {
    let line = example.command;
    if line.starts_with("judge listen") {
        let listener = Listener::start_with(shell(world, folder, &format!("exec {line} --port 0")));
        assert_eq!(
            listener.post(&world.read_json("examples/contest/from-browser.json")),
            200
        );
        return listener.greeting + &listener.command.until("Next:");
    }
    if line.contains("--watch") {
        return Ongoing::start(shell(world, folder, &format!("exec {line}"))).until("Ctrl-C");
    }
    let ran = Ran::of(&mut shell(world, folder, line));
    ran.exits(example.exit_code());
    ran.stdout
}

/// Runs a page's examples in order, and checks what each prints.
pub fn follow(name: &str) {
    needs!("gcc", "python3");
    let world = World::new();
    world.copy_from_project("examples", ".");
    world.copy_from_project("submissions", ".");
    let page = project_file(name);
    let examples = examples_of(&page);
    assert!(!examples.is_empty());
    let mut folder = world.path(".");
    for example in examples {
        // A `cd` by itself holds for the rest of the page.
        if let Some(target) = example
            .command
            .strip_prefix("cd ")
            .filter(|rest| !rest.contains(' '))
        {
            folder.push(target);
            continue;
        }
        let printed = printed_by(&example, &world, &folder);
        let mut unread = printed.as_str();
        for piece in example.output.iter().flat_map(|line| line.split("...")) {
            let Some((_, after_piece)) = unread.split_once(piece) else {
                panic!("`{}` should print `{piece}`:\n{printed}", example.command);
            };
            unread = after_piece;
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
    follow("docs/grades.md");
}

#[test]
fn the_walk_through_a_week() {
    follow("docs/week.md");
}

#[test]
fn the_pages_on_reports_and_the_sandbox() {
    follow("docs/reports.md");
    follow("docs/sandbox.md");
}

fn property_names(schema: &Value) -> Vec<String> {
    let properties = schema["properties"].as_object().unwrap();
    properties.keys().cloned().collect()
}

#[test]
fn the_reference_lists_every_finding_and_setting() {
    let world = World::new();
    let report = world.judge("schema report").json();
    let project = world.judge("schema judge").json();
    let problem = world.judge("schema problem").json();

    let finding_codes = items(&report["$defs"]["Code"]["enum"]);
    let mut names: Vec<String> = finding_codes.iter().map(as_text).collect();
    names.extend(property_names(&project));
    names.extend(property_names(&problem));
    names.extend(property_names(&project["$defs"]["LanguageSettings"]));

    names.extend(property_names(&problem["$defs"]["TestTable"]));

    let pages = ["reference", "languages", "problems", "assignments"]
        .map(|page| project_file(&format!("docs/{page}.md")));
    let pages = pages.concat();
    for name in names {
        // A key, a table or an array of tables.
        let spellings = [
            format!("`{name}"),
            format!("`[{name}"),
            format!("`[[{name}"),
        ];
        let is_listed = spellings.iter().any(|spelling| pages.contains(spelling));
        assert!(is_listed, "{name}");
    }
}
