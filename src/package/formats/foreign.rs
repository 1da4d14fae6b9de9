//! The formats that judge knows but cannot read, so that it can refuse them by name.

use std::fs;
use std::path::{Path, PathBuf};

use crate::model::content::Content;
use crate::support::error::{Context, Result};
use crate::support::{files, text};

/// The keys that tell a format stand near the top.
const BYTES_SEARCHED: u64 = 64 * 1024;

pub struct ForeignFormat {
    pub name: &'static str,
    /// The names that its settings file may have.
    files: &'static [&'static str],
    /// That file has at least one of these. With none listed, its name is enough.
    keys: &'static [&'static str],
    /// Where its tests lie, if other folders hold files that only look like tests.
    pub test_folders: &'static [&'static str],
}

/// If several fit a file, the first wins.
const REFUSED_FORMATS: &[ForeignFormat] = &[
    ForeignFormat {
        name: "CMS",
        files: &["task.yaml", "task.yml"],
        keys: &[
            "time_limit",
            "memory_limit",
            "n_input",
            "score_type",
            "infile",
            "token_mode",
            "nome_breve",
            "memlimit",
        ],
        test_folders: &["input", "output"],
    },
    ForeignFormat {
        name: "DMOJ",
        files: &["init.yml", "init.yaml"],
        keys: &[
            "test_cases",
            "archive",
            "checker",
            "interactive",
            "custom_judge",
            "points",
        ],
        test_folders: &[],
    },
    ForeignFormat {
        name: "sinol",
        files: &["config.yml", "config.yaml"],
        keys: &[
            "sinol_task_id",
            "time_limit",
            "time_limits",
            "memory_limit",
            "memory_limits",
            "scores",
            "extra_compilation_files",
        ],
        test_folders: &["in", "out"],
    },
    ForeignFormat {
        name: "Luogu",
        files: &["config.yml"],
        keys: &["subtaskId", "timeLimit", "memoryLimit"],
        test_folders: &[],
    },
    ForeignFormat {
        name: "Hydro",
        files: &["config.yaml", "config.yml"],
        keys: &[
            "time",
            "memory",
            "subtasks",
            "cases",
            "checker_type",
            "checker",
            "interactor",
        ],
        test_folders: &[],
    },
    ForeignFormat {
        name: "Hydro",
        files: &["problem.yaml"],
        keys: &["pid", "title", "tag", "owner", "nSubmit", "nAccept"],
        test_folders: &["testdata"],
    },
    ForeignFormat {
        name: "Library Checker",
        files: &["info.toml"],
        keys: &["timelimit", "tests", "solutions"],
        test_folders: &["in", "out"],
    },
    ForeignFormat {
        name: "QDUOJ",
        files: &["problem.json", "info"],
        keys: &["spj", "test_case_score"],
        test_folders: &["testcase"],
    },
    ForeignFormat {
        name: "TPS",
        files: &["problem.json", "subtasks.json"],
        keys: &[
            "has_checker",
            "has_grader",
            "has_manager",
            "time_limit",
            "memory_limit",
            "subtasks",
        ],
        test_folders: &["tests"],
    },
    ForeignFormat {
        name: "UOJ",
        files: &["problem.conf"],
        keys: &["n_tests", "use_builtin_judger"],
        test_folders: &[],
    },
    ForeignFormat {
        name: "SYZOJ",
        files: &["data.yml"],
        keys: &["subtasks", "inputFile", "specialJudge"],
        test_folders: &[],
    },
    ForeignFormat {
        name: "ejudge",
        files: &["problem.cfg"],
        keys: &["short_name", "test_sfx", "standard_checker"],
        test_folders: &["tests"],
    },
    ForeignFormat {
        name: "omegaUp",
        files: &["settings.json"],
        keys: &["Limits", "Validator"],
        test_folders: &["cases"],
    },
    ForeignFormat {
        name: "FPS",
        files: &["problem.xml", "fps.xml"],
        keys: &["fps"],
        test_folders: &[],
    },
    ForeignFormat {
        name: "VPL",
        files: &["vpl_evaluate.cases", "vpl_evaluate.cases.txt"],
        keys: &[],
        test_folders: &[],
    },
    ForeignFormat {
        name: "check50",
        files: &[".cs50.yml", ".cs50.yaml"],
        keys: &["check50"],
        test_folders: &[],
    },
    ForeignFormat {
        name: "rbx",
        files: &["problem.rbx.yml"],
        keys: &[],
        test_folders: &[],
    },
];

pub fn of_file(path: &Path) -> Option<&'static ForeignFormat> {
    let name = files::name_of(path).to_lowercase();
    let mut candidates = REFUSED_FORMATS
        .iter()
        .filter(|format| format.files.contains(&name.as_str()));
    candidates.find(|format| format.fits_keys_of(path))
}

/// The first settings file of a foreign format that lies directly in a folder.
pub fn in_folder(folder: &Path) -> Result<Option<(PathBuf, &'static ForeignFormat)>> {
    // Most folders hold many tests and no such file, so they are not sorted first.
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).reading(folder)?.flatten() {
        let path = entry.path();
        if let Some(format) = of_file(&path) {
            found.push((path, format));
        }
    }
    Ok(found.into_iter().min_by(|a, b| a.0.cmp(&b.0)))
}

impl ForeignFormat {
    /// Whether its tests stand in its settings, so that none are left without those.
    pub fn holds_its_tests(&self) -> bool {
        matches!(self.name, "VPL" | "check50")
    }

    fn fits_keys_of(&self, path: &Path) -> bool {
        let is_own = |key: &String| self.keys.contains(&key.as_str());
        self.keys.is_empty() || keys_of(path).iter().any(is_own)
    }
}

/// The words that stand where a key could, at any depth.
///
/// Nothing is parsed, since the file has only to be recognised: it may be in any syntax, use a
/// dialect of its own, or be broken.
pub fn keys_of(path: &Path) -> Vec<String> {
    if !path.is_file() {
        return Vec::new();
    }
    let start = Content::of_file(path)
        .start(BYTES_SEARCHED)
        .unwrap_or_default();
    let content = text::decode(&start).text;
    let is_in_word = |character: char| character.is_alphanumeric() || "_-".contains(character);
    let mut keys = Vec::new();
    for line in content.lines() {
        let without_comment = line.split('#').next().unwrap_or_default();
        for entry in without_comment.split(['{', ',', '<']) {
            let entry = entry.trim_start_matches([' ', '\t', '-', '"', '\'', '[']);
            let key = entry.split(|character| !is_in_word(character)).next();
            keys.extend(key.map(String::from));
        }
    }
    keys
}
