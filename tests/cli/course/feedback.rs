//! What students read about their work.

use std::fs;

use super::{WRONG_SH, two_tests};
use crate::world::World;

const ESCAPE: u8 = 0x1b;

#[test]
fn feedback_tells_nothing_of_hidden_tests_unless_asked() {
    let world = World::new();
    world.test("p/sample/1", "1111\n", "2222\n");
    world.test("p/secret/tricky", "777001\n", "888002\n");
    world.file("class/a.sh", "#!/bin/sh\nread a\necho $a\necho $a >&2\n");
    world.file("class/b.sh", "echo 2222");
    let feedback = |options: &str| {
        world
            .judge(&format!("grade p class --feedback out {options}"))
            .exits(0);
        world.read("out/a.txt")
    };

    let usual = feedback("");
    for public in ["Grade: 0 of 100", "1111", "hidden 1"] {
        assert!(usual.contains(public), "{usual}");
    }
    for secret in ["777001", "888002", "tricky", "b.sh", "\x1b"] {
        assert!(!usual.contains(secret), "{usual}");
    }
    assert!(!feedback("--detail score").contains("1111"));
    assert!(feedback("--detail full").contains("777001"));
}

#[test]
fn a_counterexample_stands_in_for_a_hidden_test_but_never_is_one() {
    let world = World::new();
    world.file(
        "p/problem.toml",
        "reference = \"right.sh\"\n[generators]\none = \"gen.sh\"\n",
    );
    world.file("p/right.sh", "#!/bin/sh\necho yes\n");
    world.file("p/gen.sh", "#!/bin/sh\necho x\n");
    world.file("p/tests/1.in", "hidden-input\n");
    world.file("class/a.sh", WRONG_SH);
    let feedback = || {
        world
            .judge("grade p class --counterexamples 20s --json all.json")
            .exits(0);
        world.judge("report all.json --feedback out").exits(0);
        world.read("out/a.txt")
    };

    let found = feedback();
    assert!(found.contains("generated input"), "{found}");
    assert!(found.contains("- yes"), "{found}");
    assert!(!found.contains("hidden-input"), "{found}");

    // This hidden test has the same tokens as the generator's only input.
    world.file("p/tests/2.in", " x \r\n");
    assert!(!feedback().contains("generated input"));
}

const HOSTILE_NAMES: [&str; 9] = [
    "\x1b[31mred",
    "]]><script>",
    "`a`|b",
    "=1+1",
    "::error::x",
    "a ##[error]x",
    "line\n::error::y",
    "A",
    "a",
];

#[test]
fn names_and_output_stay_text() {
    let world = two_tests();
    let hostile_output = r"printf '\033[2J\0]]>\n::error::z\n'";
    for name in HOSTILE_NAMES {
        world.file(&format!("class/{name}/{name}.sh"), hostile_output);
    }
    let reports = "--csv g.csv --junit j.xml --markdown m.md --feedback out --detail full";
    let ran = world.judge(&format!("grade sum class {reports}"));
    ran.exits(0)
        .says("9 of 9 students graded")
        .never_says("\x1b")
        .never_says("##[");
    for line in ran.stdout.lines() {
        assert!(!line.trim_start().starts_with("::"), "{ran}");
    }
    assert!(!world.read("g.csv").contains("\n=1+1"));
    roxmltree::Document::parse(&world.read("j.xml")).unwrap();

    let pages = world.entries("out");
    assert_eq!(pages.len(), HOSTILE_NAMES.len());
    for page in pages {
        assert!(!fs::read(page).unwrap().contains(&ESCAPE));
    }
}
