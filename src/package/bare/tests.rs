//! Pairs hostile names, and sees that no test is lost or given another's answer.

use std::collections::BTreeSet;

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;

use super::naming::{self, Role};
use super::pairing::pair;

/// Pieces of names that are likely to mislead.
const PIECES: [&str; 36] = [
    "in",
    "out",
    "input",
    "output",
    "ans",
    "ok",
    "expected",
    "a",
    "I",
    "O",
    "IN",
    "txt",
    "main",
    "sample",
    "0",
    "1",
    "01",
    "10",
    "9",
    "99999999999999999999",
    "_",
    "-",
    ".",
    " ",
    "  ",
    "+",
    "é",
    "É",
    "İ",
    "ß",
    "测",
    "\u{a0}",
    "\n",
    "\\",
    "*",
    "٣",
];
/// Words that tell no role, though some hold one that does.
const PLAIN_WORDS: [&str; 9] = [
    "main", "min", "about", "tokens", "login", "größe", "测试", "7", "007",
];
/// The names of an input and its answer. `#` stands for the test's own part.
const NAMINGS: [(&str, &str); 9] = [
    ("#.in", "#.out"),
    ("#.in.txt", "#.ans.txt"),
    ("in_#.txt", "out_#.txt"),
    ("input-#.txt", "expected_output-#.txt"),
    ("#_input.txt", "#_output.txt"),
    ("in/#.txt", "out/#.txt"),
    ("#/input.txt", "#/output.txt"),
    ("#.in.1a", "#.out.1a"),
    ("#.in.12", "#.out.12"),
];

fn hostile_name() -> impl Strategy<Value = String> {
    vec(select(&PIECES[..]), 1..6).prop_map(|pieces| pieces.concat())
}

fn hostile_path() -> impl Strategy<Value = String> {
    vec(hostile_name(), 1..3).prop_map(|parts| parts.join("/"))
}

fn plain_name() -> impl Strategy<Value = String> {
    vec(select(&PLAIN_WORDS[..]), 1..4).prop_map(|words| words.join("_"))
}

/// Each input's name with that of its answer, which is empty if it has none.
fn paired(names: &[impl ToString]) -> BTreeSet<(String, String)> {
    let names: Vec<String> = names.iter().map(ToString::to_string).collect();
    let mut found = BTreeSet::new();
    for pair in pair(&names).unwrap() {
        let answer = pair.answer.map(|answer| names[answer].clone());
        found.insert((names[pair.input].clone(), answer.unwrap_or_default()));
    }
    found
}

#[track_caller]
fn assert_pairs(expected: &[(&str, &str)], other_files: &[&str]) {
    let mut names = other_files.to_vec();
    let mut pairs = BTreeSet::new();
    for (input, answer) in expected {
        names.extend([input, answer]);
        pairs.insert((input.to_string(), answer.to_string()));
    }
    names.retain(|name| !name.is_empty());
    assert_eq!(paired(&names), pairs);
}

fn assert_naming_pairs((input, answer): (&str, &str), stems: &BTreeSet<String>) {
    let mut names = Vec::new();
    let mut expected = BTreeSet::new();
    for stem in stems {
        let files = (input.replace('#', stem), answer.replace('#', stem));
        names.extend([files.0.clone(), files.1.clone()]);
        expected.insert(files);
    }
    assert_eq!(paired(&names), expected);
}

#[test]
fn a_word_inside_another_tells_no_role() {
    assert_pairs(&[("in_main.txt", "out_main.txt")], &[]);
    assert_pairs(&[("in_about.txt", "out_about.txt")], &[]);
    assert_pairs(&[("in_unexpected.txt", "out_unexpected.txt")], &[]);
    assert_pairs(&[("unexpected.in", "unexpected_out.txt")], &["un.out"]);
}

#[test]
fn a_tests_own_name_may_hold_the_word_for_a_role() {
    assert_pairs(&[("input_ok.txt", "output_ok.txt")], &[]);
    assert_pairs(&[("in_no_input.txt", "out_no_input.txt")], &[]);
    assert_pairs(&[("in_out_of_range", "expected_out_of_range")], &[]);
    assert_pairs(&[("in.in", "in.out"), ("out.in", "out.out")], &[]);
}

#[test]
fn a_stray_output_is_not_the_answer_of_the_first_test() {
    assert_pairs(&[("1.in", "1.out")], &["output.txt", "ans"]);
    assert_pairs(&[("input.txt", "output.txt")], &["1.ans"]);
}

#[test]
fn letter_case_is_ignored_only_where_that_is_no_guess() {
    assert_pairs(&[("É.in", "é.ans")], &[]);
    assert_pairs(&[("Ab.in", ""), ("aB.in", "")], &["ab.ans"]);
    assert_pairs(&[("ab.in", "")], &["Ab.ans", "aB.ans"]);
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn no_input_is_lost_and_no_file_is_used_twice(paths in btree_set(hostile_path(), 0..40)) {
        let names = Vec::from_iter(paths);
        let pairs = match pair(&names) {
            Ok(pairs) => pairs,
            Err(same) => {
                prop_assert_ne!(same.first, same.second);
                return Ok(());
            }
        };
        let mut used = BTreeSet::new();
        for pair in &pairs {
            prop_assert!(used.insert(pair.input));
            prop_assert!(pair.answer.is_none_or(|answer| used.insert(answer)));
        }
        for (file, name) in names.iter().enumerate() {
            let is_input = matches!(naming::classify(name), Some((_, Role::Input)));
            prop_assert!(used.contains(&file) || !is_input, "{name}");
        }
    }

    #[test]
    fn extensions_pair_any_names(stems in btree_set(hostile_name(), 1..60)) {
        assert_naming_pairs(("#.in", "#.ans"), &stems);
    }

    #[test]
    fn every_naming_pairs_plain_names(
        naming in select(&NAMINGS[..]),
        stems in btree_set(plain_name(), 1..20),
    ) {
        assert_naming_pairs(naming, &stems);
    }

    #[test]
    fn the_order_of_tests_does_not_depend_on_that_of_files(
        stems in btree_set("[01 9a]{1,5}", 1..60),
    ) {
        let order_of = |names: &[String]| -> Vec<String> {
            pair(names).unwrap().into_iter().map(|pair| pair.test).collect()
        };
        let mut names: Vec<String> = stems.iter().map(|stem| format!("{stem}.in")).collect();
        let forwards = order_of(&names);
        names.reverse();
        prop_assert_eq!(forwards, order_of(&names));
    }
}
