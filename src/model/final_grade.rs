//! Works out a student's final grade. The order is tests, lateness, points, and a grade that
//! replaces them all.

use crate::model::results::{Adjustment, Deadline, Extension, GradeChange, Student};
use crate::support::moment::{Moment, SECONDS_IN_DAY};
use crate::support::text::to_hundredths;

impl Student {
    pub fn grade_from_tests(&self) -> Option<f64> {
        self.change
            .as_ref()
            .map_or(self.grade, |change| change.before)
    }

    /// Goes back to what the tests and the platform gave.
    pub fn undo_change(&mut self) {
        if let Some(change) = self.change.take() {
            self.grade = change.before;
            self.late = change.marked_late;
        }
    }

    /// Starts from the grade of the tests, so doing it twice changes nothing.
    pub fn settle_grade(&mut self, deadline: Option<&Deadline>) {
        self.undo_change();
        let adjustment = self.adjustment.as_deref().cloned().unwrap_or_default();
        let mut change = GradeChange {
            before: self.grade,
            marked_late: self.late,
            ..GradeChange::default()
        };
        if let Some(deadline) = deadline {
            change.extended_until = self.extended_due_date(deadline.due, &adjustment);
            if let Some(submitted) = self.time_of_submission() {
                let due = change.extended_until.unwrap_or(deadline.due);
                change.days_late = deadline.days_late(submitted.or_in_zone_of(deadline.due), due);
                change.penalty = deadline.penalty(change.days_late);
                self.late = change.days_late > 0;
            }
        }

        let adjusted = self.grade.map(|earned| {
            let after_lateness = (earned - change.penalty).max(earned.min(0.0));
            let points = adjustment.points.unwrap_or(0.0);
            to_hundredths((after_lateness + points).max(earned.min(0.0)))
        });
        self.grade = adjustment.grade.map(to_hundredths).or(adjusted);

        let is_affected = self.adjustment.is_some()
            || change.extended_until.is_some()
            || change.days_late > 0
            || self.late != change.marked_late;
        self.change = is_affected.then(|| Box::new(change));
    }

    /// The staff's word comes before the platform's.
    pub fn time_of_submission(&self) -> Option<Moment> {
        let stated = self.adjustment.as_ref().and_then(|row| row.submitted);
        stated.or(self.submitted)
    }

    fn extended_due_date(&self, usual: Moment, adjustment: &Adjustment) -> Option<Moment> {
        let extended = match adjustment.extension {
            Some(Extension::Seconds(seconds)) => usual.plus_seconds(seconds),
            Some(Extension::Until(date)) => date,
            None => self.due.filter(|own| own.seconds_after(usual) > 0)?,
        };
        Some(extended.or_in_zone_of(usual))
    }
}

impl Deadline {
    fn days_late(&self, submitted: Moment, due: Moment) -> i64 {
        let seconds = submitted
            .seconds_after(due)
            .saturating_sub(self.grace_seconds);
        if seconds <= 0 {
            return 0;
        }
        (seconds - 1) / SECONDS_IN_DAY + 1
    }

    fn penalty(&self, days_late: i64) -> f64 {
        let unbounded = self.per_day * days_late as f64;
        to_hundredths(unbounded.min(self.at_most.unwrap_or(f64::INFINITY)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const MINUTE: i64 = 60;

    fn deadline() -> Deadline {
        Deadline {
            due: "2030-01-15T23:59:00+01:00".parse().unwrap(),
            grace_seconds: 15 * MINUTE,
            per_day: 10.0,
            at_most: Some(50.0),
        }
    }

    fn settled(earned: Option<f64>, seconds_late: i64, adjustment: Adjustment) -> Student {
        let mut student = Student {
            grade: earned,
            submitted: Some(deadline().due.plus_seconds(seconds_late)),
            adjustment: Some(Box::new(adjustment)),
            ..Student::default()
        };
        student.settle_grade(Some(&deadline()));
        student
    }

    #[test]
    fn a_started_day_counts_from_the_end_of_the_grace() {
        for (seconds_late, grade) in [
            (-1, 80.0),
            (15 * MINUTE, 80.0),
            (15 * MINUTE + 1, 70.0),
            (SECONDS_IN_DAY + 15 * MINUTE, 70.0),
            (SECONDS_IN_DAY + 15 * MINUTE + 1, 60.0),
            (30 * SECONDS_IN_DAY, 30.0),
        ] {
            let student = settled(Some(80.0), seconds_late, Adjustment::default());
            assert_eq!(student.grade, Some(grade), "{seconds_late}");
            assert_eq!(student.late, grade < 80.0);
        }
    }

    #[test]
    fn points_come_after_lateness_and_a_grade_after_both() {
        let bonus = Adjustment {
            points: Some(3.0),
            ..Adjustment::default()
        };
        let very_late = 9 * SECONDS_IN_DAY;
        assert_eq!(
            settled(Some(20.0), very_late, bonus.clone()).grade,
            Some(3.0)
        );
        assert_eq!(settled(None, 0, bonus.clone()).grade, None);

        let replaced = Adjustment {
            grade: Some(42.0),
            ..bonus
        };
        assert_eq!(settled(None, very_late, replaced).grade, Some(42.0));
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn settling_can_be_repeated_and_undone(
            earned in 0..120_u8,
            seconds_late in -SECONDS_IN_DAY..9 * SECONDS_IN_DAY,
            extension in 0..3 * SECONDS_IN_DAY,
            points in -200..200_i16,
        ) {
            let earned = Some(f64::from(earned));
            let plain = Adjustment { points: Some(points.into()), ..Adjustment::default() };
            let extension = Some(Extension::Seconds(extension));
            let extended = Adjustment { extension, ..plain.clone() };
            let once = settled(earned, seconds_late, extended);
            prop_assert!(once.grade >= settled(earned, seconds_late, plain).grade);
            prop_assert!(once.grade >= Some(0.0));

            let mut again = once.clone();
            again.settle_grade(Some(&deadline()));
            prop_assert_eq!(&again, &once);
            again.undo_change();
            prop_assert_eq!((again.grade, again.late), (earned, false));
        }
    }
}
