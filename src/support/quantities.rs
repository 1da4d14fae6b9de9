//! Times and sizes as users write them: `1.5s`, `256M`.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de};

pub const MIB: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub Duration);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(pub u64);

impl Time {
    pub fn from_seconds(seconds: f64) -> Result<Self, String> {
        if !(0.001..=86_400.0).contains(&seconds) {
            return Err("a time must be between 1ms and 24h".into());
        }
        Ok(Self(Duration::from_millis(
            (seconds * 1000.0).round() as u64
        )))
    }
}

impl Size {
    pub fn from_bytes(bytes: f64) -> Result<Self, String> {
        if !(1.0..=(1u64 << 40) as f64).contains(&bytes) {
            return Err("a size must be between 1B and 1024G".into());
        }
        Ok(Self(bytes as u64))
    }
}

/// The number in `text` times the scale of its unit.
fn scaled(text: &str, scale_of: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    Some(number.trim().parse::<f64>().ok()? * scale_of(&unit.to_lowercase())?)
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let seconds = scaled(text, |unit| match unit {
            "ms" => Some(0.001),
            "" | "s" | "sec" => Some(1.0),
            "m" | "min" => Some(60.0),
            "h" => Some(3600.0),
            _ => None,
        });
        Self::from_seconds(
            seconds.ok_or_else(|| {
                format!("`{text}` is not a time; write it like 2s, 1.5s or 500ms")
            })?,
        )
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bytes = scaled(text, |unit| match unit {
            "b" => Some(1.0),
            "k" | "kb" | "kib" => Some(1024.0),
            "" | "m" | "mb" | "mib" => Some(MIB as f64),
            "g" | "gb" | "gib" => Some(1024.0 * MIB as f64),
            _ => None,
        });
        Self::from_bytes(
            bytes
                .ok_or_else(|| format!("`{text}` is not a size; write it like 256M, 64K or 2G"))?,
        )
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} s", self.0.as_millis() as f64 / 1000.0)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let in_unit = |unit: u64| (self.0 as f64 / unit as f64 * 10.0).round() / 10.0;
        match self.0 {
            0..1024 => write!(f, "{} B", self.0),
            1024..MIB => write!(f, "{} KiB", in_unit(1024)),
            _ => write!(f, "{} MiB", in_unit(MIB)),
        }
    }
}

/// Settings files may give a quantity as text, or as a bare number of the default unit.
macro_rules! quantity_setting {
    ($type:ident, $expected:literal) => {
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = match toml::Value::deserialize(deserializer)? {
                    toml::Value::String(text) => text,
                    other => other.to_string(),
                };
                text.parse().map_err(de::Error::custom)
            }
        }

        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"type": ["string", "number"], "description": $expected})
            }
        }
    };
}

quantity_setting!(
    Time,
    "A time such as \"1.5s\" or \"500ms\"; a bare number is seconds."
);
quantity_setting!(
    Size,
    "A size such as \"256M\" or \"2G\", in powers of 1024; a bare number is MiB."
);

#[cfg(test)]
mod tests {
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
