//! Kattis/ICPC packages, legacy and 2025-09.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::comparison::printing;
use crate::world::{Ran, SUM_SH, World, column};

const MODERN: &str = "problem_format_version: 2025-09\nname: Sum\n";
const FIXED_TIME: &str = "limits:\n  time_limit: 1\n";
/// Right while the first number is below 10.
const SMALL_ONLY: &str = "read a b; echo $((a % 10 + b))\n";
const ONE_TEST: &[(&str, u32)] = &[("secret/1", 1)];

/// A+B in `k/`, with each test's name and first number. The submission `small.sh` lies beside it.
fn package(yaml: &str, tests: &[(&str, u32)]) -> World {
    let world = World::new();
    world.file("k/problem.yaml", yaml);
    world.file("k/submissions/accepted/sum.sh", SUM_SH);
    world.file("small.sh", SMALL_ONLY);
    for (name, number) in tests {
        let sum = number + 2;
        world.test(
            &format!("k/data/{name}"),
            format!("{number} 2\n"),
            format!("{sum}\n"),
        );
    }
    world
}

/// A zip of these names and contents. A name such as `a -> b` makes a link.
pub fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default();
    for (name, content) in entries {
        if let Some((link, target)) = name.split_once(" -> ") {
            zip.add_symlink(link, target, options).unwrap();
        } else {
            zip.start_file(*name, options).unwrap();
            zip.write_all(content).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

#[track_caller]
fn assert_validator_gives(verdict: &str, flags: &str, answer: &str, output: &str) {
    let world = package(&format!("validator_flags: {flags}\n"), ONE_TEST);
    world.file("k/data/secret/1.ans", answer);
    world.file("p", printing(output.as_bytes()));
    let result = world.result("k p --time-limit 1s");
    assert_eq!(result["verdict"], verdict, "{flags} {output:?}");
}

#[test]
fn the_default_validator_obeys_its_flags() {
    assert_validator_gives("AC", "", "Yes 1\n", "yES\n1");
    assert_validator_gives("WA", "", "1.0\n", "1\n");
    assert_validator_gives("WA", "case_sensitive", "Yes\n", "yes\n");
    assert_validator_gives("AC", "space_change_sensitive", "a b", "A b");
    assert_validator_gives("WA", "space_change_sensitive", "a b\n", "a  b\n");
    let absolute = "float_absolute_tolerance 0.5";
    assert_validator_gives("AC", absolute, "100 x\n", "1.004e2 X\n");
    assert_validator_gives("WA", absolute, "100\n", "101\n");
    let relative = "float_relative_tolerance 0.5";
    assert_validator_gives("AC", relative, "100\n", "149\n");
    assert_validator_gives("WA", relative, "0\n", "0.1\n");
    let combined = "float_tolerance 0.5 space_change_sensitive";
    assert_validator_gives("AC", combined, "0 1\n", "0.1 1.4\n");
}

#[test]
fn the_time_limit_is_derived_and_its_arithmetic_shown() {
    let tests = [("secret/10", 1), ("secret/2", 11), ("sample/1", 1)];
    let world = package("limits:\n  time_multiplier: 3\n", &tests);
    let ran = world.judge("run k small.sh --json -");
    ran.says("time limit 1 s, from 0")
        .says("(accepted/sum.sh on ")
        .says(") × 3 = ");
    let result = ran.first_result();
    assert_eq!(
        column(&result["tests"], "name"),
        ["sample/1", "secret/10", "secret/2"]
    );
    assert_eq!(result["memory_limit_kib"], 2048 * 1024);

    world.file("k/.timelimit", "2.5\n");
    assert_eq!(world.result("k small.sh")["time_limit_ms"], 2500);
}

#[test]
fn legacy_graders_score_groups() {
    let tests = [
        ("sample/1", 11),
        ("secret/a/1", 1),
        ("secret/a/2", 2),
        ("secret/b/1", 3),
        ("secret/b/2", 14),
    ];
    let world = package("type: scoring\n", &tests);
    for (group, settings) in [
        (
            "data",
            "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n",
        ),
        (
            "data/secret",
            "grader_flags: first_error accept_if_any_accepted\n",
        ),
        ("data/secret/a", "accept_score: 30\ngrader_flags: min\n"),
        ("data/secret/b", "accept_score: 35\ngrader_flags: sum\n"),
    ] {
        world.file(&format!("k/{group}/testdata.yaml"), settings);
    }
    world.file("k/submissions/partially_accepted/small.sh", SMALL_ONLY);
    let report = world.judge("run k --json -").exits(0).json();
    assert_eq!(column(&report["results"], "score"), ["100", "30"]);
    assert_eq!(column(&report["results"], "max_score"), ["100", "100"]);

    let custom = "grading: custom\ngrader_flags: 7\n";
    world.file("k/data/secret/b/testdata.yaml", custom);
    world.file("k/graders/count.sh", "echo AC $(($(grep -c AC) * $1))\n");
    assert_eq!(world.result("k small.sh")["score"], 37);
}

#[test]
fn a_legacy_validator_is_built_by_its_scripts_and_gives_scores() {
    let settings = "type: scoring\nvalidation: custom score\nvalidator_flags: 10\n";
    let world = package(settings, &[("secret/1", 1), ("secret/2", 2)]);
    let build = "#!/bin/sh\ncp source run && chmod +x run\n";
    let scores_by_its_flags = "#!/bin/sh\necho $(($(cat) * $4 + $5)) > $3/score.txt; exit 42\n";
    world.file("k/data/secret/testdata.yaml", "output_validator_flags: 5\n");
    world.file("k/output_validators/v/build", build);
    world.file("k/output_validators/v/source", scores_by_its_flags);
    assert_eq!(world.result("k small.sh")["score"], 35 + 45);

    world.file("class/a.sh", SUM_SH);
    world
        .judge("grade k class")
        .exits(2)
        .says("has no full score");

    world.file("k/output_validators/v/source", "#!/bin/sh\nexit 42\n");
    world
        .judge("run k small.sh")
        .exits(3)
        .says("without writing score.txt");
}

/// `small.sh` fails a test of `a` and one of `b`.
fn package_with_four_groups() -> World {
    let tests = [
        ("sample/1", 1),
        ("secret/a/1", 1),
        ("secret/a/2", 12),
        ("secret/b/1", 1),
        ("secret/b/2", 12),
        ("secret/c/1", 1),
        ("secret/d/1", 1),
    ];
    let world = package(&format!("{MODERN}type: scoring\n{FIXED_TIME}"), &tests);
    for (group, settings) in [
        ("a", "max_score: 10\n"),
        ("b", "max_score: 20\nscore_aggregation: sum\n"),
        ("c", "max_score: 30\nrequire_pass: secret/a\n"),
        (
            "d",
            "max_score: 40\nscore_aggregation: min\nrequire_pass: [sample]\n",
        ),
    ] {
        world.file(&format!("k/data/secret/{group}/test_group.yaml"), settings);
    }
    world
}

/// Judges the package's submissions, with these rules for `wrong_answer/small.sh`.
fn run_expecting(world: &World, rules: &str) -> Ran {
    let yaml = format!("wrong_answer/s{{m,n}}*:\n  {rules}\n");
    world.file("k/submissions/submissions.yaml", yaml);
    world.judge("run k")
}

#[test]
fn modern_groups_aggregate_and_require_each_other() {
    let world = package_with_four_groups();
    let scores = column(&world.result("k small.sh")["groups"], "score");
    assert_eq!(scores, ["0", "50", "0", "10", "0", "40"]);

    world.file("k/submissions/wrong_answer/small.sh", SMALL_ONLY);
    let met = "score: [45, 55]\n  secret/{c,d}:\n    permitted: [AC]\n  secret/b:\n    score: 10";
    run_expecting(&world, met).exits(0);
    for (unmet, complaint) in [
        ("score: 60", "expected a score from 60 to 60, got 50"),
        (
            "secret/b:\n    permitted: [AC]",
            "expected only AC in secret/b, got WA on secret/b/2",
        ),
        ("required: [TLE]", "expected TLE"),
    ] {
        run_expecting(&world, unmet).exits(1).says(complaint);
    }
    run_expecting(&world, "permited: [AC]")
        .exits(2)
        .says("submissions.yaml:2:")
        .says("did you mean `permitted`?");
}

const PYTHON_WITH_CONSTANTS: &str = "\
languages: [python3]
constants:
  one: 1
  two: {value: 2, word: two}
";

const PRINTS_ALL_IT_IS_GIVEN: &str = "\
import lib, platform, sys
print(lib.ONE, '{{two.word}}', sys.argv[1], open('given.txt').read())
print(platform.python_implementation(), '{{other}}')
";

#[test]
fn includes_constants_arguments_and_files_reach_the_submission() {
    needs!("pypy3");
    let world = package(
        &format!("{MODERN}{FIXED_TIME}{PYTHON_WITH_CONSTANTS}"),
        ONE_TEST,
    );
    world.file("k/data/secret/1.ans", "1 two 2 file PyPy {{other}}\n");
    world.file("k/data/secret/1.files/given.txt", "file");
    world.file("k/data/secret/test_group.yaml", "args: ['{{two}}']\n");
    world.file("k/include/python3/lib.py", "ONE = {{one}}\n");
    world.file("k/submissions/accepted/a.py", PRINTS_ALL_IT_IS_GIVEN);
    let ran = world.judge("run k k/submissions/accepted/a.py small.sh --json -");
    ran.says("does not allow Bash");
    assert_eq!(ran.verdicts(), ["AC", "CE"]);
}

/// Has the submission double its own output until there have been `$4` passes, and then wants 6.
const DOUBLING_VALIDATOR: &str = "\
read value; echo $value >> $3/seen
[ $(wc -l < $3/seen) = $4 ] || { echo $value $value > $3/nextpass.in; exit 42; }
[ $value = 6 ] && exit 42 || exit 43
";

#[test]
fn multi_pass_reruns_the_submission_with_or_without_interaction() {
    for (kind, first_lines) in [
        ("multi-pass", ""),
        ("[multi-pass, interactive]", "cat $1\n"),
    ] {
        let world = package(&format!("{MODERN}type: {kind}\n{FIXED_TIME}"), ONE_TEST);
        let validator = format!("{first_lines}{DOUBLING_VALIDATOR}");
        world.file("k/output_validator/check.sh", validator);
        world.file("k/data/secret/1.yaml", "output_validator_args: ['2']\n");
        world.file("three", "#!/bin/sh\necho 3\n");
        let ran = world.judge("run k small.sh three --json -");
        assert_eq!(ran.verdicts(), ["AC", "WA"]);

        world.file("k/data/secret/1.yaml", "output_validator_args: ['3']\n");
        world
            .judge("run k small.sh")
            .exits(3)
            .says("more than 2 runs");
    }
}

#[test]
fn bent_packages_load_with_a_warning() {
    let world = package(
        "problem_format_version: 2023-07-draft\nmood: fine\n",
        ONE_TEST,
    );
    let annotated = format!("{SUM_SH}# @EXPECTED_RESULTS@: CORRECT, WRONG-ANSWER\n");
    world.file("k/submissions/slow_accepted/a.sh", SUM_SH);
    world.file("k/submissions/loose.sh", SUM_SH);
    world.file("k/submissions/accepted/a.scala", "");
    world.file("k/submissions/wrong_answer/b.sh", annotated);
    world.file("k/input_validators/v.viva", "");
    world
        .judge("run k")
        .exits(0)
        .says("is a draft")
        .says("unknown key `mood`")
        .says("`slow_accepted`")
        .says("loose.sh")
        .says("3 AC, 1 skipped");
    world
        .judge("check k")
        .exits(0)
        .says("warning[validator-not-run]")
        .says("warning[package-deviation]");
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name() {
    for (yaml, cause) in [
        (
            "type: submit-answer\n",
            "problem.yaml:1: `type` is `submit-answer`",
        ),
        (
            "name: x\nproblem_format_version: 2031-01\n",
            "problem.yaml:2: `problem_format_version` cannot be `2031-01`",
        ),
        ("grading:\n  objective: min\n", "`objective` is `min`"),
        ("limits:\n  memroy: 5\n", "did you mean `memory`?"),
        ("limit:\n  memory: 5\n", "did you mean `limits`?"),
        ("validator_flags: loosely\n", "`loosely`"),
        ("validation: custom\n", "needs an output validator"),
        ("name: [\n", "not valid YAML"),
    ] {
        let world = package(yaml, ONE_TEST);
        world.judge("run k small.sh").exits(2).says(cause);
    }
    let world = package("", ONE_TEST);
    world.file("k/static_validator/v.py", "");
    world.judge("run k").exits(2).says("static validator");
}

const ZIPPED_FILES: [(&str, &[u8]); 3] = [
    ("sum/problem.yaml", b"name: Sum\n"),
    ("sum/data/secret/1.in", b"1 2\n"),
    ("sum/data/secret/1.ans", b"3\n"),
];

const ZIPPED_LINKS: [(&str, &[u8]); 2] = [
    ("sum/data/secret/2.in -> 1.in", b""),
    ("sum/data/secret/2.ans -> ../secret/1.ans", b""),
];

/// A sound package with two tests, and then these entries.
fn zipped_package_with(more: &[(&str, &[u8])]) -> Vec<u8> {
    zipped(&[&ZIPPED_FILES, &ZIPPED_LINKS[..], more].concat())
}

/// A package whose last entry claims to unpack to this many bytes.
fn zip_stating_size(size: u32) -> Vec<u8> {
    const CENTRAL_DIRECTORY_RECORD: &[u8] = b"PK\x01\x02";
    const OFFSET_OF_SIZE: usize = 24;
    let mut zip = zipped(&ZIPPED_FILES);
    let last_record = memchr::memmem::rfind(&zip, CENTRAL_DIRECTORY_RECORD).unwrap();
    let place = last_record + OFFSET_OF_SIZE;
    zip[place..place + 4].copy_from_slice(&size.to_le_bytes());
    zip
}

#[test]
fn a_zip_is_read_in_place_and_cannot_reach_outside() {
    let world = package("", &[]);
    world.file("sum.kpp", zipped_package_with(&[]));
    world
        .judge("run sum.kpp small.sh")
        .exits(0)
        .says("2/2 passed");

    let absolute_path = world.path("outside").display().to_string();
    let link_out = format!("sum/out -> {}", world.path("").display());
    for hostile in [
        zipped_package_with(&[("../outside", b"x")]),
        zipped_package_with(&[(&absolute_path, b"x")]),
        zipped_package_with(&[(&link_out, b"")]),
        zipped_package_with(&[(&link_out, b""), ("sum/out/outside", b"x")]),
    ] {
        world.file("bad.zip", hostile);
        world
            .judge("run bad.zip small.sh")
            .exits(2)
            .says("bad.zip: ");
        assert!(!world.path("outside").exists());
    }

    world.file("bomb.zip", zip_stating_size(3_000_000_000));
    world
        .judge("run bomb.zip small.sh")
        .exits(2)
        .says("more than the limit of 2048 MiB");
    world.file("liar.zip", zip_stating_size(1));
    world
        .judge("run liar.zip small.sh")
        .exits(2)
        .says("not a readable zip");
}
