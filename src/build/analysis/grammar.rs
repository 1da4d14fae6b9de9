//! The languages that can be parsed.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grammar {
    Bash,
    C,
    Cpp,
    CSharp,
    Go,
    Java,
    JavaScript,
    Kotlin,
    Python,
    Rust,
}

impl Grammar {
    /// The grammar of the built-in language with this id.
    pub fn of_built_in(id: &str) -> Option<Self> {
        match id {
            "shell" => Some(Self::Bash),
            "c" => Some(Self::C),
            "cpp" => Some(Self::Cpp),
            "csharp" => Some(Self::CSharp),
            "go" => Some(Self::Go),
            "java" => Some(Self::Java),
            "javascript" => Some(Self::JavaScript),
            "kotlin" => Some(Self::Kotlin),
            "python" | "pypy" | "python2" => Some(Self::Python),
            "rust" => Some(Self::Rust),
            _ => None,
        }
    }

    /// The function that a program starts at, unless it starts at the top of a file.
    pub fn main_function(self) -> Option<&'static str> {
        match self {
            Self::C | Self::Cpp | Self::Go | Self::Java | Self::Kotlin | Self::Rust => Some("main"),
            Self::CSharp => Some("Main"),
            Self::Bash | Self::JavaScript | Self::Python => None,
        }
    }

    pub(super) fn tables(self) -> tree_sitter::Language {
        let tables = match self {
            Self::Bash => tree_sitter_bash::LANGUAGE,
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::CSharp => tree_sitter_c_sharp::LANGUAGE,
            Self::Go => tree_sitter_go::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::Kotlin => tree_sitter_kotlin_ng::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
        };
        tables.into()
    }
}
