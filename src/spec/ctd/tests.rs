use proptest::prelude::*;

use super::*;

fn outcome(script: &str, input: &str) -> Result<(), Failure> {
    Script::parse(script.as_bytes())?.validate(input.as_bytes())
}

#[track_caller]
fn assert_tells_apart(script: &str, valid: &[&str], invalid: &[&str]) {
    for input in valid {
        assert_eq!(outcome(script, input), Ok(()), "{input:?}");
    }
    for input in invalid {
        assert!(
            matches!(outcome(script, input), Err(Failure::Input(_))),
            "{input:?}"
        );
    }
}

#[test]
fn integers_are_strict_and_unbounded() {
    let script = "INT(-5, 10^30) NEWLINE # one number";
    let huge = format!("1{}\n", "0".repeat(30));
    assert_tells_apart(
        script,
        &["0\n", "-5\n", &huge],
        &["-6\n", "01\n", "-0\n", "+1\n", "1", "1 \n", "1\n\n"],
    );
}

#[test]
fn floats_are_exact_and_keep_to_their_form() {
    assert_tells_apart(
        "FLOAT(0, 3/10.)",
        &["0.3", "3e-1", "0"],
        &["0.30000000000000000001", ".3", "0.", "-0.0"],
    );
    assert_tells_apart(
        "FLOATP(0, 99, 1, 2, x, FIXED)",
        &["1.5", "1.50"],
        &["1", "1.500", "1.5e1"],
    );
    assert_tells_apart(
        "FLOATP(0, 99, 1, 1, x, SCIENTIFIC)",
        &["1.5e1"],
        &["1.5", "15.0e0", "0.5e1"],
    );
}

#[test]
fn loops_count_their_rounds_and_arrays_keep_their_values() {
    let permutation = "INT(0,9,n) NEWLINE REPI(i,n,SPACE) INT(1,n,p[i]) END NEWLINE \
                       ASSERT(UNIQUE(p) && i == n && (n == 0 || INARRAY(n, p)))";
    assert_tells_apart(
        permutation,
        &["3\n2 3 1\n", "0\n\n"],
        &["3\n2 2 1\n", "2\n1\n", "2\n1 2 \n"],
    );
    let until_the_end = r#"WHILEI(k, !ISEOF) IF(MATCH("ab")) REGEX("a|b") ELSE INT(k,k) END END"#;
    assert_tells_apart(until_the_end, &["", "a1b3"], &["a2", "c"]);
}

#[test]
fn a_regular_expression_takes_the_longest_match() {
    assert_tells_apart(
        r#"REGEX("a|ab|abc", s) ASSERT(STRLEN(s) == 3)"#,
        &["abc"],
        &["ab"],
    );
    assert_tells_apart(
        r#"REGEX("[]\[:digit:]&&-]+\.") NEWLINE"#,
        &["]\\7&-.\n"],
        &["7x\n", "[.\n"],
    );
}

#[test]
fn operators_bind_as_kattis_has_them() {
    for condition in [
        "1 == 1 || 1 == 2 && 1 == 3",
        "!(!1 == 2 && 1 == 3)",
        "2^3^2 == 64 && -2^2 == -4",
        "-7 / 2 == -3 && -7 % 2 == -1 && 7 / 2.0 == 3.5",
        "\"ab\" < \"b\" && \"\\101\" == \"A\"",
    ] {
        assert_eq!(
            outcome(&format!("ASSERT({condition})"), ""),
            Ok(()),
            "{condition}"
        );
    }
}

#[test]
fn a_violation_names_its_place_in_both_files() {
    let violation = crate::model::violation::Violation {
        line: 2,
        column: 3,
        message: "expected a number from 1 to 5, found `6` (line 2 of the script)".to_owned(),
    };
    let script = "INT(1,5) NEWLINE\nINT(1,5) SPACE INT(1,5)";
    assert_eq!(outcome(script, "1\n2 6"), Err(Failure::Input(violation)));
}

#[test]
fn a_mistake_in_a_script_is_never_held_against_the_input() {
    let too_deep = format!("ASSERT({}1)", "(".repeat(100_000));
    for (script, complaint) in [
        ("\nREP(2)", "expected `END`"),
        ("\nINTEGER(1,2)", "expected a command, found `INTEGER`"),
        ("\nINT(1,n)", "`n` has no value"),
        ("\nSET(x = 1/0)", "division by zero"),
        ("\nSET(x = 9^9^9^9^9^9^9^9)", "grows beyond"),
        ("\nREGEX(\"(\")", "no regular expression"),
        ("\nSET(x = 9^99999) WHILE(x > 0) END", "takes too long"),
        (&format!("\n{too_deep}"), "nests more than"),
    ] {
        let Err(Failure::Spec(error)) = outcome(script, "1") else {
            panic!("{script:.40}");
        };
        assert!(
            error.line == 2 && error.message.contains(complaint),
            "{error:?}"
        );
    }
}

const PIECE: &str = r#"(INT|FLOATP?|REPI?|IF|SET|ASSERT|REGEX|STRING|UNIQUE|INARRAY)\(|END |ELSE |SPACE |x|x\[1\]|[-+*/%^,()=<!]|[0-3]|1\.5|"\[?a?\\?""#;

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn any_script_ends_with_an_answer_or_names_one_of_its_lines(
        pieces in prop::collection::vec(PIECE, 0..14),
        input in "[0-9 .ae-]{0,6}",
    ) {
        if let Err(Failure::Spec(error)) = outcome(&pieces.concat(), &input) {
            prop_assert_eq!(error.line, 1);
        }
    }
}
