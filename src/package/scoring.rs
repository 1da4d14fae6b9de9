//! How the results of tests add up: a tree of groups.

use super::model::{FULL_SCORE, Tool};

#[derive(Debug, Clone, Default)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    /// Whether the members after a rejected one are still run.
    pub goes_on: bool,
    pub verdict: VerdictRule,
    pub accepts_if_any: bool,
    pub score: ScoreRule,
    /// Whether a rejected group keeps what its members scored.
    pub keeps_score: bool,
    /// Shown, but left out of its parent's verdict and score.
    pub is_ignored: bool,
    /// Earlier groups that must pass in full for this one to be run.
    pub depends_on: Vec<String>,
    /// Takes the place of `verdict` and `score`.
    pub grader: Option<Tool>,
    pub max_score: Option<f64>,
}

#[derive(Debug, Clone)]
pub enum Member {
    /// An index into the problem's tests.
    Test(usize),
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

impl From<Group> for Member {
    fn from(group: Group) -> Self {
        Self::Group(group.into())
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
            Member::Group(group) => Some(&**group),
            Member::Test(_) => None,
        })
    }

    /// All its rules as text, with no paths.
    pub fn outline(&self) -> String {
        let alone = Self {
            members: Vec::new(),
            grader: None,
            ..self.clone()
        };
        let inner: Vec<String> = self.subgroups().map(Self::outline).collect();
        format!(
            "{alone:?} {:?} {:?} {inner:?}",
            self.tests(),
            self.grader.as_ref().map(|grader| &grader.arguments)
        )
    }

    /// The tests in it and below it.
    pub fn tests(&self) -> Vec<usize> {
        let of_member = |member: &Member| match member {
            Member::Test(index) => vec![*index],
            Member::Group(group) => group.tests(),
        };
        self.members.iter().flat_map(of_member).collect()
    }
}
