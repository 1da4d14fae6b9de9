//! Kattis/ICPC packages, legacy and 2025-09.

use std::io::Write;

use zip::write::SimpleFileOptions;

use crate::comparison::printing;
use crate::world::{SUM_SH, World, column};

const MODERN: &str = "problem_format_version: 2025-09\nname: Sum\n";
const FIXED_TIME: &str = "limits:\n  time_limit: 1\n";
/// Right while the first number is below 10.
const SMALL_ONLY: &str = "read a b; echo $((a % 10 + b))\n";

/// A+B in `k/`, with each test's name and first number.
fn package(yaml: &str, tests: &[(&str, u32)]) -> World {
    let world = World::new();
    world
        .file("k/problem.yaml", yaml)
        .file("k/submissions/accepted/sum.sh", SUM_SH)
        .file("small.sh", SMALL_ONLY);
    for (name, number) in tests {
        world
            .file(&format!("k/data/{name}.in"), format!("{number} 2\n"))
            .file(&format!("k/data/{name}.ans"), format!("{}\n", number + 2));
    }
    world
}

pub fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in entries {
        match name.split_once(" -> ") {
            Some((link, target)) => zip
                .add_symlink(link, target, SimpleFileOptions::default())
                .unwrap(),
            None => zip
                .start_file(*name, SimpleFileOptions::default())
                .map(|()| zip.write_all(content).unwrap())
                .unwrap(),
        }
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn the_default_validator_obeys_its_flags() {
    for (flags, answer, output, verdict) in [
        ("", "Yes 1\n", "yES\n1", "AC"),
        ("", "1.0\n", "1\n", "WA"),
        ("case_sensitive", "Yes\n", "yes\n", "WA"),
        ("space_change_sensitive", "a b", "A b", "AC"),
        ("space_change_sensitive", "a b\n", "a  b\n", "WA"),
        (
            "float_absolute_tolerance 0.5",
            "100 x\n",
            "1.004e2 X\n",
            "AC",
        ),
        ("float_absolute_tolerance 0.5", "100\n", "101\n", "WA"),
        ("float_relative_tolerance 0.5", "100\n", "149\n", "AC"),
        ("float_relative_tolerance 0.5", "0\n", "0.1\n", "WA"),
        (
            "float_tolerance 0.5 space_change_sensitive",
            "0 1\n",
            "0.1 1.4\n",
            "AC",
        ),
    ] {
        let world = package(&format!("validator_flags: {flags}\n"), &[("secret/1", 1)]);
        world
            .file("k/data/secret/1.ans", answer)
            .file("p", printing(output.as_bytes()));
        assert_eq!(
            world.result("k p --time-limit 1s")["verdict"],
            verdict,
            "{flags} {output:?}"
        );
    }
}

#[test]
fn the_time_limit_is_derived_and_its_arithmetic_shown() {
    let world = package(
        "limits:\n  time_multiplier: 3\n",
        &[("secret/10", 1), ("secret/2", 11), ("sample/1", 1)],
    );
    let ran = world.judge("run k small.sh --json -");
    ran.says("time limit 1 s, from 0")
        .says("(accepted/sum.sh on ")
        .says(") × 3 = ");
    assert_eq!(
        column(&ran.json()["results"][0]["tests"], "name"),
        ["sample/1", "secret/10", "secret/2"]
    );
    assert_eq!(ran.json()["results"][0]["memory_limit_kib"], 2048 * 1024);
    world.file("k/.timelimit", "2.5\n");
    assert_eq!(world.result("k small.sh")["time_limit_ms"], 2500);
}

#[test]
fn legacy_graders_score_groups() {
    let world = package(
        "type: scoring\n",
        &[
            ("sample/1", 11),
            ("secret/a/1", 1),
            ("secret/a/2", 2),
            ("secret/b/1", 3),
            ("secret/b/2", 14),
        ],
    );
    world.file(
        "k/data/testdata.yaml",
        "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n",
    );
    world.file(
        "k/data/secret/testdata.yaml",
        "grader_flags: first_error accept_if_any_accepted\n",
    );
    world.file(
        "k/data/secret/a/testdata.yaml",
        "accept_score: 30\ngrader_flags: min\n",
    );
    world.file(
        "k/data/secret/b/testdata.yaml",
        "accept_score: 35\ngrader_flags: sum\n",
    );
    world.file("k/submissions/partially_accepted/small.sh", SMALL_ONLY);
    let results = world.judge("run k --json -").exits(0).json()["results"].take();
    assert_eq!(
        (column(&results, "score"), column(&results, "max_score")),
        (vec!["100".into(), "30".into()], vec!["100".into(); 2])
    );
    world.file(
        "k/data/secret/b/testdata.yaml",
        "grading: custom\ngrader_flags: 7\n",
    );
    world.file("k/graders/count.sh", "echo AC $(($(grep -c AC) * $1))\n");
    assert_eq!(world.result("k small.sh")["score"], 37);
}

#[test]
fn a_legacy_validator_is_built_by_its_scripts_and_gives_scores() {
    let world = package(
        "type: scoring\nvalidation: custom score\nvalidator_flags: 10\n",
        &[("secret/1", 1), ("secret/2", 2)],
    );
    world.file("k/data/secret/testdata.yaml", "output_validator_flags: 5\n");
    world.file(
        "k/output_validators/v/build",
        "#!/bin/sh\ncp source run && chmod +x run\n",
    );
    world.file(
        "k/output_validators/v/source",
        "#!/bin/sh\necho $(($(cat) * $4 + $5)) > $3/score.txt; exit 42\n",
    );
    assert_eq!(world.result("k small.sh")["score"], 35 + 45);
    world
        .file("class/a.sh", SUM_SH)
        .judge("grade k class")
        .exits(2)
        .says("has no full score");
    world
        .file("k/output_validators/v/source", "#!/bin/sh\nexit 42\n")
        .judge("run k small.sh")
        .exits(3)
        .says("without writing score.txt");
}

#[test]
fn modern_groups_aggregate_and_require_each_other() {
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
    world
        .file("k/data/secret/a/test_group.yaml", "max_score: 10\n")
        .file(
            "k/data/secret/b/test_group.yaml",
            "max_score: 20\nscore_aggregation: sum\n",
        );
    world.file(
        "k/data/secret/c/test_group.yaml",
        "max_score: 30\nrequire_pass: secret/a\n",
    );
    world.file(
        "k/data/secret/d/test_group.yaml",
        "max_score: 40\nscore_aggregation: min\nrequire_pass: [sample]\n",
    );
    assert_eq!(
        column(&world.result("k small.sh")["groups"], "score"),
        ["0", "50", "0", "10", "0", "40"]
    );

    world.file("k/submissions/wrong_answer/small.sh", SMALL_ONLY);
    let expecting = |rules: &str| {
        world
            .file(
                "k/submissions/submissions.yaml",
                format!("wrong_answer/s{{m,n}}*:\n  {rules}\n"),
            )
            .judge("run k")
    };
    expecting("score: [45, 55]\n  secret/{c,d}:\n    permitted: [AC]\n  secret/b:\n    score: 10")
        .exits(0);
    expecting("score: 60")
        .exits(1)
        .says("expected a score from 60 to 60, got 50");
    expecting("secret/b:\n    permitted: [AC]")
        .exits(1)
        .says("expected only AC in secret/b, got WA on secret/b/2");
    expecting("required: [TLE]").exits(1).says("expected TLE");
    expecting("permited: [AC]")
        .exits(2)
        .says("submissions.yaml:2:")
        .says("did you mean `permitted`?");
}

#[test]
fn includes_constants_arguments_and_files_reach_the_submission() {
    needs!("pypy3");
    let world = package(
        &format!(
            "{MODERN}{FIXED_TIME}languages: [python3]\nconstants:\n  one: 1\n  two: {{value: 2, word: two}}\n"
        ),
        &[("secret/1", 1)],
    );
    world
        .file("k/data/secret/1.ans", "1 two 2 file PyPy {{other}}\n")
        .file("k/data/secret/1.files/given.txt", "file");
    world
        .file("k/data/secret/test_group.yaml", "args: ['{{two}}']\n")
        .file("k/include/python3/lib.py", "ONE = {{one}}\n");
    let code = "import lib, platform, sys\nprint(lib.ONE, '{{two.word}}', sys.argv[1], open('given.txt').read(), platform.python_implementation(), '{{other}}')\n";
    assert_eq!(
        world
            .file("a.py", code)
            .judge("run k a.py small.sh --json -")
            .says("does not allow Bash")
            .verdicts(),
        ["AC", "CE"]
    );
}

#[test]
fn multi_pass_reruns_the_submission_with_or_without_interaction() {
    let doubling = "read value; echo $value >> $3/seen\n[ $(wc -l < $3/seen) = $4 ] || { echo $value $value > $3/nextpass.in; exit 42; }\n[ $value = 6 ] && exit 42 || exit 43\n";
    for (kind, start) in [
        ("multi-pass", ""),
        ("[multi-pass, interactive]", "cat $1\n"),
    ] {
        let world = package(
            &format!("{MODERN}type: {kind}\n{FIXED_TIME}"),
            &[("secret/1", 1)],
        );
        world
            .file("k/output_validator/check.sh", format!("{start}{doubling}"))
            .file("k/data/secret/1.yaml", "output_validator_args: ['2']\n");
        assert_eq!(
            world
                .file("three", "#!/bin/sh\necho 3\n")
                .judge("run k small.sh three --json -")
                .verdicts(),
            ["AC", "WA"]
        );
        world
            .file("k/data/secret/1.yaml", "output_validator_args: ['3']\n")
            .judge("run k small.sh")
            .exits(3)
            .says("more than 2 runs");
    }
}

#[test]
fn bent_packages_load_with_a_warning() {
    let world = package(
        "problem_format_version: 2023-07-draft\nmood: fine\n",
        &[("secret/1", 1)],
    );
    world
        .file("k/submissions/slow_accepted/a.sh", SUM_SH)
        .file("k/submissions/loose.sh", SUM_SH)
        .file("k/submissions/accepted/a.kt", "");
    world
        .file(
            "k/submissions/wrong_answer/b.sh",
            format!("{SUM_SH}# @EXPECTED_RESULTS@: CORRECT, WRONG-ANSWER\n"),
        )
        .file("k/input_validators/v.ctd", "");
    let ran = world.judge("run k");
    ran.exits(0)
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
        package(yaml, &[("secret/1", 1)])
            .judge("run k small.sh")
            .exits(2)
            .says(cause);
    }
    package("", &[("secret/1", 1)])
        .file("k/static_validator/v.py", "")
        .judge("run k")
        .exits(2)
        .says("static validator");
}

#[test]
fn a_zip_is_read_in_place_and_cannot_reach_outside() {
    let world = package("", &[]);
    let sound: [(&str, &[u8]); 5] = [
        ("sum/problem.yaml", b"name: Sum\n"),
        ("sum/data/secret/1.in", b"1 2\n"),
        ("sum/data/secret/1.ans", b"3\n"),
        ("sum/data/secret/2.in -> 1.in", b""),
        ("sum/data/secret/2.ans -> ../secret/1.ans", b""),
    ];
    world
        .file("sum.kpp", zipped(&sound))
        .judge("run sum.kpp small.sh")
        .exits(0)
        .says("2/2 passed");
    let outside = world.path("outside").display().to_string();
    let link_out = format!("sum/out -> {}", world.path("").display());
    for hostile in [
        vec![("../outside", &b"x"[..])],
        vec![(&outside, b"x")],
        vec![(&link_out, b"")],
        vec![(&link_out, b""), ("sum/out/outside", b"x")],
    ] {
        world
            .file("bad.zip", zipped(&[&sound[..], &hostile].concat()))
            .judge("run bad.zip small.sh")
            .exits(2)
            .says("bad.zip: ");
        assert!(!world.path("outside").exists());
    }
    // The stated size of the last entry stands 24 bytes into its record in the central directory.
    let mut bomb = zipped(&sound[..3]);
    let record = bomb
        .windows(4)
        .rposition(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    bomb[record + 24..record + 28].copy_from_slice(&3_000_000_000u32.to_le_bytes());
    world
        .file("bomb.zip", &bomb)
        .judge("run bomb.zip small.sh")
        .exits(2)
        .says("more than the limit of 2048 MiB");
    bomb[record + 24..record + 28].copy_from_slice(&1u32.to_le_bytes());
    world
        .file("liar.zip", &bomb)
        .judge("run liar.zip small.sh")
        .exits(2)
        .says("not a readable zip");
}
