//! Times and sizes as users write them: `1.5s`, `256M`.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de};
use serde_untagged::UntaggedEnumVisitor;

use crate::support::digest::{Digest, Digestible};

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

const MILLISECOND: f64 = 0.001;
const MINUTE: f64 = 60.0;
const HOUR: f64 = 60.0 * MINUTE;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub Duration);

/// A number of bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(pub u64);

impl Time {
    pub fn from_seconds(seconds: f64) -> Result<Self, String> {
        let allowed = MILLISECOND..=24.0 * HOUR;
        if !allowed.contains(&seconds) {
            return Err("a time must be between 1ms and 24h".into());
        }
        let milliseconds = (seconds * 1000.0).round() as u64;
        Ok(Self(Duration::from_millis(milliseconds)))
    }
}

impl Size {
    pub fn from_bytes(bytes: f64) -> Result<Self, String> {
        let allowed = 1.0..=(1024 * GIB) as f64;
        if !allowed.contains(&bytes) {
            return Err("a size must be between 1B and 1024G".into());
        }
        Ok(Self(bytes as u64))
    }
}

/// The number in `text`, and the unit after it in lower case.
fn number_and_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let unit_start = text.find(char::is_alphabetic).unwrap_or(text.len());
    let (number, unit) = text.split_at(unit_start);
    let number = number.trim().parse().ok()?;
    Some((number, unit.to_lowercase()))
}

fn parse_seconds(text: &str) -> Option<f64> {
    let (number, unit) = number_and_unit(text)?;
    let seconds_in_unit = match unit.as_str() {
        "ms" => MILLISECOND,
        "" | "s" | "sec" => 1.0,
        "m" | "min" => MINUTE,
        "h" => HOUR,
        _ => return None,
    };
    Some(number * seconds_in_unit)
}

fn parse_bytes(text: &str) -> Option<f64> {
    let (number, unit) = number_and_unit(text)?;
    let bytes_in_unit = match unit.as_str() {
        "b" => 1,
        "k" | "kb" | "kib" => KIB,
        "" | "m" | "mb" | "mib" => MIB,
        "g" | "gb" | "gib" => GIB,
        _ => return None,
    };
    Some(number * bytes_in_unit as f64)
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match parse_seconds(text) {
            Some(seconds) => Self::from_seconds(seconds),
            None => Err(format!(
                "`{text}` is not a time; write it like 2s, 1.5s or 500ms"
            )),
        }
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match parse_bytes(text) {
            Some(bytes) => Self::from_bytes(bytes),
            None => Err(format!(
                "`{text}` is not a size; write it like 256M, 64K or 2G"
            )),
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} s", self.0.as_millis() as f64 / 1000.0)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let to_tenths_of = |unit: u64| (self.0 as f64 / unit as f64 * 10.0).round() / 10.0;
        match self.0 {
            0..KIB => write!(f, "{} B", self.0),
            KIB..MIB => write!(f, "{} KiB", to_tenths_of(KIB)),
            _ => write!(f, "{} MiB", to_tenths_of(MIB)),
        }
    }
}

impl Digestible for Time {
    fn add_to(&self, digest: &mut Digest) {
        let Self(duration) = self;
        digest.add(duration);
    }
}

impl Digestible for Size {
    fn add_to(&self, digest: &mut Digest) {
        let Self(bytes) = self;
        digest.add(bytes);
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = setting_as_text(deserializer)?;
        text.parse().map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = setting_as_text(deserializer)?;
        text.parse().map_err(de::Error::custom)
    }
}

/// Settings files may give a quantity as text, or as a bare number of the default unit.
///
/// A value of any other type is spelt out too, so that the refusal can quote it and show an
/// example.
fn setting_as_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    UntaggedEnumVisitor::new()
        .expecting("text or a number")
        .string(|text| Ok(text.to_owned()))
        .i64(|number| Ok(number.to_string()))
        .f64(|number| Ok(toml::Value::Float(number).to_string()))
        .bool(|flag| Ok(flag.to_string()))
        .seq(|list| Ok(list.deserialize::<toml::Value>()?.to_string()))
        .map(|table| Ok(table.deserialize::<toml::Value>()?.to_string()))
        .deserialize(deserializer)
}

impl JsonSchema for Time {
    fn schema_name() -> Cow<'static, str> {
        "Time".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        quantity_schema("A time such as \"1.5s\" or \"500ms\"; a bare number is seconds.")
    }
}

impl JsonSchema for Size {
    fn schema_name() -> Cow<'static, str> {
        "Size".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        quantity_schema(
            "A size such as \"256M\" or \"2G\", in powers of 1024; a bare number is MiB.",
        )
    }
}

fn quantity_schema(description: &str) -> Schema {
    json_schema!({"type": ["string", "number"], "description": description})
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn quantities_are_read_as_people_write_them() {
        for (text, millis) in [
            ("1.5s", 1500),
            ("500ms", 500),
            ("2", 2000),
            ("1 S", 1000),
            ("2m", 120_000),
        ] {
            assert_eq!(text.parse(), Ok(Time(Duration::from_millis(millis))));
        }
        for (text, bytes) in [
            ("256M", 256 * MIB),
            ("256", 256 * MIB),
            ("1.5 GiB", 1536 * MIB),
            ("64kb", 65536),
        ] {
            assert_eq!(text.parse(), Ok(Size(bytes)));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn hostile_text_is_refused_or_in_range(
            text in "[ +-]{0,2}[0-9._,٣ ]{0,22}(?i:|e-?[0-9]{1,3}|inf|nan|\\PC)[ \u{a0}]?(?i:|ms|s|m|h|b|k|gib)",
        ) {
            if let Ok(time) = text.parse::<Time>() {
                prop_assert!((1..=86_400_000).contains(&time.0.as_millis()));
                prop_assert_eq!(time.to_string().parse(), Ok(time));
            }
            if let Ok(size) = text.parse::<Size>() {
                prop_assert!((1..=1024 * GIB).contains(&size.0));
            }
        }

        #[test]
        fn every_unit_gives_the_same_time(
            millis in prop_oneof![Just(1), Just(86_400_000), 1..=86_400_000u64],
            (unit, millis_in_unit) in prop::sample::select(vec![("ms", 1.0), ("s", 1e3), ("min", 6e4), ("h", 3.6e6)]),
        ) {
            let text = format!("{}{unit}", millis as f64 / millis_in_unit);
            prop_assert_eq!(text.parse(), Ok(Time(Duration::from_millis(millis))));
        }

        #[test]
        fn every_unit_gives_the_same_size(
            bytes in prop_oneof![1..2000u64, Just(1024 * GIB), 1..=1024 * GIB],
            (unit, bytes_in_unit) in prop::sample::select(vec![("B", 1), ("K", KIB), ("", MIB), (" GiB", GIB)]),
        ) {
            let text = format!("{}{unit}", bytes as f64 / bytes_in_unit as f64);
            prop_assert_eq!(text.parse(), Ok(Size(bytes)));
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for text in [
            "",
            "0",
            "-1",
            "nan",
            "inf",
            "1,5",
            "1e99",
            "fast",
            "1 2",
            "99999999999999999999",
        ] {
            assert!(
                text.parse::<Time>().is_err() && text.parse::<Size>().is_err(),
                "{text}"
            );
        }
    }
}
