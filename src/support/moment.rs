//! Dates and lengths of time, as teachers and learning platforms write them.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use jiff::civil::{self, DateTime};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use jiff::{SignedDuration, Span, SpanRelativeTo};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub const SECONDS_IN_DAY: i64 = 24 * 60 * 60;

/// The first four are those of Moodle in English. None of them could swap the day and the month.
const SPELT_OUT_FORMATS: [&str; 7] = [
    "%A, %d %B %Y, %I:%M %p",
    "%A, %B %d, %Y, %I:%M %p",
    "%A, %d %B %Y, %H:%M",
    "%A, %B %d, %Y, %H:%M",
    "%Y-%m-%d %H:%M",
    "%Y/%m/%d %H:%M",
    "%d %b %Y %H:%M",
];

/// What a clock showed, and that clock's time zone if it is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Moment {
    clock: DateTime,
    zone: Option<Offset>,
}

impl Moment {
    /// `format` is that of `strptime`, without a zone.
    pub fn in_format(format: &str, text: &str) -> Option<Self> {
        let clock = DateTime::strptime(format, text).ok()?;
        Some(Self { clock, zone: None })
    }

    /// Like `parse`, but a date alone means the last second of that day.
    pub fn of_deadline(text: &str) -> Result<Self, String> {
        match Pieces::parse(text) {
            Ok(pieces) if pieces.time().is_none() => Ok(Self {
                clock: pieces.date().to_datetime(civil::time(23, 59, 59, 0)),
                zone: None,
            }),
            _ => text.parse(),
        }
    }

    pub fn has_zone(self) -> bool {
        self.zone.is_some()
    }

    /// The same, in the zone of `other` unless it has its own.
    pub fn or_in_zone_of(self, other: Self) -> Self {
        Self {
            zone: self.zone.or(other.zone),
            ..self
        }
    }

    /// Negative if this is the earlier one. Where a zone is unknown, both are read from one clock.
    pub fn seconds_after(self, other: Self) -> i64 {
        let on_the_clock = self.clock.duration_since(other.clock).as_secs();
        match (self.zone, other.zone) {
            (Some(own), Some(others)) => on_the_clock - i64::from(own.seconds() - others.seconds()),
            _ => on_the_clock,
        }
    }

    pub fn plus_seconds(self, seconds: i64) -> Self {
        Self {
            clock: self
                .clock
                .saturating_add(SignedDuration::from_secs(seconds)),
            ..self
        }
    }

    /// A number that is greater for a later reading of the clock.
    pub fn rank(self) -> u128 {
        let since_the_first = self.clock.duration_since(DateTime::MIN);
        since_the_first.as_secs().unsigned_abs().into()
    }

    /// Such as `2030-01-15 23:59`.
    pub fn for_people(self) -> String {
        let clock = self.clock.strftime("%Y-%m-%d %H:%M");
        match self.zone {
            Some(zone) => format!("{clock} {}", spelt_zone(zone)),
            None => clock.to_string(),
        }
    }
}

fn spelt_zone(zone: Offset) -> String {
    let sign = if zone.is_negative() { '-' } else { '+' };
    let minutes = zone.seconds().abs() / 60;
    format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60)
}

/// Reads a length of time such as `2d`, `36h` or `1d 12h`.
pub fn parse_seconds(text: &str) -> Option<i64> {
    let span: Span = text.to_lowercase().parse().ok()?;
    let duration = span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?;
    Some(duration.as_secs()).filter(|&seconds| seconds >= 0)
}

impl FromStr for Moment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Ok(pieces) = Pieces::parse(text) {
            let Some(time) = pieces.time() else {
                return Err(format!("`{text}` has no time of day"));
            };
            return Ok(Self {
                clock: pieces.date().to_datetime(time),
                zone: pieces.to_numeric_offset(),
            });
        }
        SPELT_OUT_FORMATS
            .iter()
            .find_map(|format| Self::in_format(format, text))
            .ok_or_else(|| format!("`{text}` is not a time like 2030-01-15 23:59, year first"))
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let zone = self.zone.map(spelt_zone).unwrap_or_default();
        write!(f, "{}{zone}", self.clock)
    }
}

impl Serialize for Moment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        text.parse().map_err(de::Error::custom)
    }
}

impl JsonSchema for Moment {
    fn schema_name() -> Cow<'static, str> {
        "Moment".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({
            "description": "Such as 2030-01-15T23:59:00+01:00. The zone may be absent.",
            "type": "string",
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn moment(text: &str) -> Moment {
        text.parse().unwrap()
    }

    #[test]
    fn each_spelling_gives_the_same_moment() {
        for text in [
            "2030-01-15T09:05:00",
            "2030-01-15 09:05",
            "2030-01-15 9:05",
            "Tuesday, 15 January 2030, 9:05 AM",
            "Tuesday, January 15, 2030, 9:05 AM",
            "Tuesday, 15 January 2030, 09:05",
        ] {
            assert_eq!(moment(text).to_string(), "2030-01-15T09:05:00", "{text}");
        }
    }

    #[test]
    fn a_date_that_can_be_read_in_two_ways_is_refused() {
        for text in ["01/02/2030 10:00", "2030-01-15", "2", ""] {
            assert!(text.parse::<Moment>().is_err(), "{text}");
        }
    }

    #[test]
    fn zones_count_only_where_both_are_known() {
        let due = moment("2030-01-15T23:00:00+01:00");
        assert_eq!(moment("2030-01-15T23:00:00Z").seconds_after(due), 3600);
        assert_eq!(moment("2030-01-15T23:00:00").seconds_after(due), 0);
    }

    #[test]
    fn lengths_need_a_unit() {
        assert_eq!(parse_seconds("1d 12h"), Some(36 * 3600));
        assert_eq!(parse_seconds("2 Days"), Some(2 * SECONDS_IN_DAY));
        assert_eq!(parse_seconds("15m"), Some(900));
        assert_eq!(parse_seconds("2"), None);
        assert_eq!(parse_seconds("-2d"), None);
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn what_is_written_is_read_back(
            seconds in -1_000_000_000..1_000_000_000_i64,
            zone in "(Z|\\+01:00|-03:30)?",
        ) {
            let start = moment(&format!("2030-01-15T23:59:00{zone}"));
            let later = start.plus_seconds(seconds);
            prop_assert_eq!(moment(&later.to_string()), later);
            prop_assert_eq!(later.seconds_after(start), seconds);
        }
    }
}
