//! The code keeps to the layers and the rules of docs/architecture.md.

mod mentions;

use std::collections::BTreeMap;

use self::mentions::{Mention, mentions_in_src, top_level_modules};
use crate::world::project_file;

const PRINTING_MACROS: [&str; 5] = ["print!", "println!", "eprint!", "eprintln!", "dbg!"];
const WAYS_TO_THE_TERMINAL: [[&str; 2]; 5] = [
    ["io", "stdout"],
    ["io", "stderr"],
    ["anstream", "stdout"],
    ["anstream", "stderr"],
    ["anstream", "AutoStream"],
];

/// The row of each module in the page's table of layers. The top row is 0.
fn rows_of_layers(page: &str) -> BTreeMap<String, usize> {
    let section = match page.split_once("\n## Layers\n") {
        Some((_, rest)) => rest.split("\n## ").next().unwrap(),
        None => page,
    };
    let table = section.lines().filter(|line| line.starts_with("| `"));
    let mut rows = BTreeMap::new();
    for (row, line) in table.enumerate() {
        let first_cell = line.split('|').nth(1).unwrap();
        // Every second piece lies between backticks.
        for module in first_cell.split('`').skip(1).step_by(2) {
            rows.insert(module.to_owned(), row);
        }
    }
    rows
}

fn documented_layers() -> BTreeMap<String, usize> {
    rows_of_layers(&project_file("docs/architecture.md"))
}

/// Asserts that no mention in `src/` is a fault, and lists those that are.
#[track_caller]
fn assert_none(rule: &str, is_fault: impl Fn(&Mention) -> bool) {
    let mut faults = String::new();
    for mention in mentions_in_src() {
        if is_fault(mention) {
            faults += &format!("\n  {mention}");
        }
    }
    assert!(faults.is_empty(), "{rule}, but:{faults}");
}

/// Asserts that no module but `owner` has such a mention, apart from test code.
#[track_caller]
fn assert_only_in(owner: &str, is_reserved: impl Fn(&Mention) -> bool) {
    assert_none(&format!("only `{owner}` may do this"), |mention| {
        is_reserved(mention) && !mention.is_test_code && mention.layer() != Some(owner)
    });
}

#[test]
fn every_module_has_a_row() {
    let rows = documented_layers();
    for module in top_level_modules() {
        assert!(
            rows.contains_key(&module),
            "docs/architecture.md gives `{module}` no layer"
        );
    }
}

#[test]
fn modules_import_only_from_the_rows_below_them() {
    let rows = documented_layers();
    assert_none("imports must lead down the table", |mention| {
        let (Some(user), Some(used)) = (mention.layer(), mention.item_of_crate_root()) else {
            return false;
        };
        match (rows.get(user), rows.get(used)) {
            (Some(user_row), Some(used_row)) => user != used && used_row <= user_row,
            _ => false,
        }
    });
}

/// What `lib.rs` exports may come from any layer, so using it would hide an import.
#[test]
fn only_cli_uses_the_items_of_lib_rs() {
    let modules = top_level_modules();
    assert_only_in("cli", |mention| match mention.item_of_crate_root() {
        Some(item) => mention.layer().is_some() && !modules.contains(item),
        None => false,
    });
}

#[test]
fn only_cli_names_clap() {
    assert_only_in("cli", |mention| {
        ["clap", "clap_complete", "clap_mangen"].contains(&mention.first_segment())
    });
}

fn is_printing(mention: &Mention) -> bool {
    PRINTING_MACROS.contains(&mention.last_segment())
        || WAYS_TO_THE_TERMINAL
            .iter()
            .any(|way| mention.includes(*way))
        || mention.first_segment() == "indicatif"
}

#[test]
fn only_cli_prints() {
    // The proofs run as confined children, whose output the judge captures.
    assert_only_in("cli", |mention| {
        is_printing(mention) && !mention.is_in(&["sandbox", "proof"])
    });
}

#[test]
fn only_sandbox_is_unsafe() {
    assert_only_in("sandbox", |mention| mention.first_segment() == "unsafe");
}

#[test]
fn only_sandbox_names_libc() {
    assert_only_in("sandbox", |mention| mention.first_segment() == "libc");
}

#[test]
fn only_sandbox_starts_processes() {
    assert_only_in("sandbox", |mention| {
        mention.includes(["process", "Command"]) || mention.includes(["process", "*"])
    });
}

#[test]
fn the_table_is_read_under_its_heading_or_else_from_the_whole_page() {
    let table = "| Modules | Job |\n|---|---|\n| `a` | Uses `x` |\n| `b`, `c` | |\n";
    let expected = BTreeMap::from([("a".into(), 0), ("b".into(), 1), ("c".into(), 1)]);
    assert_eq!(rows_of_layers(table), expected);
    let page = format!("| `y` |\n\n## Layers\n\n{table}\n## Glossary\n\n| `z` |\n");
    assert_eq!(rows_of_layers(&page), expected);
}
