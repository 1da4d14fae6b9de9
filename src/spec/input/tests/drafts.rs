use super::{many_specs, spec};
use crate::spec::input::{Order, Shape, draft};

fn drafted(samples: &[&str]) -> String {
    let text = draft(&Vec::from_iter(
        samples.iter().map(|sample| sample.as_bytes().to_vec()),
    ))
    .unwrap();
    assert!(spec(&text).has_guesses());
    text.split_once('\n').unwrap().1.replace("  # guessed", "")
}

#[test]
fn usual_layouts_are_found() {
    assert_eq!(
        drafted(&["3\n5 1 9\n", "2\n7 7\n"]),
        "n: 2..3\na[n]: 1..9\n"
    );
    assert_eq!(
        drafted(&["2 3\n.#.\n...\n", "3 1\n#\n.\n.\n"]),
        "n: 2..3, m: 1..3\nrepeat n:\n    a: [#.]{m}\n"
    );
    assert_eq!(
        drafted(&["4\n1 2 7\n2 3 9\n2 4 5\n"]),
        "n: 4..4\nrepeat n - 1:\n    a: 1..n, b: 1..n, c: 1..9\nrequire tree(n, a, b)\n"
    );
    assert_eq!(
        drafted(&["2\n3\n4 5 6\n1\n8\n"]),
        "t: 1..2\nrepeat t:\n    n: 1..3\n    a[n]: 1..8\n"
    );
}

#[test]
fn a_draft_accepts_its_samples() {
    let mut drafts = 0;
    for text in many_specs() {
        let samples = Vec::from_iter((1..4).map(|seed| {
            spec(text)
                .generate(Order::new(Shape::Random, seed, 2 + seed as u32))
                .unwrap()
        }));
        // A draft knows nothing of spaces within a string.
        if let Some(text) = draft(&samples).filter(|_| !text.contains("[a-z ]")) {
            drafts += 1;
            assert!(
                samples
                    .iter()
                    .all(|sample| spec(&text).validate(sample).is_ok()),
                "{text}"
            );
        }
    }
    assert!(drafts >= 18, "{drafts}");
}
