//! Text that is kept as the bytes that it was.

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

/// JSON cannot hold bytes that are not UTF-8, so there they become U+FFFD.
#[derive(Debug, Clone, JsonSchema)]
#[schemars(inline, description = "")]
pub struct RawText(#[schemars(with = "String")] pub Vec<u8>);

impl Serialize for RawText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&String::from_utf8_lossy(&self.0))
    }
}
