use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::model::verdict::Verdict;
use crate::support::error::Result;

const PASS: Outcome = Outcome {
    verdict: Verdict::Accepted,
    score: 10.0,
};
const FAIL: Outcome = Outcome {
    verdict: Verdict::WrongAnswer,
    score: 0.0,
};

const VERDICT_RULES: [VerdictRule; 3] = [
    VerdictRule::FirstError,
    VerdictRule::WorstError,
    VerdictRule::AlwaysAccept,
];

/// A grader that forgives some failures and rejects some passes, as none of the fixed rules does.
fn by_parity(_arguments: &[String], members: &[Outcome]) -> Result<Outcome> {
    let passed = members
        .iter()
        .filter(|member| member.verdict.is_accepted())
        .count();
    let verdict = if passed % 2 == 1 {
        Verdict::Accepted
    } else {
        Verdict::WrongAnswer
    };
    Ok(Outcome {
        verdict,
        score: passed as f64,
    })
}

fn any_outcome() -> impl Strategy<Value = Outcome> {
    let verdict = prop_oneof![
        24 => Just(Verdict::Accepted),
        4 => Just(Verdict::WrongAnswer),
        3 => Just(Verdict::TimeLimit),
        1 => Just(Verdict::JudgeError),
    ];
    (verdict, 0..5u32).prop_map(|(verdict, score)| Outcome {
        verdict,
        score: score.into(),
    })
}

prop_compose! {
    fn any_rules()(
        goes_on: bool,
        keeps_score: bool,
        accepts_if_any in prop::bool::weighted(0.2),
        is_ignored in prop::bool::weighted(0.1),
        has_grader in prop::bool::weighted(0.1),
        verdict in select(&VERDICT_RULES),
        score in select(&[ScoreRule::Min, ScoreRule::Max, ScoreRule::Sum, ScoreRule::Average]),
    ) -> Group {
        let grader_arguments = has_grader.then(Vec::new);
        Group {
            goes_on,
            keeps_score,
            accepts_if_any,
            is_ignored,
            grader_arguments,
            verdict,
            score,
            ..Group::default()
        }
    }
}

/// A tree whose tests are not numbered yet, and whose groups have no names.
fn any_shape() -> impl Strategy<Value = Group> {
    let shared = (0..8usize).prop_map(|index| Member::ScaledTest { index, factor: 2.0 });
    let member =
        prop_oneof![4 => Just(Member::Test(0)), 1 => shared]
            .prop_recursive(3, 24, 4, |inner| group_of(inner).prop_map(Member::from));
    group_of(member)
}

fn group_of(member: impl Strategy<Value = Member>) -> impl Strategy<Value = Group> {
    (any_rules(), prop::collection::vec(member, 1..5))
        .prop_map(|(rules, members)| Group { members, ..rules })
}

/// Numbers the tests, names the groups, and makes about half of them depend on an earlier one.
#[derive(Default)]
struct Labeller {
    tests: usize,
    earlier_groups: Vec<String>,
    choices: Vec<Index>,
}

impl Labeller {
    fn label(&mut self, group: &mut Group) {
        if let Some(choice) = self.choices.pop() {
            let position = choice.index(2 * self.earlier_groups.len() + 1);
            group
                .depends_on
                .extend(self.earlier_groups.get(position).cloned());
        }
        for member in &mut group.members {
            match member {
                Member::Group(inner) => self.label(inner),
                Member::Test(index) => {
                    *index = self.tests;
                    self.tests += 1;
                }
                // It becomes one of the earlier tests, or the first.
                Member::ScaledTest { index, .. } => {
                    self.tests = self.tests.max(1);
                    *index %= self.tests;
                }
            }
        }
        group.name = format!("group {}", self.earlier_groups.len());
        self.earlier_groups.push(group.name.clone());
    }
}

/// Runs the tests in the given order, but for those that have become needless.
fn run_with_skipping(root: &Group, outcomes: &[Outcome], order: &[usize]) -> Vec<Option<Outcome>> {
    let mut known = vec![None; outcomes.len()];
    let mut needless = Vec::new();
    for &index in order {
        if !needless.contains(&index) {
            known[index] = Some(outcomes[index]);
            needless.extend(needless_tests(root, &known));
        }
    }
    known
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn skipping_tests_never_changes_a_result(
        mut root in any_shape(),
        choices in prop::collection::vec(any::<Index>(), 30),
        outcomes_and_turns in prop::collection::vec((any_outcome(), any::<u32>()), 40),
    ) {
        let mut labeller = Labeller { choices, ..Labeller::default() };
        labeller.label(&mut root);
        let (outcomes, turns): (Vec<Outcome>, Vec<u32>) =
            outcomes_and_turns.into_iter().cycle().take(labeller.tests).unzip();
        let mut order: Vec<usize> = (0..labeller.tests).collect();
        order.sort_by_key(|&index| turns[index]);

        let every_test: Vec<_> = outcomes.iter().copied().map(Some).collect();
        let in_full = Tally::of(&root, &every_test, &by_parity);
        let needed_tests = run_with_skipping(&root, &outcomes, &order);
        let with_skipping = Tally::of(&root, &needed_tests, &by_parity);

        prop_assert_eq!(with_skipping.total.unwrap(), in_full.total.unwrap());
        prop_assert_eq!(with_skipping.groups, in_full.groups);
        prop_assert_eq!(with_skipping.reached, in_full.reached);
    }
}

#[test]
fn a_failure_makes_the_later_tests_needless_but_not_the_earlier() {
    let outcomes = [None, Some(FAIL), None, None];
    assert_eq!(needless_tests(&Group::pass_fail(4), &outcomes), [2, 3]);
}

#[test]
fn a_test_that_has_not_run_leaves_the_result_open_with_the_score_so_far() {
    let root = Group::sum_of((0..3).map(Member::Test).collect(), 30.0);
    let total = Tally::of(&root, &[Some(PASS), None, Some(FAIL)], &by_parity)
        .total
        .unwrap();
    assert_eq!(total.standing, Standing::WaitingFor(1));
    assert_eq!(total.score, 10.0);
}

#[test]
fn a_group_is_not_run_if_one_that_it_depends_on_failed() {
    let group = |name: &str, test| Group {
        name: name.into(),
        members: vec![Member::Test(test)],
        ..Group::default()
    };
    let large = Group {
        depends_on: vec!["small".into()],
        ..group("large", 1)
    };
    let root = Group::sum_of(vec![group("small", 0).into(), large.into()], 20.0);

    let tally = Tally::of(&root, &[Some(FAIL), Some(PASS)], &by_parity);

    assert_eq!(tally.total.unwrap().score, 0.0);
    assert_eq!(tally.reached, [true, false]);
    assert_eq!(tally.groups[1].verdict, None);
}
