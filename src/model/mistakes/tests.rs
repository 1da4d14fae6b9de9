use serde_json::{Value, json};

use super::*;

fn failing(verdict: &str, message: &str, evidence: Value) -> Option<String> {
    let test = json!({
        "name": "1", "verdict": verdict, "message": message, "evidence": evidence,
        "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1,
    });
    let result = json!({
        "problem": "p", "submission": "a.c", "verdict": verdict, "score": 0, "max_score": 1,
        "tests": [test],
    });
    id_of(&serde_json::from_value(result).unwrap())
}

fn printing(expected: &str, printed: &str) -> Option<String> {
    let evidence = json!({"input": "2 654321", "diff": format!("- {expected}\n+ {printed}")});
    failing("WA", "differs", evidence)
}

fn crashing(message: &str, stderr: &str) -> Option<String> {
    failing("RE", message, json!({"stderr": stderr}))
}

#[test]
fn addresses_and_garbage_values_do_not_set_outputs_apart() {
    for (first, second) in [
        ("max: 32509", "max: -1286472913"),
        ("at 0x7ffd5c3a1b2c", "at 0x55d0c0ffee00"),
        ("[I@1b6d3586", "[I@4554617c"),
        ("4.59163e-41", "3.07e-41"),
        (r"ab\xfe\x7f", r"ab\x9aU"),
        ("1  2", "1 2"),
    ] {
        assert_eq!(printing("3", first), printing("3", second), "{first}");
    }
}

#[test]
fn a_value_that_a_program_may_have_meant_does() {
    for (expected, first, second) in [
        ("3", "4", "5"),
        ("3", "99999", "32509"),
        ("3", "1000000", "2000000"),
        ("3", "2147483647", "1286472913"),
        ("3", "654321", "32509"),
        ("998244352", "123456789", "123456788"),
    ] {
        assert_ne!(
            printing(expected, first),
            printing(expected, second),
            "{first}"
        );
    }
}

#[test]
fn a_crash_goes_by_its_kind_and_not_by_its_place() {
    const EXIT: &str = "ended with exit code 1";
    let python = |file: &str, error: &str| crashing(EXIT, &format!("File \"{file}\"\n{error}"));
    assert_eq!(
        python("a.py", "NameError: name 'x' is not defined"),
        python("b.py", "NameError: name 'total' is not defined")
    );
    assert_ne!(
        python("a.py", "IndexError: list index out of range"),
        python("a.py", "ZeroDivisionError: division by zero")
    );
    assert_eq!(
        crashing("a.c:7: heap-buffer-overflow", ""),
        crashing("sum.c:19: heap-buffer-overflow", "")
    );
    assert_eq!(
        crashing("ended with exit code 29", ""),
        crashing("ended with exit code 30", "")
    );
    assert_ne!(
        crashing("ended with signal SIGSEGV", ""),
        crashing("ended with signal SIGFPE", "")
    );
}

#[test]
fn a_judge_error_is_nobody_s_mistake() {
    assert_eq!(failing("JE", "the checker crashed", json!({})), None);
}
