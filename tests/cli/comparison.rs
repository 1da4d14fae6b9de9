//! Finding test files, and comparing output with answers.

use crate::world::{SUM_SH, World, column};

/// The verdict and everything printed, for a program that prints `output` where `answer` is expected.
fn judged(answer: &[u8], output: &[u8], options: &str) -> (String, crate::world::Ran) {
    let world = World::new();
    let ran = world
        .file("t/1.in", "1 2\n")
        .file("t/1.ans", answer)
        .file("p", printing(output))
        .judge(&format!("run t p {options} --json -"));
    (ran.verdicts().remove(0), ran)
}

pub fn printing(output: &[u8]) -> String {
    format!(
        "#!/bin/sh\nprintf '{}'\n",
        output
            .iter()
            .map(|byte| format!("\\{byte:03o}"))
            .collect::<String>()
    )
}

#[test]
fn files_as_people_save_them_give_the_clean_result_and_stay_untouched() {
    let utf16 = |text: &str| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>()
    };
    let forms = [
        b"1 2\r\nx\r\n".to_vec(),
        "\u{feff}1 2\nx\n".into(),
        utf16("1 2\r\nx\r\n"),
        b"1 2\nx".to_vec(),
    ];
    let world = World::new();
    for (index, form) in forms.iter().enumerate() {
        world
            .file(&format!("t/input-{index}.in"), form)
            .file(&format!("t/input-{index}.ans"), "1 2\nx\n");
        world
            .file(&format!("t/answer-{index}.in"), "1 2\nx\n")
            .file(&format!("t/answer-{index}.ans"), form);
    }
    world
        .file("cat", "#!/bin/sh\ncat\n")
        .judge("run t cat --compare exact")
        .exits(0)
        .says("8/8 passed");
    let named = world.judge("check t");
    for (index, form) in forms.iter().enumerate() {
        named
            .says(&format!("t/input-{index}.in:"))
            .says(&format!("t/answer-{index}.ans:"));
        assert_eq!(
            &std::fs::read(world.path(&format!("t/input-{index}.in"))).unwrap(),
            form
        );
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
        for (output, expected) in outputs.iter().zip(verdicts) {
            let (verdict, ran) = judged(b"1 2\n", output.as_bytes(), options);
            assert_eq!(verdict, expected, "{output:?} {options}");
            assert_eq!(
                ran.stderr.contains("only white space differs"),
                expected == "WA",
                "{ran}"
            );
        }
    }
}

#[test]
fn a_wrong_answer_names_its_likely_cause() {
    for (answer, output, cause) in [
        ("YES\n", "Yes\n", "letter case"),
        ("3\n", "\u{feff}3\n", "byte order mark"),
        ("3\n", "\u{feff}3\n", "\\u{feff}3"),
        ("3\n", "Enter n: 3\n", "prompt"),
        ("3\n4\n", "3\n", "stops early"),
        ("3\n", "3 4\n", "expected the end of the output, got 4"),
        ("3\n", "", "printed nothing"),
        ("0.33333\n", "0.333333\n", "--tolerance"),
        ("1 2\n", "1\u{a0}2\n", "1\\u{a0}2"),
    ] {
        let (verdict, ran) = judged(answer.as_bytes(), output.as_bytes(), "");
        assert_eq!(verdict, "WA");
        ran.exits(1).says(cause);
    }
}

#[test]
fn tolerance_is_not_fooled_by_infinities() {
    for (answer, output, expected) in [
        ("inf", "0", "WA"),
        ("inf", "inf", "AC"),
        ("1.0", "nan", "WA"),
        ("1.0", "1e999", "WA"),
        ("1.0", "1.4", "AC"),
    ] {
        assert_eq!(
            judged(answer.as_bytes(), output.as_bytes(), "--tolerance 0.5").0,
            expected,
            "{answer} {output}"
        );
    }
}

#[test]
fn binary_and_huge_output_is_shown_escaped_and_cut() {
    judged(b"3\n", b"\xff\x00\x1b", "")
        .1
        .exits(1)
        .says("\\xff\\x00\\x1b")
        .never_says("\x1b");
    let ran = World::with_sum().expect(
        "WA",
        "huge",
        "#!/bin/sh\nhead -c 50000000 /dev/zero | tr '\\0' x\n",
        "",
    );
    assert!(ran.says("(cut)").stdout.len() + ran.stderr.len() < 5000);
}

#[test]
fn nothing_to_compare_with_is_an_error_never_a_pass() {
    let world = World::with_sum();
    world
        .file("p", SUM_SH)
        .file("lone/1.in", "1 2\n")
        .file("empty/.keep", "");
    world
        .judge("run lone p")
        .exits(2)
        .says("lone/1.in: this input has no answer");
    world
        .judge("run empty p")
        .exits(2)
        .says("no tests were found");
    world
        .judge("run sum p --filter nothing")
        .exits(2)
        .says("matches the filter `nothing`");
    assert_eq!(judged(b"", b"", "").0, "AC");
}

#[test]
fn every_usual_naming_is_paired_in_natural_order() {
    let namings = [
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
    for (input, answer) in namings {
        let world = World::new();
        world
            .file("p", SUM_SH)
            .file("t/.DS_Store", "\0")
            .file("t/__MACOSX/1.in", "\0")
            .file("t/notes.md", "");
        for number in [10, 2] {
            let name = |pattern: &str| format!("t/{}", pattern.replace('#', &number.to_string()));
            world
                .file(&name(input), format!("{number} 1\n"))
                .file(&name(answer), format!("{}\n", number + 1));
        }
        let result = world.result("t p");
        assert_eq!(column(&result["tests"], "verdict"), ["AC", "AC"], "{input}");
        assert!(
            column(&result["tests"], "name")[0].ends_with('2'),
            "{input}"
        );
    }
    let world = World::with_sum();
    world
        .file("sum/tests/1.out", "some program's output\n")
        .expect("AC", "p", SUM_SH, "");
}

#[test]
fn results_keep_test_order_and_stop_at_the_first_failure_unless_asked() {
    let world = World::new();
    for number in 1..=12 {
        world
            .file(&format!("t/{number}.in"), format!("{number} 0\n"))
            .file(
                &format!("t/{number}.ans"),
                format!("{}\n", if number % 5 == 0 { 0 } else { number }),
            );
    }
    world.file("p", SUM_SH);
    assert_eq!(
        column(&world.result("t p -j 4")["tests"], "verdict"),
        ["AC", "AC", "AC", "AC", "WA"]
    );
    let all = world.result("t p -j 4 --all");
    assert_eq!(
        column(&all["tests"], "name"),
        (1..=12)
            .map(|number| number.to_string())
            .collect::<Vec<_>>()
    );
    assert_eq!(
        (&all["verdict"], &all["score"], &all["max_score"]),
        (&"WA".into(), &0.into(), &100.into())
    );
}
