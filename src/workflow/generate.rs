//! `gen`: writes a problem's tests, or fresh ones, to a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Judge, Observer, Stage, warn_of_deviations};
use crate::execute::{Plan, TestMaker};
use crate::model::content::Content;
use crate::model::results::SCHEMA;
use crate::package::{self, ARGUMENTS_EXTENSION, FILES_EXTENSION, Input, TestRules};
use crate::sandbox::Mode;
use crate::support::cancel::Cancel;
use crate::support::error::{Context, Error, Result};
use crate::support::files::{self, Links};
use crate::support::text;
use crate::tools::Origin;

/// The folder for the tests that keep to no group of a spec that has some.
const UNRESTRICTED_GROUP: &str = "full";
const OTHER_FILES_NAMED: usize = 4;

pub struct GenerateRequest<'a> {
    pub plan: &'a Plan,
    pub folder: &'a Path,
    pub wanted: Wanted,
    /// False where there is nothing but a spec.
    pub has_answers: bool,
}

pub enum Wanted {
    OwnTests,
    Fresh(FreshTests),
    /// All the shapes and bounds of the spec, in each of its groups.
    Cover {
        first_seed: u64,
    },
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
    /// Null for an input from a spec alone, with no problem and no reference.
    pub answer: Option<String>,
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
            wanted,
            has_answers,
        } = request;
        warn_of_deviations(plan, observer);
        let origins = match wanted {
            Wanted::Fresh(fresh) => fresh.origins(plan)?,
            Wanted::OwnTests | Wanted::Cover { .. } => Vec::new(),
        };
        files::ensure_writable(folder)?;
        if let Wanted::OwnTests = wanted {
            keep_copies_apart(plan, folder)?;
        }
        // From a spec alone no program is run, and a sandbox would take longer than a small input.
        let mode = if *has_answers {
            self.sandbox_mode()
        } else {
            Mode::Off
        };
        let host = self.start_host_in(mode, &[plan], observer, cancel)?;
        let maker = TestMaker::new(&host, plan);

        let _stage = Stage::begin(observer, "generating");
        let inputs = match wanted {
            Wanted::OwnTests => write_own_tests(&maker, folder, observer)?,
            Wanted::Fresh(_) => host.pool().map(&origins, |origin| {
                write_fresh_test(&maker, *origin, request)
            })?,
            Wanted::Cover { first_seed } => write_cover(&maker, *first_seed, request, observer)?,
        };
        warn_of_other_files(request, &inputs, observer)?;
        let tests = inputs.iter().map(|input| WrittenTest {
            input: input.display().to_string(),
            answer: has_answers.then(|| input.with_extension("ans").display().to_string()),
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

/// One that an earlier call has left would be taken for a test of this set.
fn warn_of_other_files(
    request: &GenerateRequest<'_>,
    inputs: &[PathBuf],
    observer: &dyn Observer,
) -> Result<()> {
    let folder = request.folder;
    let written: HashSet<PathBuf> = inputs
        .iter()
        .map(|input| input.with_extension(""))
        .collect();
    let is_part_of_a_test = |path: &Path| {
        let is_written = match files::extension_of(path).as_str() {
            "in" => true,
            "ans" | ARGUMENTS_EXTENSION | FILES_EXTENSION => request.has_answers,
            _ => false,
        };
        is_written && written.contains(&path.with_extension(""))
    };
    let mut others = files::descendants(folder, Links::PassOver)?;
    others.retain(|path| !path.ancestors().any(is_part_of_a_test));
    if !others.is_empty() {
        let named = others
            .iter()
            .take(OTHER_FILES_NAMED)
            .map(|path| files::relative(path, folder));
        observer.warning(&format!(
            "{} also holds {} that this command did not write: {}{}",
            folder.display(),
            text::count(others.len(), "file"),
            Vec::from_iter(named).join(", "),
            if others.len() > OTHER_FILES_NAMED {
                ", …"
            } else {
                ""
            }
        ));
    }
    Ok(())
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

fn write_own_tests(
    maker: &TestMaker<'_>,
    folder: &Path,
    observer: &dyn Observer,
) -> Result<Vec<PathBuf>> {
    let mut tests = maker.all_tests()?;
    let written = tests.extract_if(.., |test| test.scenario.is_some()).count();
    if written > 0 {
        let left_out = text::count(written, "test");
        observer.warning(&format!(
            "left out {left_out} that an input and an answer cannot express"
        ));
    }
    maker
        .runner
        .host
        .pool()
        .map(&tests, |test| test.save(folder))
}

/// Each group's tests go into a folder of its name.
fn write_cover(
    maker: &TestMaker<'_>,
    first_seed: u64,
    request: &GenerateRequest<'_>,
    observer: &dyn Observer,
) -> Result<Vec<PathBuf>> {
    let GenerateRequest { plan, folder, .. } = *request;
    let Some(spec) = &plan.tools.spec else {
        let error = Error::input(format!("--cover needs a spec, and {} has none", plan.id()));
        return Err(error.with_help("put an input.spec in its folder, or give --spec FILE"));
    };
    let mut groups = spec.whole.groups().to_vec();
    if !groups.iter().any(|group| group == UNRESTRICTED_GROUP) {
        groups.push(UNRESTRICTED_GROUP.to_owned());
    }
    let mut paths = Vec::new();
    for group in &groups {
        let own_folder = files::inner_path(group).ok_or_else(|| {
            Error::in_file(spec.path(), format!("no folder can be named `{group}`"))
        })?;
        let own_folder = if spec.whole.groups().is_empty() {
            folder.to_owned()
        } else {
            folder.join(own_folder)
        };
        let cover = spec.cover(
            &maker.runner,
            &TestRules {
                groups: vec![group.clone()],
                ..plan.default_rules.clone()
            },
            first_seed,
        )?;
        if !cover.missed.is_empty() {
            observer.warning(&format!(
                "{}: no input was found with: {}",
                own_folder.display(),
                cover.missed.join("; ")
            ));
        }
        let save = |(name, input): &(String, Vec<u8>)| {
            request.save(maker, name, Content::of_bytes(&input[..]), &own_folder)
        };
        paths.extend(maker.runner.host.pool().map(&cover.inputs, save)?);
    }
    Ok(paths)
}

fn write_fresh_test(
    maker: &TestMaker<'_>,
    origin: Origin<'_>,
    request: &GenerateRequest<'_>,
) -> Result<PathBuf> {
    let input = maker.generate(origin)?;
    maker.insist_on_valid(origin, &input)?;
    let name = format!("{}-{}", origin.family.name, origin.seed);
    request.save(maker, &name, input, request.folder)
}

impl GenerateRequest<'_> {
    /// Gives the path of the input.
    fn save(
        &self,
        maker: &TestMaker<'_>,
        name: &str,
        input: Content,
        folder: &Path,
    ) -> Result<PathBuf> {
        if self.has_answers {
            return maker.fresh_test(name, input)?.save(folder);
        }
        let path = folder.join(format!("{name}.in"));
        let answer = path.with_extension("ans");
        if answer.exists() && Content::of_file(&path).sha256().ok() != Some(input.sha256()?) {
            let error = Error::in_file(&answer, "this answer would not fit the new input");
            return Err(error
                .with_help("give --reference to write new answers, or give --out a new folder"));
        }
        input.save(&path)?;
        Ok(path)
    }
}
