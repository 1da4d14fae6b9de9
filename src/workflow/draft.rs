//! `init spec`: drafts an `input.spec` from the tests of a problem.

use std::path::{Path, PathBuf};

use super::Judge;
use crate::model::content::Content;
use crate::package::{Input, SPEC_FILE};
use crate::spec::Failure;
use crate::spec::input::{self, InputSpec};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::files;

/// The smallest inputs are read, until they come to this much.
const BYTES_READ: u64 = 1 << 20;

pub struct Draft {
    pub path: PathBuf,
    pub text: String,
    /// Why it does not accept one of the inputs, such as for a space at the end of a line.
    pub doubt: Option<Error>,
}

impl Judge {
    /// It goes into the problem's folder unless `out` is given, and never replaces a file.
    pub(crate) fn draft_spec(
        &self,
        problem: &str,
        out: Option<&Path>,
        cancel: &Cancel,
    ) -> Result<Draft> {
        let plan = self.load(problem, cancel)?;
        let root = &plan.package.root;
        let is_the_users =
            Path::new(problem).is_dir() || root.starts_with(self.config().root.join("problems"));
        let usual = if is_the_users {
            root.join(SPEC_FILE)
        } else {
            SPEC_FILE.into()
        };
        let path = out.map_or(usual, Path::to_owned);
        if path.symlink_metadata().is_ok() {
            return Err(Error::in_file(&path, "this exists already")
                .with_help("remove it, or give --out FILE"));
        }
        let mut inputs = Vec::new();
        for test in &plan.tests {
            if let Input::File(file) = &test.input {
                inputs.push((file, Content::of_file(file)));
            }
        }
        inputs.sort_by_cached_key(|(_, input)| input.size());
        let mut samples = Vec::new();
        let mut bytes = 0;
        for (_, input) in &inputs {
            bytes += input.size();
            if bytes <= BYTES_READ {
                samples.push(input.bytes()?);
            }
        }
        if samples.is_empty() {
            return Err(
                Error::in_file(root, "there is no input of up to 1 MiB here")
                    .with_help("save a sample as 1.in"),
            );
        }
        let Some(text) = input::draft(&samples) else {
            let help = "write the spec by hand: one line for each line of the input, as in n: 1..100 and a[n]: 0..1e9";
            return Err(
                Error::in_file(root, "no simple layout fits all these inputs").with_help(help),
            );
        };
        let spec = InputSpec::parse(&text, &[]).map_err(|error| error.in_file(&path))?;
        let doubt = inputs.iter().zip(&samples).find_map(|((file, _), sample)| {
            match spec.validate(sample).err()? {
                Failure::Input(violation) => {
                    Some(Error::at_line(file, violation.line, violation.message))
                }
                Failure::Spec(error) => Some(error.in_file(&path)),
            }
        });
        files::write(&path, &text)?;
        Ok(Draft { path, text, doubt })
    }
}
