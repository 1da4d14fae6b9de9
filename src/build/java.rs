//! Java ties names of files to names of classes. Submissions need not.

use std::cmp::Reverse;
use std::fs;
use std::path::Path;

use memchr::memmem;

use super::analysis::{Analyser, Grammar};
use super::crashes;
use super::staged::Staged;
use crate::support::error::{Context, Result};
use crate::support::files::{self, Links};

/// The folder that the commands in `languages.toml` compile to.
pub const CLASSES: &str = "classes";
/// The name and the type of `main`, as they stand in a class file's constant pool.
const MAIN_NAME: &[u8] = b"\x01\x00\x04main";
const MAIN_TYPE: &[u8] = b"([Ljava/lang/String;)V";

/// Gives each source the name of its public class, as `javac` demands.
pub fn name_files_after_classes(staged: &mut Staged<'_>) {
    let analyser = Analyser::new();
    for name in staged.sources.clone() {
        let outline = analyser.outline(Some(Grammar::Java), &staged.files[&name]);
        let Some(class) = outline.classes.public else {
            continue;
        };
        let proper_path = Path::new(&name).with_file_name(format!("{class}.java"));
        let proper_name = proper_path.display().to_string();
        // A file of that name that is no part of this program gives way.
        if !staged.sources.contains(&proper_name) {
            staged.rename(&name, &proper_name);
        }
    }
    if let [only_source] = &staged.sources[..] {
        staged.renaming.follow(only_source);
    }
}

/// The staff's jars come before the classes, which are a student's.
pub fn use_provided_libraries(staged: &mut Staged<'_>) {
    let mut jars = staged.provided.clone();
    jars.retain(|name| name.ends_with(".jar"));
    for jar in jars {
        add_to_class_path(staged, &format!("{{dir}}/{jar}"));
    }
}

pub fn add_to_class_path(staged: &mut Staged<'_>, jar: &str) {
    for command in [&mut staged.flags, &mut staged.run] {
        let option = command.iter().position(|word| word == "-cp");
        match option.and_then(|option| command.get_mut(option + 1)) {
            Some(class_path) => *class_path = format!("{jar}:{class_path}"),
            None => command.extend(["-cp".to_owned(), jar.to_owned()]),
        }
    }
}

/// What speaks for starting a class. Each field outweighs all those after it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    is_asked_for: bool,
    takes_arguments: bool,
    is_public: bool,
    is_named_main: bool,
    is_top_level: bool,
}

pub struct MainClass {
    pub full_name: String,
    /// Whether its `main` is of the usual kind. Newer versions of Java allow others.
    pub takes_arguments: bool,
}

/// The class to start, among those in the `built` folder that have a `main`.
pub fn main_class(built: &Path, staged: &Staged<'_>) -> Result<Option<MainClass>> {
    let classes = built.join(CLASSES);
    if !classes.is_dir() {
        return Ok(None);
    }
    let asked_for = classes_asked_for(staged);
    let mut candidates = Vec::new();
    for path in files::descendants(&classes, Links::PassOver)? {
        let bytes = fs::read(&path).reading(&path)?;
        let name = files::stem_of(&path);
        if memmem::find(&bytes, MAIN_NAME).is_none() || name == crashes::JAVA_LAUNCHER {
            continue;
        }
        let full_name = files::relative(&path.with_extension(""), &classes).replace('/', ".");
        let mut sources = staged.sources.iter();
        let merit = Merit {
            is_asked_for: asked_for.contains(&full_name) || asked_for.contains(&name),
            takes_arguments: memmem::find(&bytes, MAIN_TYPE).is_some(),
            is_public: sources.any(|source| files::stem_of(Path::new(source)) == name),
            is_named_main: name == "Main",
            is_top_level: !name.contains('$'),
        };
        candidates.push((merit, full_name));
    }
    // The sort is stable, so the first of equal classes wins.
    candidates.sort_by_key(|(merit, _)| Reverse(*merit));
    let best = candidates.into_iter().next();
    Ok(best.map(|(merit, full_name)| MainClass {
        full_name,
        takes_arguments: merit.takes_arguments,
    }))
}

/// The entry is either a class, or a file with some in it.
fn classes_asked_for(staged: &Staged<'_>) -> Vec<String> {
    let Some(entry) = &staged.entry else {
        return Vec::new();
    };
    match staged.files.get(entry) {
        Some(_) if staged.sources.len() == 1 || staged.grammar() == Some(Grammar::Kotlin) => {
            Vec::new()
        }
        Some(code) => {
            Analyser::new()
                .outline(Some(Grammar::Java), code)
                .classes
                .top_level
        }
        None => vec![entry.clone()],
    }
}
