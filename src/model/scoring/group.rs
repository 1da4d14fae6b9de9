//! The tree of groups in which a problem's tests lie.

use super::FULL_SCORE;
use crate::support::digest::{Digest, Digestible};

/// By default a group is all or nothing, and stops at its first failure.
#[derive(Debug, Clone, Default)]
pub struct Group {
    /// Empty for the root, and for any other group that is not shown.
    pub name: String,
    pub members: Vec<Member>,
    /// Whether the members after a rejected one are still run.
    pub goes_on: bool,
    pub verdict: VerdictRule,
    /// Whether one accepted member is enough, whatever `verdict` says.
    pub accepts_if_any: bool,
    pub score: ScoreRule,
    /// Whether a rejected group keeps what its members scored.
    pub keeps_score: bool,
    /// Shown, but left out of its parent's verdict and score.
    pub is_ignored: bool,
    /// Its points come on top of the full score, and its failure costs nothing.
    pub is_extra: bool,
    /// Earlier groups that must pass in full for this one to be run.
    pub depends_on: Vec<String>,
    /// If present, the package's own grader is called with these in place of `verdict` and `score`.
    pub grader_arguments: Option<Vec<String>>,
    /// Absent if the score has no upper bound.
    pub max_score: Option<f64>,
}

#[derive(Debug, Clone)]
pub enum Member {
    /// An index into the problem's tests.
    Test(usize),
    /// A test that is in another group too, and whose score counts `factor` times in this one.
    ScaledTest {
        index: usize,
        factor: f64,
    },
    Group(Box<Group>),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum VerdictRule {
    #[default]
    FirstError,
    WorstError,
    AlwaysAccept,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ScoreRule {
    #[default]
    Min,
    Max,
    Sum,
    Average,
}

impl Group {
    /// All or nothing, stopping at the first failure.
    pub fn pass_fail(test_count: usize) -> Self {
        Self {
            members: (0..test_count).map(Member::Test).collect(),
            max_score: Some(FULL_SCORE),
            ..Self::default()
        }
    }

    /// Each member earns its own score.
    pub fn sum_of(members: Vec<Member>, max_score: f64) -> Self {
        Self {
            members,
            goes_on: true,
            score: ScoreRule::Sum,
            keeps_score: true,
            max_score: Some(max_score),
            ..Self::default()
        }
    }

    pub fn subgroups(&self) -> impl Iterator<Item = &Group> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group.as_ref()),
            Member::Test(_) | Member::ScaledTest { .. } => None,
        })
    }

    /// At any depth below it.
    pub fn group_named(&self, name: &str) -> Option<&Group> {
        self.subgroups().find_map(|group| {
            if group.name == name {
                Some(group)
            } else {
                group.group_named(name)
            }
        })
    }

    /// The tests in it and below it, in order.
    pub fn tests(&self) -> Vec<usize> {
        self.members.iter().flat_map(Member::tests).collect()
    }

    /// Puts what `replace` gives for each test's index in that test's place, at any depth.
    pub fn replace_tests(&mut self, replace: &impl Fn(usize) -> Member) {
        for member in &mut self.members {
            match member {
                Member::Test(index) => *member = replace(*index),
                Member::ScaledTest { index, factor } => *member = replace(*index).scaled(*factor),
                Member::Group(group) => group.replace_tests(replace),
            }
        }
    }

    /// Whether it, or a group below it, calls the package's own grader.
    pub fn needs_grader(&self) -> bool {
        self.grader_arguments.is_some() || self.subgroups().any(Self::needs_grader)
    }
}

impl Member {
    fn scaled(self, factor: f64) -> Self {
        match self {
            Self::Test(index) | Self::ScaledTest { index, .. } => {
                Self::ScaledTest { index, factor }
            }
            Self::Group(mut group) => {
                group.replace_tests(&|index| Self::ScaledTest { index, factor });
                Self::Group(group)
            }
        }
    }

    pub fn tests(&self) -> Vec<usize> {
        match self {
            Self::Test(index) | Self::ScaledTest { index, .. } => vec![*index],
            Self::Group(group) => group.tests(),
        }
    }
}

impl From<Group> for Member {
    fn from(group: Group) -> Self {
        Self::Group(Box::new(group))
    }
}

impl ScoreRule {
    pub fn combine(self, scores: &[f64]) -> f64 {
        let each = scores.iter().copied();
        match self {
            Self::Min => each.reduce(f64::min).unwrap_or(0.0),
            Self::Max => each.reduce(f64::max).unwrap_or(0.0),
            Self::Sum => each.sum(),
            Self::Average => each.sum::<f64>() / scores.len().max(1) as f64,
        }
    }
}

impl Digestible for Group {
    fn add_to(&self, digest: &mut Digest) {
        let Self {
            name,
            members,
            goes_on,
            verdict,
            accepts_if_any,
            score,
            keeps_score,
            is_ignored,
            is_extra,
            depends_on,
            grader_arguments,
            max_score,
        } = self;
        digest.add(name);
        digest.add(members);
        digest.add(goes_on);
        digest.add(match verdict {
            VerdictRule::FirstError => "first error",
            VerdictRule::WorstError => "worst error",
            VerdictRule::AlwaysAccept => "always accept",
        });
        digest.add(accepts_if_any);
        digest.add(match score {
            ScoreRule::Min => "min",
            ScoreRule::Max => "max",
            ScoreRule::Sum => "sum",
            ScoreRule::Average => "average",
        });
        digest.add(keeps_score);
        digest.add(is_ignored);
        digest.add(is_extra);
        digest.add(depends_on);
        digest.add(grader_arguments);
        digest.add(max_score);
    }
}

impl Digestible for Member {
    fn add_to(&self, digest: &mut Digest) {
        match self {
            Self::Test(index) => {
                digest.add("test");
                digest.add(index);
            }
            Self::ScaledTest { index, factor } => {
                digest.add("scaled test");
                digest.add(index);
                digest.add(factor);
            }
            Self::Group(group) => {
                digest.add("group");
                digest.add(group.as_ref());
            }
        }
    }
}
