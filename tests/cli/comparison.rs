//! Finding test files, and comparing output with answers.

use crate::world::{Ran, SUM_SH, World, column, utf16};

/// A script that prints exactly these bytes.
pub fn printing(output: &[u8]) -> String {
    let escapes: String = output.iter().map(|byte| format!("\\{byte:03o}")).collect();
    format!("#!/bin/sh\nprintf '{escapes}'\n")
}

/// Judges a program that prints `output` where `answer` is expected.
fn compare(answer: &str, output: impl AsRef<[u8]>, options: &str) -> Ran {
    let world = World::new();
    world.test("t/1", "1 2\n", answer);
    world.file("p", printing(output.as_ref()));
    world.judge(&format!("run t p {options} --json -"))
}

#[test]
fn files_as_people_save_them_give_the_clean_result_and_stay_untouched() {
    let clean = "1 2\nx\n";
    let forms = [
        Vec::from("1 2\r\nx\r\n"),
        Vec::from("\u{feff}1 2\nx\n"),
        utf16("1 2\r\nx\r\n"),
        Vec::from("1 2\nx"),
    ];
    let world = World::new();
    for (index, form) in forms.iter().enumerate() {
        world.test(&format!("t/input-{index}"), form, clean);
        world.test(&format!("t/answer-{index}"), clean, form);
    }
    world.file("cat", "#!/bin/sh\ncat\n");
    world
        .judge("run t cat --compare exact")
        .exits(0)
        .says("8/8 passed");

    let checked = world.judge("check t");
    for (index, form) in forms.iter().enumerate() {
        checked.says(&format!("t/input-{index}.in:"));
        checked.says(&format!("t/answer-{index}.ans:"));
        assert_eq!(&world.read_bytes(&format!("t/input-{index}.in")), form);
    }
}

#[test]
fn the_three_modes_treat_white_space_as_documented() {
    let outputs = ["1\n2\n", "\n1 2\n", "1 2 \n", "1 2"];
    for (options, verdicts) in [
        ("", ["AC"; 4]),
        ("--compare lines", ["WA", "WA", "AC", "AC"]),
        ("--compare exact", ["WA"; 4]),
    ] {
        for (output, verdict) in outputs.iter().zip(verdicts) {
            let ran = compare("1 2\n", output, options);
            assert_eq!(ran.verdicts(), [verdict], "{output:?} {options}");
            let blames_white_space = ["white space", "a space at the end", "newline"]
                .iter()
                .any(|cause| ran.stderr.contains(cause));
            assert_eq!(blames_white_space, verdict == "WA", "{ran}");
        }
    }
}

#[track_caller]
fn assert_cause(answer: &str, output: &str, cause: &str) {
    let ran = compare(answer, output, "");
    assert_eq!(ran.verdicts(), ["WA"]);
    ran.exits(1).says(cause);
}

#[test]
fn a_wrong_answer_names_its_likely_cause() {
    assert_cause("YES\n", "Yes\n", "letter case");
    assert_cause("3\n", "\u{feff}3\n", "byte order mark");
    assert_cause("3\n", "\u{feff}3\n", "\\u{feff}3");
    assert_cause("3\n", "Enter n: 3\n", "prompt");
    assert_cause("3\n4\n", "3\n", "stops early");
    assert_cause("3\n", "3 4\n", "expected the end of the output, got 4");
    assert_cause("3\n", "", "printed nothing");
    assert_cause("0.33333\n", "0.333333\n", "--tolerance");
    assert_cause("1 2\n", "1\u{a0}2\n", "1\\u{a0}2");
}

#[test]
fn tolerance_is_not_fooled_by_infinities() {
    let verdicts =
        |answer: &str, output: &str| compare(answer, output, "--tolerance 0.5").verdicts();
    assert_eq!(verdicts("inf", "0"), ["WA"]);
    assert_eq!(verdicts("inf", "inf"), ["AC"]);
    assert_eq!(verdicts("1.0", "nan"), ["WA"]);
    assert_eq!(verdicts("1.0", "1e999"), ["WA"]);
    assert_eq!(verdicts("1.0", "1.4"), ["AC"]);
}

#[test]
fn a_tolerance_ends_exactly_where_it_says() {
    for (verdict, tolerance, answer, output) in [
        ("AC", "1", "10", "11"),
        ("WA", "1", "10", "11.000000001"),
        ("AC", "0.1", "1.0", "1.1"),
        ("WA", "1e-6", "1000000000000000001", "1000000000000000000"),
    ] {
        let world = World::new();
        let flags = format!("validator_flags: float_absolute_tolerance {tolerance}\n");
        world.file("k/problem.yaml", flags);
        world.test("k/data/secret/1", "\n", answer);
        world.file("p", printing(output.as_bytes()));
        let result = world.result("k p --time-limit 5s");
        assert_eq!(result["verdict"], verdict, "{output}");
    }
}

#[test]
fn a_backslash_before_a_t_is_not_taken_for_a_tab() {
    let crash = "#!/bin/sh\nprintf '\\tcannot open C:\\\\temp' >&2\nexit 1\n";
    let ran = World::with_sum().expect("RE", "p", crash, "");
    ran.says(r"    cannot open C:\temp");
}

#[test]
fn binary_and_huge_output_is_shown_escaped_and_cut() {
    let binary = compare("3\n", b"\xff\x00\x1b", "");
    assert_eq!(binary.verdicts(), ["WA"]);
    binary.exits(1).says("\\xff\\x00\\x1b").never_says("\x1b");

    let huge_line = "#!/bin/sh\nhead -c 50000000 /dev/zero | tr '\\0' x\n";
    let huge = World::with_sum().expect("WA", "huge", huge_line, "");
    huge.says("(cut)");
    assert!(huge.stdout.len() + huge.stderr.len() < 5000);
}

#[test]
fn nothing_to_compare_with_is_an_error_never_a_pass() {
    let world = World::with_sum();
    world.file("p", SUM_SH);
    world.file("lone/1.in", "1 2\n");
    world.file("empty/.keep", "");
    for (arguments, complaint) in [
        ("run lone p", "lone/1.in: this input has no answer"),
        ("run empty p", "no tests were found"),
        ("run sum p --filter nothing", "matches the filter `nothing`"),
    ] {
        world.judge(arguments).exits(2).says(complaint);
    }
    assert_eq!(compare("", "", "").verdicts(), ["AC"]);
}

/// The names of an input and its answer. `#` stands for the test's number.
const NAMINGS: [(&str, &str); 10] = [
    ("#.in", "#.out"),
    ("#.in", "#.ans"),
    ("#.IN", "#.OUT"),
    ("task.g1-#.in", "task.g1-#.sol"),
    ("input#.txt", "output#.txt"),
    ("input/input#.txt", "output/output#.txt"),
    ("in/#.txt", "out/#.txt"),
    ("in/x_#.in", "out/x_#.out"),
    ("#", "#.a"),
    ("I.#", "O.#"),
];

#[test]
fn every_usual_naming_is_paired_in_natural_order() {
    for (input, answer) in NAMINGS {
        let world = World::new();
        world.file("p", SUM_SH);
        world.file("t/.DS_Store", "\0");
        world.file("t/__MACOSX/1.in", "\0");
        world.file("t/notes.md", "");
        for number in [10, 2] {
            let path = |naming: &str| format!("t/{naming}").replace('#', &number.to_string());
            world.file(&path(input), format!("{number} 1\n"));
            world.file(&path(answer), format!("{}\n", number + 1));
        }
        let tests = &world.result("t p")["tests"];
        assert_eq!(column(tests, "verdict"), ["AC", "AC"], "{input}");
        assert!(column(tests, "name")[0].ends_with('2'), "{input}");
    }

    let world = World::with_sum();
    world.file("sum/tests/1.out", "some program's output\n");
    world.expect("AC", "p", SUM_SH, "");
}

#[test]
fn results_keep_test_order_and_stop_at_the_first_failure_unless_asked() {
    let world = World::new();
    world.file("p", SUM_SH);
    let mut names = Vec::new();
    for number in 1..=12 {
        let answer = if number % 5 == 0 { 0 } else { number };
        world.test(
            &format!("t/{number}"),
            format!("{number} 0\n"),
            format!("{answer}\n"),
        );
        names.push(number.to_string());
    }
    let stopped = world.result("t p -j 4");
    assert_eq!(
        column(&stopped["tests"], "verdict"),
        ["AC", "AC", "AC", "AC", "WA"]
    );

    let all = world.result("t p -j 4 --all");
    assert_eq!(column(&all["tests"], "name"), names);
    assert_eq!(all["verdict"], "WA");
    assert_eq!(all["score"], 0);
    assert_eq!(all["max_score"], 100);
}

#[test]
fn the_hint_names_the_comparison_that_allows_a_prompt() {
    for (output, matcher) in [
        ("Amount? 4 2\n", "ending"),
        ("Amount:4 2\n", "ending"),
        ("4 dimes and 2 cents\n", "numbers"),
        ("4 2 for 42 cents\n", "contains"),
    ] {
        assert_cause("4 2\n", output, &format!("--compare {matcher}"));
        let flag = format!("--compare {matcher}");
        assert_eq!(compare("4 2\n", output, &flag).verdicts(), ["AC"]);
        assert_eq!(compare("4 3\n", output, &flag).verdicts(), ["WA"]);
    }
    for (answer, output) in [("3", "3\n3\n"), ("3", "Sum: 4"), ("YES", "NO\nYES")] {
        compare(answer, output, "").exits(1).never_says("prompt");
    }
}

#[test]
fn letter_case_can_be_ignored_under_any_comparison() {
    for options in ["", "--compare exact", "--compare ending", "--compare regex"] {
        compare("ÉTÉ\n", "été\n", options)
            .exits(1)
            .says("ignore_case");
        compare("ÉTÉ\n", "été\n", &format!("{options} --ignore-case")).exits(0);
    }
}

#[test]
fn an_answer_that_cannot_serve_its_comparison_is_the_problem_s_fault() {
    let ran = compare("a(b\n", "ab\n", "--compare regex");
    ran.exits(2).says("1.ans: this is not a regular expression");

    let world = World::with_sum();
    world.test("sum/tests/2", "0 0\n", "none\n");
    let ran = world.judge("check sum --compare numbers --strict");
    ran.exits(1).says("lax-comparison").says("2.ans");
}
