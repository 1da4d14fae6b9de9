//! The words that options take, with their help. The library's own enums know nothing of clap.

use clap::ValueEnum;

use crate::model::comparison::Matcher;
use crate::model::results::Visibility;
use crate::model::settings::Credit;
use crate::package::Convention;
use crate::report::privacy::Detail;
use crate::sandbox::Mode;
use crate::workflow::course::Layout;
use crate::workflow::export::Target;
use crate::workflow::scaffold::{ProblemKind, Scope, Service, SetterLanguage};

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum MatcherValue {
    /// Any white space separates tokens
    Tokens,
    /// Lines must match, apart from white space at their ends and blank lines at the very end
    Lines,
    /// Every byte must match
    Exact,
    /// The output's last tokens are the answer, so a prompt may come first
    Ending,
    /// The numbers in the output are the answer's, whatever text lies round them
    Numbers,
    /// The answer's tokens appear in a row
    Contains,
    /// The answer is a regular expression that is found in the output
    Regex,
}

impl From<MatcherValue> for Matcher {
    fn from(value: MatcherValue) -> Self {
        match value {
            MatcherValue::Tokens => Self::Tokens,
            MatcherValue::Lines => Self::Lines,
            MatcherValue::Exact => Self::Exact,
            MatcherValue::Ending => Self::Ending,
            MatcherValue::Numbers => Self::Numbers,
            MatcherValue::Contains => Self::Contains,
            MatcherValue::Regex => Self::Regex,
        }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum ModeValue {
    /// Use every protection that this host has, and warn about the rest
    Auto,
    /// Refuse to run unless every protection is in force
    Strict,
    /// Confine nothing; only for programs you trust
    Off,
}

impl From<ModeValue> for Mode {
    fn from(value: ModeValue) -> Self {
        match value {
            ModeValue::Auto => Self::Auto,
            ModeValue::Strict => Self::Strict,
            ModeValue::Off => Self::Off,
        }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum ConventionValue {
    /// It gets INPUT OUTPUT ANSWER; exit code 0 accepts and 1 rejects
    Testlib,
    /// It gets INPUT ANSWER FEEDBACK/ and reads the output; exit code 42 accepts and 43 rejects
    Kattis,
}

impl From<ConventionValue> for Convention {
    fn from(value: ConventionValue) -> Self {
        match value {
            ConventionValue::Testlib => Self::Testlib,
            ConventionValue::Kattis => Self::Kattis,
        }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum CreditValue {
    /// The problem's own scoring
    Groups,
    /// Each test earns an equal share
    Tests,
    /// The points need every test
    All,
}

impl From<CreditValue> for Credit {
    fn from(value: CreditValue) -> Self {
        match value {
            CreditValue::Groups => Self::Groups,
            CreditValue::Tests => Self::Tests,
            CreditValue::All => Self::All,
        }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum LayoutValue {
    /// A file, folder or zip named after each student
    Plain,
    /// NAME[_LATE]_ID_NUMBER_FILE
    Canvas,
    /// NAME_ID_assignsubmission_file
    Moodle,
    /// ASSIGNMENT_USER_attempt_TIME_FILE
    Blackboard,
    /// ID-NUMBER - NAME - TIME - FILE
    Brightspace,
    /// EMAIL_VERSION_FILE
    Autolab,
}

impl From<LayoutValue> for Layout {
    fn from(value: LayoutValue) -> Self {
        match value {
            LayoutValue::Plain => Self::Plain,
            LayoutValue::Canvas => Self::Canvas,
            LayoutValue::Moodle => Self::Moodle,
            LayoutValue::Blackboard => Self::Blackboard,
            LayoutValue::Brightspace => Self::Brightspace,
            LayoutValue::Autolab => Self::Autolab,
        }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum DetailValue {
    /// The verdict, the score and the compiler's messages
    Score,
    /// Also samples in full, and the bare verdict of each hidden test
    Samples,
    /// Everything, hidden tests included
    Full,
}

impl From<DetailValue> for Detail {
    fn from(value: DetailValue) -> Self {
        match value {
            DetailValue::Score => Self::Score,
            DetailValue::Samples => Self::Samples,
            DetailValue::Full => Self::Full,
        }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum VisibilityValue {
    Visible,
    AfterDueDate,
    AfterPublished,
    Hidden,
}

impl From<VisibilityValue> for Visibility {
    fn from(value: VisibilityValue) -> Self {
        match value {
            VisibilityValue::Visible => Self::Visible,
            VisibilityValue::AfterDueDate => Self::AfterDueDate,
            VisibilityValue::AfterPublished => Self::AfterPublished,
            VisibilityValue::Hidden => Self::Hidden,
        }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum FormatValue {
    /// A package in the legacy Kattis format
    Kattis,
    /// A zip for DOMjudge to import
    Domjudge,
    /// For students: the public tests, with no reference and no hidden file
    Handout,
}

impl FormatValue {
    /// Nothing for a handout.
    pub fn contest_system(self) -> Option<Target> {
        match self {
            Self::Kattis => Some(Target::Kattis),
            Self::Domjudge => Some(Target::Domjudge),
            Self::Handout => None,
        }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum ServiceValue {
    Github,
    Gitlab,
    Gradescope,
    /// Only on your own machine
    None,
}

impl From<ServiceValue> for Service {
    fn from(value: ServiceValue) -> Self {
        match value {
            ServiceValue::Github => Self::Github,
            ServiceValue::Gitlab => Self::Gitlab,
            ServiceValue::Gradescope => Self::Gradescope,
            ServiceValue::None => Self::OwnMachine,
        }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum ScopeValue {
    /// The whole class, in shards, in the staff's private repository
    Class,
    /// One student, in their own repository
    Student,
}

impl From<ScopeValue> for Scope {
    fn from(value: ScopeValue) -> Self {
        match value {
            ScopeValue::Class => Self::Class,
            ScopeValue::Student => Self::Student,
        }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum KindValue {
    /// Standard input and output, with a generator and a validator
    Contest,
    /// A weighted tree in three subtasks, with what each solution should earn
    Subtasks,
    /// Several cases in one input, and a checker for their many right outputs
    Checker,
    /// A guessing game with an interactor
    Interactor,
    /// A C program with arguments, files and exit codes
    Arguments,
    /// A program that prompts before it answers
    Prompt,
    /// The staff's main.cpp round a student's header, with a memory check
    Driver,
    /// A Java class under JUnit
    Junit,
    /// A Python module with a data file, under pytest
    Pytest,
}

impl From<KindValue> for ProblemKind {
    fn from(value: KindValue) -> Self {
        match value {
            KindValue::Contest => Self::Contest,
            KindValue::Subtasks => Self::Subtasks,
            KindValue::Checker => Self::Checker,
            KindValue::Interactor => Self::Interactor,
            KindValue::Arguments => Self::Arguments,
            KindValue::Prompt => Self::Prompt,
            KindValue::Driver => Self::Driver,
            KindValue::Junit => Self::Junit,
            KindValue::Pytest => Self::Pytest,
        }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum SetterLanguageValue {
    #[value(alias = "c++")]
    Cpp,
    Python,
}

impl From<SetterLanguageValue> for SetterLanguage {
    fn from(value: SetterLanguageValue) -> Self {
        match value {
            SetterLanguageValue::Cpp => Self::Cpp,
            SetterLanguageValue::Python => Self::Python,
        }
    }
}
