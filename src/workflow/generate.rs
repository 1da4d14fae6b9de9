//! `gen`: writes a problem's tests, or fresh ones, to a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Judge, Observer, Stage, warn_of_deviations};
use crate::execute::{Plan, TestMaker};
use crate::model::results::SCHEMA;
use crate::package::{self, Input};
use crate::support::cancel::Cancel;
use crate::support::error::{Context, Error, Result};
use crate::support::{files, text};
use crate::tools::Origin;

pub struct GenerateRequest<'a> {
    pub plan: &'a Plan,
    pub folder: &'a Path,
    /// Without this, the problem's own tests are written.
    pub fresh: Option<FreshTests>,
}

pub struct FreshTests {
    /// Without one, each family takes its turn.
    pub family: Option<String>,
    /// Each next test's seed is one more.
    pub first_seed: u64,
    pub count: u32,
    /// Without one, the size varies with the seed.
    pub size: Option<u32>,
}

/// What `judge gen --json` writes.
#[derive(Serialize, JsonSchema)]
pub struct GenerateReport {
    /// The version of this format: 1.
    pub schema: u32,
    pub problem: String,
    pub tests: Vec<WrittenTest>,
}

/// The paths of its two files.
#[derive(Serialize, JsonSchema)]
pub struct WrittenTest {
    pub input: String,
    pub answer: String,
}

impl Judge {
    pub(crate) fn generate(
        &self,
        request: &GenerateRequest<'_>,
        observer: &dyn Observer,
        cancel: &Cancel,
    ) -> Result<GenerateReport> {
        let GenerateRequest {
            plan,
            folder,
            fresh,
        } = request;
        warn_of_deviations(plan, observer);
        let origins = fresh
            .as_ref()
            .map(|fresh| fresh.origins(plan))
            .transpose()?;
        files::ensure_writable(folder)?;
        if fresh.is_none() {
            keep_copies_apart(plan, folder)?;
        }
        let host = self.start_host(&[plan], observer, cancel)?;
        let maker = TestMaker::new(&host, plan);

        let _stage = Stage::begin(observer, "generating");
        let inputs = match origins {
            Some(origins) => host
                .pool()
                .map(&origins, |origin| write_fresh_test(&maker, *origin, folder))?,
            None => {
                let mut tests = maker.all_tests()?;
                let written = tests.extract_if(.., |test| test.scenario.is_some()).count();
                if written > 0 {
                    let left_out = text::count(written, "test");
                    observer.warning(&format!(
                        "left out {left_out} that an input and an answer cannot express"
                    ));
                }
                host.pool().map(&tests, |test| test.save(folder))?
            }
        };
        let tests = inputs.iter().map(|input| WrittenTest {
            input: input.display().to_string(),
            answer: input.with_extension("ans").display().to_string(),
        });
        Ok(GenerateReport {
            schema: SCHEMA,
            problem: plan.id().to_owned(),
            tests: tests.collect(),
        })
    }
}

impl FreshTests {
    fn origins<'a>(&self, plan: &'a Plan) -> Result<Vec<Origin<'a>>> {
        let families = plan.families(self.family.as_deref())?;
        let mut origins = Vec::new();
        for (index, family) in (0..self.count).zip(families.iter().cycle()) {
            let seed = self.first_seed.wrapping_add(index.into());
            let size = self.size.unwrap_or_else(|| family.size_for(seed));
            if size > family.max_size {
                let message = format!(
                    "the sizes of the family `{}` end at {}",
                    family.name, family.max_size
                );
                return Err(Error::input(message).with_help("give a smaller --size"));
            }
            origins.push(Origin { family, seed, size });
        }
        Ok(origins)
    }
}

/// Copies must neither replace the problem's tests nor be taken for more of them.
fn keep_copies_apart(plan: &Plan, folder: &Path) -> Result<()> {
    let real_folder = folder.canonicalize().reading(folder)?;
    let root = &plan.package.root;
    let real_root = root.canonicalize().reading(root)?;
    let is_inside = real_folder.starts_with(&real_root);

    let mut own_files = HashSet::new();
    for test in &plan.tests {
        if let Input::File(input) = &test.input {
            own_files.extend(input.canonicalize());
        }
        own_files.extend(test.answer.iter().flat_map(|answer| answer.canonicalize()));
    }
    let holds_tests = is_inside && own_files.iter().any(|file| file.starts_with(&real_folder));
    let replaces_test = plan.test_names().any(|name| {
        let copy = folder.join(format!("{name}.in")).canonicalize();
        copy.is_ok_and(|copy| own_files.contains(&copy))
    });
    if holds_tests || replaces_test {
        let error = Error::in_file(folder, "the problem's own tests lie here");
        return Err(error.with_help("give --out a new folder, so that none of them is overwritten"));
    }
    if is_inside && real_folder != real_root {
        package::mark_as_copies(&real_folder)?;
    }
    Ok(())
}

fn write_fresh_test(maker: &TestMaker<'_>, origin: Origin<'_>, folder: &Path) -> Result<PathBuf> {
    let input = maker.generate(origin)?;
    maker.insist_on_valid(origin, &input.bytes()?)?;
    let name = format!("{}-{}", origin.family.name, origin.seed);
    maker.fresh_test(&name, input)?.save(folder)
}
