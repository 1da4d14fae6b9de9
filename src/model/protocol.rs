//! How a submission meets a test.

/// `Interactor` is whatever stands for the problem's interactor.
#[derive(Debug, Clone, Default)]
pub enum Protocol<Interactor> {
    /// The submission runs once, on the whole input.
    #[default]
    Batch,
    /// The submission talks with an interactor, which alone sees the input.
    Interactive(Interactor),
    /// After each run, the checker or the interactor may ask for another on an input that it
    /// writes.
    MultiPass {
        most_passes: u32,
        interactor: Option<Interactor>,
    },
}

impl<Interactor> Protocol<Interactor> {
    /// Only in a batch problem does an input have an answer by itself.
    pub fn is_batch(&self) -> bool {
        matches!(self, Self::Batch)
    }

    pub fn interactor(&self) -> Option<&Interactor> {
        match self {
            Self::Batch => None,
            Self::Interactive(interactor) => Some(interactor),
            Self::MultiPass { interactor, .. } => interactor.as_ref(),
        }
    }

    /// How many times the submission may be run on one test.
    pub fn most_passes(&self) -> u32 {
        match self {
            Self::Batch | Self::Interactive(_) => 1,
            Self::MultiPass { most_passes, .. } => *most_passes,
        }
    }
}
