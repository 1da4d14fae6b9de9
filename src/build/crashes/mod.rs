//! Makes a problem's own program end differently when it crashes than when it rejects.
//!
//! Python, the JVM and Node.js exit with 1 on an uncaught exception and Go with 2, which in testlib's
//! convention both mean a wrong answer. If a second thread has thrown, the first two even exit with 0.
//! What was printed cannot tell a crash, since a checker may quote a submission's traceback.
//!
//! A runtime with no hook here has `signs_of_a_crash` in its settings. A quoted sign then costs the
//! submission its verdict, which is better than a crash that costs a student the points.

use std::path::PathBuf;

use super::analysis::Grammar;
use super::staged::Staged;
use crate::support::cache::Cache;
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::files;

pub const JAVA_LAUNCHER: &str = "JudgeLauncher";
const JAVA_LAUNCHER_SOURCE: &str = include_str!("JudgeLauncher.java");
const KOTLIN_LAUNCHER_SOURCE: &str = include_str!("JudgeLauncher.kt");
const PYTHON_HOOK: &str = include_str!("sitecustomize.py");
const NODE_HOOK: &str = include_str!("uncaught.cjs");

/// Any script may start any of these runtimes, so every one of a problem's programs gets them all.
pub struct CrashHooks {
    pub folder: PathBuf,
}

impl CrashHooks {
    pub fn new(cache: &Cache) -> Result<Self> {
        let key = Digest::of("crash hooks").with(PYTHON_HOOK).with(NODE_HOOK);
        let folder = cache.get_or_fill(&key, |folder| {
            files::write(&folder.join("sitecustomize.py"), PYTHON_HOOK)?;
            files::write(&folder.join("uncaught.cjs"), NODE_HOOK)
        })?;
        Ok(Self { folder })
    }

    pub fn add_to(&self, env: &mut Vec<(String, String)>) {
        let folder = self.folder.display().to_string();
        let node_hook = serde_json::Value::from(format!("{folder}/uncaught.cjs"));
        put_first(env, "PYTHONPATH", &folder, ':');
        put_first(env, "NODE_OPTIONS", &format!("--require {node_hook}"), ' ');
        env.retain(|(name, _)| name != "GOTRACEBACK");
        env.push(("GOTRACEBACK".into(), "crash".into()));
    }
}

fn put_first(env: &mut Vec<(String, String)>, name: &str, item: &str, separator: char) {
    match env.iter_mut().find(|(other, _)| other == name) {
        Some((_, list)) => *list = format!("{item}{separator}{list}"),
        None => env.push((name.into(), item.into())),
    }
}

/// The JVM has no such hook, so its programs are built with a class that starts them.
pub fn add_java_launcher(staged: &mut Staged<'_>) {
    let (extension, code) = match staged.grammar() {
        Some(Grammar::Java) => ("java", JAVA_LAUNCHER_SOURCE),
        Some(Grammar::Kotlin) => ("kt", KOTLIN_LAUNCHER_SOURCE),
        _ => return,
    };
    let name = format!("{JAVA_LAUNCHER}.{extension}");
    staged.files.insert(name.clone(), code.into());
    staged.sources.push(name);
}

pub fn has_java_launcher(staged: &Staged<'_>) -> bool {
    let launchers = [JAVA_LAUNCHER_SOURCE, KOTLIN_LAUNCHER_SOURCE].map(str::as_bytes);
    staged.source_texts().any(|code| launchers.contains(&code))
}

/// Makes a command that starts `{class}` do so through the launcher.
pub fn start_through_java_launcher(run: &mut Vec<String>) {
    if let Some(position) = run.iter().position(|word| word == "{class}") {
        run.insert(position, JAVA_LAUNCHER.into());
    }
}
