use proptest::prelude::*;

use super::{many_specs, spec};
use crate::spec::Failure;
use crate::spec::input::{InputSpec, Order, Shape};

fn complaint(text: &str, input: &str) -> String {
    match spec(text).validate(input.as_bytes()) {
        Err(Failure::Input(violation)) => format!(
            "{}:{} {}",
            violation.line, violation.column, violation.message
        ),
        other => panic!("{input:?} gives {other:?}"),
    }
}

fn mistake(text: &str) -> String {
    let error = InputSpec::parse(text, &[]).err().expect(text);
    format!(
        "{}: {}; {}",
        error.line,
        error.message,
        error.help.unwrap_or_default()
    )
}

#[test]
fn a_violation_names_its_place_field_value_and_bound() {
    let array = "n: 1..5\na[n]: 1..n";
    assert_eq!(complaint(array, "6\n"), "1:1 `n` is 6, above its bound 5");
    assert_eq!(
        complaint(array, "2\n1 3\n"),
        "2:3 `a[2]` is 3, above its bound n = 2"
    );
    assert!(complaint(array, "2\n1\n").starts_with("2:2 after 1 of the 2 values of `a`"));
    let tree = "n: 2..5\nrepeat n - 1:\n  u: 1..n, v: 1..n\nrequire tree(n, u, v)";
    assert!(complaint(tree, "3\n1 2\n2 1\n").ends_with("edge 2, `2 1`, closes a cycle"));
    assert!(complaint("a[2]: 1..9\nrequire sum(a) <= 9", "5 5\n").ends_with("it comes to 10"));
}

#[test]
fn spacing_and_numbers_are_strict() {
    for input in [
        "1 2", "1  2\n", "1 2 \n", " 1 2\n", "1 2\n\n", "1 2\r\n", "01 2\n", "+1 2\n", "-0 2\n",
        "1.0 2\n", "1\t2\n", "",
    ] {
        complaint("a: -5..5, b: 1..5", input);
    }
}

#[test]
fn a_group_holds_only_where_it_is_in_force() {
    let text = "t: 1..9\nrepeat t:\n  n: 1..100\ngroup small: n <= 5";
    assert_eq!(spec(text).validate(b"2\n1\n6\n"), Ok(()));
    let small = InputSpec::parse(text, &["small".to_owned()]).unwrap();
    assert_eq!(small.validate(b"2\n1\n5\n"), Ok(()));
    assert!(
        matches!(small.validate(b"2\n6\n1\n"), Err(Failure::Input(violation)) if violation.line == 2)
    );
}

#[test]
fn a_mistake_has_its_line_and_a_suggestion() {
    for (text, start, part) in [
        ("count: 1..5\na[cuont]: 1..5", "2: ", "`count`"),
        ("n: 1..5\nrepaet n:\n  a: 1..2", "2: ", "`repeat`"),
        ("a[3]: 1..5\nrequire distinc(a)", "2: ", "`distinct`"),
        ("n: 1..5\nrequire n = 1", "2: ", "`==`"),
        ("x: 0.0..1.0", "1: ", "decimals"),
        ("s: string", "1: ", "[a-z]"),
        ("a[2][3]: 0..9", "1: ", "repeat h:"),
        (
            "repeat 3:\n  n: 1..9\n  require sum(n) <= 20",
            "3: ",
            "indent it less",
        ),
        (
            "repeat 3:\n  u: 1..4, v: 1..4\n  require tree(4, u, v)",
            "3: ",
            "indent it less",
        ),
        (
            "repeat 3:\n  x: 1..4, y: 1..4\n  require distinct(x, y)",
            "3: ",
            "indent it less",
        ),
        ("x: 0..1.5", "1: ", "decimals"),
        ("n: 1..5\n  m: 1..5", "2: ", "indent"),
        ("a[3]: 1..5\nb: 1..a", "2: ", "a[1]"),
    ] {
        let message = mistake(text);
        assert!(
            message.starts_with(start) && message.contains(part),
            "{message}"
        );
    }
}

#[test]
fn size_nesting_and_work_are_bounded() {
    assert!(mistake(&"\"a\"\n".repeat(2000)).contains("1000 lines"));
    assert!(mistake(&format!("n: {}1..2", "(".repeat(10_000))).contains("100 operands"));
    let nested: String = (0..50)
        .map(|depth| format!("{}repeat 2:\n", " ".repeat(depth)))
        .collect();
    assert!(mistake(&nested).contains("12 deep"));
    let endless = spec("n: 1..5\nrequire all(i > 0 for i in 1..1e30)").validate(b"1\n");
    assert!(
        matches!(endless, Err(Failure::Spec(error)) if error.message.contains("too much work"))
    );
}

const PIECES: [&str; 24] = [
    "n", "0", "-1", "..", ":", ",", "[", "]", "(", ")", "\"", "\n", "    ", " - ", " * ", " / ",
    " % ", "é", "1e37", " or ", "sum(", "u", " == ", "",
];

proptest! {
    #![proptest_config(crate::seeded(1500))]

    #[test]
    fn a_damaged_spec_is_refused_or_works(
        original in proptest::sample::select(many_specs()),
        damage in proptest::collection::vec((any::<prop::sample::Index>(), 0..4_usize, proptest::sample::select(&PIECES[..])), 1..3),
    ) {
        let mut text: Vec<char> = original.chars().collect();
        for (place, length, piece) in damage {
            let start = place.index(text.len());
            text.splice(start..text.len().min(start + length), piece.chars());
        }
        let text = String::from_iter(text);
        match InputSpec::parse(&text, &[]) {
            Err(error) => prop_assert!((1..=text.lines().count().max(1)).contains(&error.line)),
            // So large a count would only take time.
            Ok(_) if text.contains("1e37") => {}
            Ok(spec) => {
                if let Ok(input) = spec.generate(Order::new(Shape::Mixed, 1, 3)) {
                    prop_assert_eq!(spec.validate(&input), Ok(()));
                }
            }
        }
    }
}
