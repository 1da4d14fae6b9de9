//! The unit-test frameworks whose suites can be a problem's tests.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Framework {
    Pytest,
    Junit,
    Gtest,
    Catch2,
}

impl Framework {
    /// As its makers spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pytest => "pytest",
            Self::Junit => "JUnit",
            Self::Gtest => "GoogleTest",
            Self::Catch2 => "Catch2",
        }
    }

    /// A file of its tests imports or includes one of these.
    pub fn modules(self) -> &'static [&'static str] {
        match self {
            Self::Pytest => &["pytest"],
            Self::Junit => &["junit"],
            Self::Gtest => &["gtest.h", "gmock.h"],
            Self::Catch2 => &[
                "catch.hpp",
                "catch_test_macros.hpp",
                "catch_all.hpp",
                "catch_amalgamated.hpp",
            ],
        }
    }
}
