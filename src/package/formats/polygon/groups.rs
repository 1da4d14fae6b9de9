//! The groups of a Polygon package: their order and their points.

use super::cases::ListedTest;
use super::xml::Element;
use crate::model::scoring::{Group, Member};
use crate::package::DeclaredTest;
use crate::support::error::Result;

pub struct ScoredTests {
    /// In the order in which `scoring` lists them.
    pub tests: Vec<DeclaredTest>,
    pub scoring: Group,
    pub has_points: bool,
}

/// What the testset says about one group. A test may name a group of which it says nothing.
struct DeclaredGroup<'a> {
    name: &'a str,
    element: Option<Element<'a>>,
}

pub fn arrange<'a>(testset: Element<'a>, tests: Vec<ListedTest<'a>>) -> Result<ScoredTests> {
    let group_elements = testset.all("groups/group");
    let tests_have_points = tests.iter().any(|listed| has_points(listed.element));
    let groups_have_points = group_elements.iter().copied().any(has_points);
    if tests_have_points || groups_have_points {
        in_groups(tests, &group_elements)
    } else {
        Ok(all_or_nothing(tests))
    }
}

fn has_points(element: Element<'_>) -> bool {
    matches!(element.points(), Ok(Some(points)) if points > 0.0)
}

fn all_or_nothing(listed: Vec<ListedTest<'_>>) -> ScoredTests {
    let mut tests = Vec::new();
    for ListedTest { mut test, .. } in listed {
        test.rules.make_pass_fail();
        tests.push(test);
    }
    ScoredTests {
        scoring: Group::pass_fail(tests.len()),
        tests,
        has_points: false,
    }
}

/// Groups run in the order of their first tests, but after the groups that they depend on.
fn in_groups<'a>(
    mut waiting: Vec<ListedTest<'a>>,
    elements: &[Element<'a>],
) -> Result<ScoredTests> {
    let mut ordered = Vec::new();
    let mut groups = Vec::new();
    while !waiting.is_empty() {
        let next = first_ready_group(&waiting, elements)?;
        let taken = waiting.extract_if(.., |listed| group_name(listed) == next.name);
        let tests = taken.map(|listed| listed.test).collect();
        groups.push(next.with_tests(tests, &mut ordered)?);
    }
    let total = groups.iter().filter_map(|group| group.max_score).sum();
    let members = groups.into_iter().map(Member::from).collect();
    Ok(ScoredTests {
        tests: ordered,
        scoring: Group::sum_of(members, total),
        has_points: true,
    })
}

/// The group of the first waiting test that depends on no waiting test.
fn first_ready_group<'a>(
    waiting: &[ListedTest<'a>],
    elements: &[Element<'a>],
) -> Result<DeclaredGroup<'a>> {
    let is_waiting = |name: &str| waiting.iter().any(|listed| group_name(listed) == name);
    for listed in waiting {
        let group = DeclaredGroup::find(group_name(listed), elements);
        if !group.dependencies().into_iter().any(is_waiting) {
            return Ok(group);
        }
    }
    Err(waiting[0]
        .element
        .error("is in a group that depends on itself"))
}

/// The tests that name no group form one without a name.
fn group_name<'a>(listed: &ListedTest<'a>) -> &'a str {
    listed.element.attribute("group").unwrap_or_default()
}

impl<'a> DeclaredGroup<'a> {
    fn find(name: &'a str, elements: &[Element<'a>]) -> Self {
        let element = elements
            .iter()
            .copied()
            .find(|group| group.has("name", name));
        Self { name, element }
    }

    fn dependencies(&self) -> Vec<&'a str> {
        let Some(element) = self.element else {
            return Vec::new();
        };
        let dependencies = element.all("dependencies/dependency").into_iter();
        dependencies
            .filter_map(|dependency| dependency.attribute("group"))
            .collect()
    }

    fn points(&self) -> Result<Option<f64>> {
        self.element.map_or(Ok(None), Element::points)
    }

    fn is_all_or_nothing(&self) -> bool {
        self.element
            .is_some_and(|group| group.has("points-policy", "complete-group"))
    }

    /// Moves `tests` to the end of `ordered`, where the group refers to them by index.
    fn with_tests(
        &self,
        mut tests: Vec<DeclaredTest>,
        ordered: &mut Vec<DeclaredTest>,
    ) -> Result<Group> {
        let stated_points = self.points()?;
        let points_of_tests = tests.iter().map(|test| test.rules.points).sum();
        let indices = ordered.len()..ordered.len() + tests.len();
        let members = indices.map(Member::Test).collect();
        let unnamed = if self.is_all_or_nothing() {
            // Such a group scores the least of its tests, so each test is worth all of its points.
            let points = stated_points.unwrap_or(points_of_tests);
            for test in &mut tests {
                test.rules.points = points;
            }
            Group {
                members,
                max_score: Some(points),
                ..Group::default()
            }
        } else {
            Group::sum_of(members, points_of_tests)
        };
        ordered.extend(tests);
        Ok(Group {
            name: self.name.to_owned(),
            depends_on: self.dependencies().into_iter().map(String::from).collect(),
            ..unnamed
        })
    }
}
