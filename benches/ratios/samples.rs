//! Repeats measurements in turn, so that a slow spell of the machine hits all alike.

use crate::bench::{Cost, Judge, Judges};

/// The costs of one piece of work, a sample for each round.
#[derive(Default)]
pub struct Samples(Vec<Cost>);

impl Samples {
    pub fn add(&mut self, cost: Cost) {
        self.0.push(cost);
    }

    /// The median time, with the memory of the last sample.
    ///
    /// The first of several samples is left out, since it warms the caches and runs the compiler.
    pub fn typical(&self) -> Cost {
        let counted = match self.0.as_slice() {
            [_warm_up, rest @ ..] if !rest.is_empty() => rest,
            only => only,
        };
        let mut times: Vec<f64> = counted.iter().map(|cost| cost.seconds).collect();
        times.sort_by(f64::total_cmp);
        Cost {
            seconds: times[times.len() / 2],
            peak_mib: counted[counted.len() - 1].peak_mib,
        }
    }

    pub fn seconds(&self) -> f64 {
        self.typical().seconds
    }
}

/// The samples of one `judge` command, for each binary that is measured.
#[derive(Default)]
pub struct JudgeSamples {
    pub this_build: Samples,
    pub other_build: Option<Samples>,
}

impl JudgeSamples {
    /// Measures each binary once. They take turns to go first, since the second finds files warm.
    pub fn add(&mut self, judges: &Judges, measure: impl Fn(&Judge) -> Cost) {
        let Some(other_judge) = &judges.other_build else {
            self.this_build.add(measure(&judges.this_build));
            return;
        };
        let other_samples = self.other_build.get_or_insert_default();
        if other_samples.0.len().is_multiple_of(2) {
            other_samples.add(measure(other_judge));
            self.this_build.add(measure(&judges.this_build));
        } else {
            self.this_build.add(measure(&judges.this_build));
            other_samples.add(measure(other_judge));
        }
    }

    /// This build's median time.
    pub fn seconds(&self) -> f64 {
        self.this_build.seconds()
    }

    /// This build's memory.
    pub fn peak_mib(&self) -> f64 {
        self.this_build.typical().peak_mib()
    }
}

/// The rounds to run for a median of `count` samples: one more, to warm the caches.
pub fn rounds(count: usize) -> std::ops::RangeInclusive<usize> {
    0..=count
}
