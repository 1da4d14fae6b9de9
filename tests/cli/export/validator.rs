//! The validator that is written from an `input.spec` rules as the spec does.

use std::collections::BTreeSet;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::world::{World, as_text, items, project_file};

/// What the specs of the unit tests leave out.
const MORE_SPECS: [&str; 3] = [
    "a: -9..9, b: -3..3, x: -2..2 decimals 1\nrequire b != 0\nrequire a / b + a % b >= -1 or x * x / 3 > 0.4 or abs(a) ^ 2 == 81",
    "n: 1..9\na[n]: 1..12\ns: [ab]{1..3}\nrequire gcd(a) < 3 and min(a) < 9 or s[1] == \"a\" and not sorted(s) or any(a[i] > 10 for i in 1..n)",
    "word: /(é|[a-c]+)\\.?(?i)x{1,2}/, r: 0.50 | 2\nline: /[^0-9]{1,4}/",
];
const STRAY_TEXTS: [&str; 10] = ["", " ", "\n", "0", "1", "2", "-", ".", "a", "S"];
const EDITS_OF_AN_INPUT: usize = 6;

/// Runs the validator on each file in one process, and prints the names of those that it rejects.
const DRIVER: &str = r#"import io, pathlib, sys
code = compile(open(sys.argv[1]).read(), sys.argv[1], "exec")
for path in pathlib.Path("edited").glob("*.in"):
    sys.stdin = io.TextIOWrapper(io.BytesIO(path.read_bytes()))
    try:
        exec(code, {"__name__": "validator"})
    except SystemExit as ending:
        assert ending.code in (42, 43)
        if ending.code == 43:
            print(path)
"#;

fn edited(input: &str, random: &mut TestRng) -> String {
    let mut letters = Vec::from_iter(input.chars().map(String::from));
    let stray = STRAY_TEXTS[random.random_range(0..STRAY_TEXTS.len())];
    // The last line end stays, since judge would put it back.
    let position = random.random_range(0..letters.len().max(2) - 1);
    match letters.get_mut(position) {
        Some(letter) if random.random_bool(0.7) => *letter = stray.to_owned(),
        Some(letter) => letter.insert_str(0, stray),
        None => {}
    }
    letters.concat()
}

#[test]
fn both_reject_the_same_inputs() {
    needs!("python3");
    let specs = project_file("src/spec/input/tests/specs.txt");
    let built_in =
        ["bishop2", "solitaire"].map(|id| project_file(&format!("problems/{id}/input.spec")));
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[15; 32]);
    let (mut valid, mut invalid) = (0, 0);
    for spec in specs
        .split("\n\n")
        .chain(MORE_SPECS)
        .chain(built_in.iter().map(String::as_str))
    {
        let world = World::new();
        world
            .file("p/input.spec", spec)
            .file("p/problem.toml", "reference = 'none.sh'");
        world.file("p/none.sh", "#!/bin/sh\n");
        world
            .judge("gen --spec p/input.spec --out drawn --count 12 --size 4")
            .exits(0);
        let mut inputs = Vec::from_iter(
            world
                .entries("drawn")
                .iter()
                .map(|path| std::fs::read_to_string(path).unwrap()),
        );
        inputs.sort();
        world.test("p/tests/1", &inputs[0], "");
        world
            .judge("export p --format kattis --out package")
            .exits(0);

        for input in inputs.clone() {
            inputs.extend((0..EDITS_OF_AN_INPUT).map(|_| edited(&input, &mut random)));
        }
        for (number, input) in inputs.iter().enumerate() {
            world.test(&format!("edited/{number}"), input, "");
        }
        let report = world
            .judge("check edited --spec p/input.spec --tests edited --json -")
            .json();
        let findings = items(&report["findings"]).iter();
        let by_judge = BTreeSet::from_iter(
            findings
                .filter(|finding| finding["code"] == "invalid-input")
                .map(|finding| as_text(&finding["file"])),
        );
        let ran = world.run(
            "python3",
            &["-c", DRIVER, "package/input_validators/input_spec.py"],
        );
        let by_python = BTreeSet::from_iter(ran.exits(0).stdout.lines().map(String::from));
        let disputed = Vec::from_iter(
            by_judge
                .symmetric_difference(&by_python)
                .map(|name| world.read(name)),
        );
        assert_eq!(disputed, Vec::<String>::new(), "{spec}");
        invalid += by_judge.len();
        valid += inputs.len() - by_judge.len();
    }
    assert!(
        valid > 500 && invalid > 500,
        "{valid} are valid, and {invalid} not"
    );
}
