//! A validator that is a Checktestdata script.

use std::path::Path;
use std::sync::OnceLock;

use super::{DataTool, Objection, ToolRunner, Validator};
use crate::build::Source;
use crate::package::TestRules;
use crate::spec::ctd::Script;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::quantities::{MIB, Size};
use crate::support::{files, text};

const LARGEST: Size = Size(MIB);

pub struct CtdValidator {
    source: Source,
    /// It is read when it is first needed, since no verdict depends on it.
    loaded: OnceLock<Result<(Script, Digest)>>,
}

pub fn is_a_script(path: &Path) -> bool {
    files::extension_of(path).eq_ignore_ascii_case("ctd")
}

impl CtdValidator {
    pub fn new(source: Source) -> Self {
        Self {
            source,
            loaded: OnceLock::new(),
        }
    }

    fn loaded(&self) -> Result<&(Script, Digest)> {
        let path = &self.source.path;
        let loaded = self.loaded.get_or_init(|| {
            let text = text::read_text_within(path, LARGEST)?;
            let text = self.source.build_rules.substitute(text.into_bytes());
            let script = Script::parse(&text).map_err(|error| error.in_file(path))?;
            Ok((script, Digest::of("ctd").with_this_build().with(&text[..])))
        });
        loaded.as_ref().map_err(Error::clone)
    }
}

impl DataTool for CtdValidator {
    fn prepare(&self, _: &ToolRunner<'_>) -> Result<Digest> {
        Ok(self.loaded()?.1.clone())
    }

    fn source(&self) -> Option<&Source> {
        Some(&self.source)
    }
}

impl Validator for CtdValidator {
    fn validate(
        &self,
        _: &ToolRunner<'_>,
        input: &[u8],
        _: &TestRules,
    ) -> Result<Option<Objection>> {
        let (script, _) = self.loaded()?;
        Objection::of(script.validate(input), &self.source.path)
    }
}
