//! Compares today's JSON with the release's. Today's may have more fields.

use std::collections::BTreeSet;

use serde_json::Value;

use super::assert_same_text;

/// Measurements, wording and hashes. Their types are a promise, but their values are not.
const FREE_TO_CHANGE: [&str; 12] = [
    "cpu_ms",
    "wall_ms",
    "memory_kib",
    "rerun",
    "message",
    "evidence",
    "excerpt",
    "help",
    "reason",
    "unmet",
    "fingerprint",
    "class_fingerprint",
];

/// Asserts that every field of `released` is in `today`, with the same type.
#[track_caller]
pub fn assert_same_fields(today: &Value, released: &Value) {
    let kept = fields_of(today, "");
    let promised = fields_of(released, "");
    let lost: Vec<&String> = promised.difference(&kept).collect();
    assert!(lost.is_empty(), "no longer true: {lost:#?}");
}

/// Statements such as `.results[].score is a number`, for `value` and all that it holds.
fn fields_of(value: &Value, path: &str) -> BTreeSet<String> {
    let mut statements = BTreeSet::from([format!("{path} is {}", type_of(value))]);
    match value {
        Value::Array(items) => {
            for item in items {
                statements.extend(fields_of(item, &format!("{path}[]")));
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                statements.extend(fields_of(field, &format!("{path}.{name}")));
            }
        }
        _ => {}
    }
    statements
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "an array",
        Value::Object(_) => "an object",
    }
}

/// Asserts that every field of `released` has the same value in `today`, unless it is free to
/// change.
#[track_caller]
pub fn assert_same_meaning(today: &Value, released: &Value) {
    let todays_values = promised_part(today, released);
    let released_values = promised_part(released, released);
    assert_same_text(
        &format!("{todays_values:#}"),
        &format!("{released_values:#}"),
    );
}

/// `value` without the fields that are free to change, or that `released` lacks.
fn promised_part(value: &Value, released: &Value) -> Value {
    match value {
        Value::Array(items) => {
            let mut kept = Vec::new();
            for (index, item) in items.iter().enumerate() {
                kept.push(promised_part(item, &released[index]));
            }
            Value::Array(kept)
        }
        Value::Object(fields) => {
            let mut kept = serde_json::Map::new();
            for (name, field) in fields {
                if let Some(released_field) = released.get(name)
                    && !FREE_TO_CHANGE.contains(&name.as_str())
                {
                    kept.insert(name.clone(), promised_part(field, released_field));
                }
            }
            Value::Object(kept)
        }
        other => other.clone(),
    }
}
