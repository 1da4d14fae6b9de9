use proptest::prelude::*;

use super::{as_text, many_specs, shrunk, spec};
use crate::spec::input::{InputSpec, Order, Shape, edit};
use crate::support::digest;
use crate::support::random::Random;

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn what_is_generated_validates_replays_and_shrinks_to_valid_inputs(
        text in proptest::sample::select(many_specs()),
        shape in any::<prop::sample::Index>(),
        seed in any::<u64>(),
        size in 1..12_u32,
    ) {
        let spec = spec(text);
        let input = spec.generate(Order::new(*shape.get(&spec.shapes()), seed, size)).unwrap();
        prop_assert_eq!(spec.validate(&input), Ok(()));
        prop_assert_eq!(edit::replayed(&spec.spec, &input).map(|text| as_text(&text)), Some(as_text(&input)));
        if let Some(mutant) = spec.mutate(&input, seed) {
            prop_assert_eq!(spec.validate(&mutant), Ok(()));
        }
        let at_random = |text: &str| {
            let hash = text.bytes().fold(seed, |hash, byte| hash.wrapping_mul(257).wrapping_add(byte.into()));
            Random::new(hash, 0).percent(25)
        };
        prop_assert!(spec.validate(shrunk(&spec, &input, &at_random).0.as_bytes()).is_ok());
    }
}

#[test]
fn a_cover_reaches_every_goal_at_full_size() {
    for text in many_specs() {
        // The same bounds, a hundredth as large.
        let text = text
            .replace("1e4", "100")
            .replace("e5", "e3")
            .replace("..1000\n", "..60\n")
            .replace("300", "30")
            .replace("500", "50");
        for groups in [vec![], vec!["small".to_owned()]] {
            let spec = InputSpec::parse(&text, &groups).unwrap();
            let cover = spec.cover(1, &|_| Ok(true)).unwrap();
            assert_eq!(cover.missed, Vec::<String>::new(), "{text}");
            assert!(
                cover
                    .inputs
                    .iter()
                    .all(|(_, input)| spec.validate(input).is_ok()),
                "{text}"
            );
        }
    }
}

#[test]
fn built_conditions_hold_where_luck_would_not() {
    for (text, first_line) in [
        ("n: 1..1e5\np[n]: 1..n\nrequire distinct(p)", "100000"),
        ("n: 1..1e5\na[n]: 1..5000\nrequire increasing(a)", "5000"),
        (
            "n: 1..1e5\nrepeat n:\n x: 1..90, y: 1..90\nrequire distinct(x, y)",
            "8100",
        ),
        (
            "n: 2..100, m: 1..1e5\nrepeat m:\n u: 1..n, v: 1..n\nrequire simple(u, v)",
            "100 4950",
        ),
        ("n: 1..1e5\na[n]: 1..9\nrequire sum(a) == 20000", "20000"),
        (
            "h: 1..1e4, w: 1..1e4\nrequire h * w <= 1e4\nrepeat h:\n row: [.#]{w}",
            "100 100",
        ),
        (
            "n: 2..1e4\nrepeat n - 1:\n u: 1..n, v: 1..n\nrequire tree(n, u, v) and v == u + 1",
            "10000",
        ),
        (
            "n: 2..1e4\nrepeat n - 1:\n u: 1..n, v: 1..n\nrequire tree(n, u, v) and u == 1",
            "10000",
        ),
    ] {
        let spec = spec(text);
        let input = spec
            .generate(Order::new(Shape::Random, 1, spec.max_size()))
            .unwrap();
        assert_eq!(as_text(&input).lines().next(), Some(first_line), "{text}");
    }
}

#[test]
fn a_condition_that_draws_do_not_meet_is_named_by_its_line() {
    let error = spec("n: 1..9\na[n]: 1..9\nrequire any(a[i] > 9 for i in 1..n)")
        .generate(Order::new(Shape::Mixed, 1, 5));
    assert_eq!(error.unwrap_err().line, 3);
}

/// Users store seeds. If this fails, undo the change to the generator; do not change the hashes.
#[test]
fn seeds_give_what_they_always_have() {
    let mut hashes = String::new();
    for text in many_specs() {
        let spec = spec(text);
        let mut all = Vec::new();
        for shape in spec.shapes() {
            for (seed, size) in [(1, 1), (2, 7), (3, 60)] {
                let input = spec.generate(Order::new(shape, seed, size)).unwrap();
                all.extend(spec.mutate(&input, seed).unwrap_or_default());
                all.extend(input);
            }
        }
        hashes += &format!("{}\n", &digest::sha256(&all[..]).unwrap()[..16]);
    }
    assert_eq!(hashes, include_str!("hashes.txt"));
}

#[test]
fn a_large_tree_that_must_be_a_path_keeps_the_shape_of_its_weights() {
    let path = spec(
        "n: 2..5000\nrepeat n - 1:\n  u: 1..n, v: 1..n, w: 1..99\nrequire tree(n, u, v) and v == u + 1\n",
    );
    let input = as_text(&path.generate(Order::new(Shape::Max, 0, 5000)).unwrap());
    assert_eq!(
        input.lines().filter(|line| line.ends_with(" 99")).count(),
        4999
    );
}
