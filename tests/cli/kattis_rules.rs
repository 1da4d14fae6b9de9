//! What the Kattis format says of constants, working folders, languages and expectations.

use crate::world::{SUM_SH, World};

/// A+B in `k/`, in the format of 2025-09, with these further keys.
fn package(keys: &str) -> World {
    let world = World::new();
    let settings = format!("problem_format_version: 2025-09\nlimits: {{time_limit: 1}}\n{keys}\n");
    world.file("k/problem.yaml", settings);
    world.test("k/data/secret/1", "1 2\n", "3\n");
    world
}

#[test]
fn constants_go_into_the_packages_own_files_only() {
    needs!("g++");
    let world = package("constants: {n: 1000}");
    world.file("k/include/cpp/limit.h", "const int LIMIT = {{n}};\n");
    let with_braces = |factor: &str| {
        format!(
            "#include <cstdio>\n#include \"limit.h\"\n\
             struct Box {{ int inside[1]; }};\n\
             int main() {{ int n = 3; Box box = {{{{n}}}}; printf(\"%d\", box.inside[0] * {factor}); }}\n"
        )
    };
    world.file("contestant.cpp", with_braces("LIMIT / 1000"));
    world.judge("run k contestant.cpp").exits(0);

    world.file("k/submissions/accepted/a.sh", "echo $(({{n}} - 997))\n");
    world.judge("run k").exits(0).says("1 AC");
    world.judge("run k ./k/submissions/accepted/a.sh").exits(0);
}

#[test]
fn a_submission_runs_among_its_own_files() {
    let world = package("");
    world.file("k/data/secret/1.files/second", "2\n");
    for folder in ["k/submissions/accepted/a", "contestant"] {
        world.file(
            &format!("{folder}/main.sh"),
            "echo $(($(cat table/first) + $(cat second)))\n",
        );
        world.file(&format!("{folder}/table/first"), "1\n");
        world.file(&format!("{folder}/second"), "100\n");
    }
    world.judge("run k").exits(0).says("1 AC");
    world.judge("run k contestant").exits(0);
}

#[test]
fn an_input_validator_runs_among_its_own_files_and_the_tests() {
    let world = package("");
    let validator = "[ \"$(cat own given)\" = ab ] && exit 42\nexit 43\n";
    world.file("k/input_validators/plain/main.sh", validator);
    world.file("k/input_validators/plain/own", "a");
    world.file(
        "k/input_validators/built/build",
        "printf a > own; cp source made\n",
    );
    world.file("k/input_validators/built/source", validator);
    world.file("k/input_validators/built/run", "exec sh made\n");
    world.file("k/data/secret/1.files/given", "b");
    world.judge("check k").exits(0).never_says("invalid-input");

    world.file("k/data/secret/1.files/given", "c");
    world.judge("check k").exits(1).says("invalid-input");
}

#[test]
fn a_language_with_a_library_allows_the_plain_language() {
    needs!("python3");
    let world = package("languages: [python3numpy]");
    world.file("k/include/python3numpy/lib.py", "THREE = 3\n");
    let program = "import lib, platform\n\
                   assert platform.python_implementation() == 'CPython'\n\
                   print(lib.THREE)\n";
    world.file("a.py", program);
    world.file("a.sh", SUM_SH);
    assert_eq!(
        world.judge("run k a.py a.sh --json -").verdicts(),
        ["AC", "CE"]
    );
}

#[test]
fn the_version_may_be_a_bare_draft() {
    let world = package("");
    world.file(
        "k/problem.yaml",
        "problem_format_version: draft\nlimits: {time_limit: 1}\n",
    );
    world.file("a.sh", SUM_SH);
    world.judge("run k a.sh").exits(0).says("is a draft");
}

#[test]
fn a_bound_on_the_time_limit_is_also_an_expectation() {
    let world = package("");
    world.file("k/submissions/other/quick.sh", SUM_SH);
    world.file("k/submissions/other/slow.sh", "while :; do :; done\n");
    let run = |quick: &str, slow: &str| {
        let rules = format!(
            "other/quick.sh: {{use_for_time_limit: {quick}}}\n\
             other/slow.sh: {{secret: {{use_for_time_limit: {slow}}}}}\n"
        );
        world.file("k/submissions/submissions.yaml", rules);
        world.judge("run k --time-limit 0.2s")
    };
    run("lower", "upper").exits(0);
    run("upper", "lower")
        .exits(1)
        .says("expected TLE, got AC")
        .says("got TLE on secret/1");
}

#[test]
fn a_pattern_that_matches_nothing_says_so() {
    let world = package("");
    world.file("k/submissions/accepted/a.sh", SUM_SH);
    let rules = "accepted/a.sh:\n  secret/big:\n    required: [AC]\naccepted/b.sh: {score: 1}\n";
    world.file("k/submissions/submissions.yaml", rules);
    world
        .judge("run k")
        .exits(1)
        .says("expected AC in secret/big, but that matches no test")
        .says("submissions.yaml:2: the pattern `secret/big` matches no test")
        .says("submissions.yaml:4: the pattern `accepted/b.sh` matches no submission");
}

#[test]
fn keys_and_names_that_reach_nothing_are_warned_of() {
    let world = package("");
    world.file("a.sh", SUM_SH);
    let keys = "hint: add\narg: [x]\ninput_validator_args: {bounds: [x]}\n";
    world.file("k/data/secret/1.yaml", keys);
    world
        .judge("run k a.sh")
        .exits(0)
        .says("1.yaml: the unknown key `arg` is passed over")
        .says("`bounds`, but no input validator has that name");
}

#[test]
fn flags_with_a_name_go_to_that_output_validator_alone() {
    let world = package("");
    world.file("a.sh", SUM_SH);
    world.file(
        "k/problem.yaml",
        "validation: custom\nvalidator_flags: all\n",
    );
    let wants = |flags: &str| format!("shift 3; [ \"$*\" = '{flags}' ] && exit 42\nexit 43\n");
    world.file("k/output_validators/first.sh", wants("all"));
    world.file("k/output_validators/second.sh", wants("all mine"));
    let run = |name: &str| {
        let flags = format!("output_validator_flags: {{name: {name}, flags: mine}}\n");
        world.file("k/data/secret/testdata.yaml", flags);
        world.judge("run k a.sh --time-limit 1s")
    };
    run("second").exits(0);
    run("first").exits(1);
    run("secnod").exits(2).says("did you mean `second`?");
}

fn package_for_sums(problem_yaml: &str) -> World {
    let world = World::new();
    world.file("k/problem.yaml", problem_yaml);
    world.test("k/data/secret/1", "1 2\n", "3\n");
    world
}

#[test]
fn a_script_with_no_extension_keeps_to_the_package_s_languages() {
    needs!("python3");
    let world = package_for_sums(
        "problem_format_version: 2025-09\nname: Sum\nlanguages: [cpp]\nlimits: {time_limit: 1}\n",
    );
    world.file("sol", "#!/usr/bin/env python3\nprint(3)\n");
    assert_eq!(world.result("k sol")["verdict"], "CE");
}

#[test]
fn a_mere_mention_of_xrange_does_not_make_python_2() {
    needs!("python3");
    let world = package_for_sums("name: Sum\n");
    world.file(
        "k/submissions/accepted/a.py",
        "maxrange = 3  # not xrange\nprint(f'{maxrange}')\n",
    );
    world
        .judge("run k --time-limit 5s")
        .exits(0)
        .never_says("Python 2");
}

#[test]
fn the_model_solution_may_be_marked_with_any_spelling_of_true() {
    let world =
        package_for_sums("problem_format_version: 2025-09\nname: Sum\nlimits: {time_limit: 1}\n");
    world.file("k/submissions/accepted/a.sh", "echo first");
    world.file("k/submissions/accepted/b.sh", "echo model");
    world.file(
        "k/submissions/submissions.yaml",
        "accepted/b.sh:\n  model_solution: True\n",
    );
    world
        .judge("solve k k/data/secret/1.in")
        .exits(0)
        .says("model");
}
