//! Planted faults, each from several starts of 1,000 elements.

use super::{as_text, shrunk, spec};
use crate::spec::input::{Order, Shape};

/// At two spawns each, these take a few seconds.
const MOST_TRIES: usize = 1500;

fn rows(text: &str) -> Vec<Vec<i64>> {
    let numbers = |line: &str| {
        line.split(' ')
            .filter_map(|token| token.parse().ok())
            .collect()
    };
    text.lines().map(numbers).collect()
}

fn assert_shrinks_to(
    text: &str,
    shows_on: &dyn Fn(&[Vec<i64>]) -> bool,
    is_smallest: &dyn Fn(&str) -> bool,
) {
    let spec = spec(text);
    let shows_on = |input: &str| shows_on(&rows(input));
    let starts = (1..40).map(|seed| {
        spec.generate(Order::new(Shape::Random, seed, 1000))
            .unwrap()
    });
    let starts = Vec::from_iter(starts.filter(|input| shows_on(&as_text(input))).take(5));
    assert_eq!(starts.len(), 5);
    for start in starts {
        let (smallest, tries) = shrunk(&spec, &start, &shows_on);
        assert!(
            is_smallest(&smallest) && tries < MOST_TRIES,
            "{tries} tries give\n{smallest}"
        );
    }
}

#[test]
fn a_weighted_tree() {
    let text = "n: 2..2e5\nrepeat n - 1:\n u: 1..n, v: 1..n, w: 1..1e6\nrequire tree(n, u, v)";
    let has_heavy_fork = |rows: &[Vec<i64>]| {
        let heavy_edges_at = |vertex| {
            rows[1..]
                .iter()
                .filter(|edge| edge[..2].contains(&vertex) && edge[2] >= 500)
                .count()
        };
        (1..=rows[0][0]).any(|vertex| heavy_edges_at(vertex) >= 3)
    };
    assert_shrinks_to(text, &has_heavy_fork, &|input| {
        input == "4\n1 2 500\n1 3 500\n1 4 500\n"
    });
}

#[test]
fn a_connected_graph() {
    let text = "n: 2..1e5, m: 1..2e5\nrepeat m:\n u: 1..n, v: 1..n\nrequire simple(u, v) and connected(n, u, v)";
    assert_shrinks_to(text, &|rows| rows[0][1] >= rows[0][0], &|input| {
        input == "3 3\n1 2\n1 3\n2 3\n"
    });
    assert_shrinks_to(text, &|rows| rows[0][1] > rows[0][0], &|input| {
        input.starts_with("4 5\n")
    });
}

#[test]
fn an_array_with_queries() {
    let text = "n: 1..2e5, q: 1..2e5\na[n]: 1..1e9\nrepeat q:\n l: 1..n, r: l..n";
    let overflows = |rows: &[Vec<i64>]| {
        let sum = |query: &Vec<i64>| {
            rows[1][query[0] as usize - 1..query[1] as usize]
                .iter()
                .sum::<i64>()
        };
        rows[2..].iter().any(|query| sum(query) > i32::MAX.into())
    };
    assert_shrinks_to(text, &overflows, &|input| {
        input == "3 1\n147483648 1000000000 1000000000\n1 3\n"
    });
}

#[test]
fn a_permutation() {
    let text = "n: 1..2e5\np[n]: 1..n\nrequire distinct(p)";
    let falls_twice = |rows: &[Vec<i64>]| {
        rows[1]
            .windows(3)
            .any(|three| three[0] > three[1] && three[1] > three[2])
    };
    assert_shrinks_to(text, &falls_twice, &|input| input == "3\n3 2 1\n");
    let has_long_cycle = |rows: &[Vec<i64>]| {
        (1..)
            .zip(&rows[1])
            .any(|(position, &next)| rows[1][next as usize - 1] != position)
    };
    assert_shrinks_to(text, &has_long_cycle, &|input| input == "3\n2 3 1\n");
}

#[test]
fn several_test_cases() {
    let text = "t: 1..1e4\nrepeat t:\n n: 1..2e5\n a[n]: 0..1e9\nrequire sum(n) <= 2e5";
    // As when an array is not cleared between two cases.
    let meets_leftovers = |rows: &[Vec<i64>]| {
        let cases = Vec::from_iter(rows[2..].iter().step_by(2));
        cases
            .windows(2)
            .any(|pair| pair[0].iter().any(|value| *value > 0) && pair[1].len() > 1)
    };
    assert_shrinks_to(text, &meets_leftovers, &|input| {
        input == "2\n1\n1\n2\n0 0\n"
    });
}

#[test]
fn grids_strings_and_reals() {
    let grid = spec("h: 1..50, w: 1..50\nrepeat h:\n row: [.#]{w}");
    let input = grid.generate(Order::new(Shape::Random, 1, 50)).unwrap();
    assert_eq!(
        shrunk(&grid, &input, &|text| text.contains("#.#")).0,
        "1 3\n#.#\n"
    );
    let maze = spec(
        "h: 1..9, w: 1..9\nrepeat h:\n row: [.#SG]{w}\nrequire count(row, \"S\") == 1 and count(row, \"G\") == 1",
    );
    let starts_above_a_wall = |text: &str| {
        text.find('S')
            .zip(text[2..3].parse().ok())
            .is_some_and(|(at, width): (usize, usize)| {
                text.get(at + width + 1..at + width + 3) == Some("##")
            })
    };
    assert_eq!(
        shrunk(&maze, b"3 3\nG..\n.S.\n.##\n", &starts_above_a_wall).0,
        "2 2\nSG\n##\n"
    );
    let real = spec("s: [a-z]{1..99}, x: 0..100 decimals 0..6");
    assert_eq!(
        shrunk(&real, b"hello 71.123456\n", &|text| text.contains('.')
            && text.contains("ll"))
        .0,
        "ll 0.0\n"
    );
}
