//! `judge.toml`, the settings of a project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use toml::Spanned;

use super::assignment_keys::AssignmentTable;
use crate::build::language::{LanguageSettings, Languages};
use crate::model::settings::{Settings, settings_file};
use crate::sandbox::Mode;
use crate::support::error::{Context, Result};
use crate::support::quantities::{MIB, Size, Time};
use crate::support::toml_file::TomlFile;

pub const FILE_NAME: &str = "judge.toml";

const DEFAULT_COMPILE_TIME_LIMIT: Duration = Duration::from_secs(30);
const DEFAULT_CACHE_LIMIT: Size = Size(1024 * MIB);

settings_file! {
    /// The settings of a project. A problem's own file and flags override them.
    #[schemars(title = "judge.toml")]
    pub struct ConfigFile {
        /// How many programs run at once.
        jobs: Option<std::num::NonZeroU16>,
        /// What to do where a protection is missing.
        sandbox: Option<Mode>,
        /// CPU time for one build.
        compile_time_limit: Option<Time>,
        /// The cache is trimmed to this size.
        cache_limit: Option<Size>,
        /// Folders of C and C++ headers that every program may include, such as AtCoder's library.
        #[schemars(with = "Vec<String>")]
        include_folders: Vec<Spanned<String>>,
        /// Changes to built-in languages, and new ones, by id.
        #[schemars(with = "BTreeMap<String, LanguageSettings>")]
        languages: BTreeMap<Spanned<String>, LanguageSettings>,
        /// What `judge grade` can be asked for, by name.
        #[schemars(with = "BTreeMap<String, AssignmentTable>")]
        assignments: BTreeMap<String, Spanned<AssignmentTable>>,
    }
}

pub struct Config {
    /// The folder of `judge.toml`, else the working folder.
    pub root: PathBuf,
    pub settings: Settings,
    pub jobs: Option<usize>,
    pub sandbox: Mode,
    pub compile_time_limit: Duration,
    pub cache_limit: Size,
    pub languages: Arc<Languages>,
    pub include_folders: Vec<PathBuf>,
    pub assignments: BTreeMap<String, Spanned<AssignmentTable>>,
    /// For errors about an assignment, which is checked when it is used.
    pub file: TomlFile,
}

impl Config {
    /// Reads the nearest `judge.toml` from the working folder upward. One inside any of `untrusted`
    /// is a contestant's, and is passed over.
    pub fn find(untrusted: &[PathBuf]) -> Result<Self> {
        let here = std::env::current_dir().reading(Path::new("the working folder"))?;
        let untrusted: Vec<PathBuf> = untrusted
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        // The root is kept as `../..`, so that paths are shown as the user would type them.
        let mut root = PathBuf::new();
        for folder in here.ancestors() {
            let is_trusted = !untrusted.iter().any(|path| folder.starts_with(path));
            if is_trusted && folder.join(FILE_NAME).is_file() {
                let file = TomlFile::read(&root.join(FILE_NAME))?;
                return Self::of_file(root, file);
            }
            root.push("..");
        }
        Self::defaults()
    }

    pub fn defaults() -> Result<Self> {
        Self::of_file(PathBuf::new(), TomlFile::default())
    }

    fn of_file(root: PathBuf, file: TomlFile) -> Result<Self> {
        let parsed: ConfigFile = file.parse()?;
        let settings = parsed.settings();
        let mut include_folders = Vec::new();
        for setting in &parsed.include_folders {
            include_folders.push(include_folder(setting, &root, &file)?);
        }
        let languages = Languages::new(parsed.languages, &file)?;
        Ok(Self {
            root,
            settings,
            jobs: parsed.jobs.map(|jobs| jobs.get().into()),
            sandbox: parsed.sandbox.unwrap_or_default(),
            compile_time_limit: parsed
                .compile_time_limit
                .map_or(DEFAULT_COMPILE_TIME_LIMIT, |time| time.0),
            cache_limit: parsed.cache_limit.unwrap_or(DEFAULT_CACHE_LIMIT),
            languages: Arc::new(languages.with_include_folders(&include_folders)),
            include_folders,
            assignments: parsed.assignments,
            file,
        })
    }
}

/// Its real path. The setting starts from the project's folder, or with `~/` from the user's own.
fn include_folder(setting: &Spanned<String>, root: &Path, file: &TomlFile) -> Result<PathBuf> {
    let written = setting.get_ref();
    let path = match written.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => root.join(".").join(written),
    };
    let Some(folder) = path.canonicalize().ok().filter(|folder| folder.is_dir()) else {
        let error = file.error(setting, format!("`{written}` is not a folder"));
        return Err(error.with_help("the path starts from the folder of judge.toml"));
    };
    if root
        .join(".")
        .canonicalize()
        .is_ok_and(|root| root == folder)
    {
        let message = "the project's own folder holds its tests, so it is closed to every program";
        let error = file.error(setting, message);
        return Err(error.with_help("put the headers in a folder of their own, such as lib/"));
    }
    Ok(folder)
}
