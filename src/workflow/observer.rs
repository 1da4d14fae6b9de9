//! How a caller follows a request while it runs.

use crate::model::results::SubmissionResult;

/// Hears how a request is going. Its methods may be called from any thread, and by default do
/// nothing.
///
/// `&()` is an observer that hears nothing.
pub trait Observer: Sync {
    /// Something worth knowing, such as how a time limit was worked out.
    fn note(&self, _text: &str) {}

    /// Something that may bear on the result, such as a weakened sandbox.
    fn warning(&self, _text: &str) {}

    /// For a progress bar.
    fn progress(&self, _progress: Progress<'_>) {}

    /// A submission has its result. These come in the order of the request.
    fn judged(&self, _result: &SubmissionResult) {}
}

impl Observer for () {}

/// A request passes through one stage after another.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// A stage has begun, with this many steps if that is known.
    Began(Option<usize>),
    /// What is being done now, in a few words.
    Doing(&'a str),
    /// This many more steps are done.
    Advanced(usize),
    /// The stage is over.
    Ended,
}

/// Reports the progress of one stage, which ends when this is dropped.
pub struct Stage<'a>(&'a dyn Observer);

impl<'a> Stage<'a> {
    pub fn begin(observer: &'a dyn Observer, activity: &str) -> Self {
        observer.progress(Progress::Began(None));
        observer.progress(Progress::Doing(activity));
        Self(observer)
    }

    pub fn with_steps(observer: &'a dyn Observer, steps: usize) -> Self {
        observer.progress(Progress::Began(Some(steps)));
        Self(observer)
    }

    pub fn doing(&self, activity: &str) {
        self.0.progress(Progress::Doing(activity));
    }

    pub fn advance(&self, steps: usize) {
        self.0.progress(Progress::Advanced(steps));
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        self.0.progress(Progress::Ended);
    }
}
