//! Picks, among a student's files, the program for each problem. Where two would do, it picks neither.

use std::collections::HashSet;
use std::path::Path;

use super::collect::{Code, Kind};
use super::{Assignment, listed};
use crate::support::files;
use crate::support::text;

/// Their programs start at a function called `main`. Those of other languages start at a file that none imports.
const WITH_MAIN: [&str; 5] = ["c", "cpp", "java", "go", "rust"];
const IMPORTING: [&str; 6] = ["import", "from", "include", "mod", "pub", "source"];
const TEST_LIBRARIES: [&str; 5] = ["unittest", "pytest", "junit", "testing", "gtest"];
/// Bounds the memory that one file can take.
const MOST_WORDS: usize = 20_000;
/// Bounds the time spent comparing programs with each other.
const MOST_RIVALS: usize = 8;

pub enum Choice<'a> {
    /// The file to start from, and then those that it needs.
    Program(Vec<&'a Code>),
    Missing,
    /// A person must decide, for this reason.
    Unclear(String),
}

/// What the choice needs to know of one file.
struct File<'a> {
    code: &'a Code,
    stem: String,
    claimants: Vec<usize>,
    words: HashSet<String>,
    imports: HashSet<String>,
    has_main: bool,
    starts_a_program: bool,
}

/// One choice for each problem. `others` are the names of the files that are no code.
/// Programs that no problem takes are named in `notes`.
pub fn choose<'a>(
    code: &'a [Code],
    others: &[String],
    assignment: &Assignment,
    notes: &mut Vec<String>,
) -> Vec<Choice<'a>> {
    let mut files: Vec<File<'a>> = code
        .iter()
        .map(|code| File::new(code, assignment))
        .collect();
    // A student's own unit tests import the program, and so would look like its start.
    let stems: HashSet<String> = files.iter().map(|file| file.stem.clone()).collect();
    if files
        .iter()
        .any(|file| !file.is_unit_test(&stems) && matches!(file.code.kind, Kind::Source(_)))
    {
        files.retain(|file| !file.is_unit_test(&stems));
    }
    let imported: HashSet<String> = files
        .iter()
        .flat_map(|file| {
            file.imports
                .iter()
                .filter(|word| **word != file.stem)
                .cloned()
        })
        .collect();
    for file in &mut files {
        file.starts_a_program = match &file.code.kind {
            Kind::Source(id) if WITH_MAIN.contains(&id.as_str()) => file.has_main,
            Kind::Source(_) => {
                file.is_named_main() || !(imported.contains(&file.stem) || file.stem == "__init__")
            }
            Kind::Executable => true,
            Kind::Header => false,
        };
    }
    let of_part = |part: usize| match choose_for(part, &files, assignment) {
        Choice::Missing => match others
            .iter()
            .find(|name| assignment.claimants(name).contains(&part))
        {
            Some(name) => Choice::Unclear(format!(
                "{} is no program in a known language",
                listed([name])
            )),
            None => Choice::Missing,
        },
        choice => choice,
    };
    let choices: Vec<Choice<'a>> = (0..assignment.parts.len()).map(of_part).collect();
    let is_taken = |file: &File<'_>| {
        choices.iter().any(|choice| match choice {
            Choice::Program(taken) => taken.iter().any(|code| code.content == file.code.content),
            Choice::Missing => false,
            Choice::Unclear(_) => true,
        })
    };
    let best_rank = files
        .iter()
        .filter(|file| file.starts_a_program)
        .map(File::rank)
        .min();
    let left = files
        .iter()
        .filter(|file| file.starts_a_program && Some(file.rank()) == best_rank && !is_taken(file));
    if let names @ [_, ..] = &left.map(|file| &file.code.name).collect::<Vec<_>>()[..] {
        notes.push(format!(
            "passed over {}: another program's name fits better",
            listed(names.iter().copied())
        ));
    }
    choices
}

fn choose_for<'a>(part: usize, files: &[File<'a>], assignment: &Assignment) -> Choice<'a> {
    let (id, is_only_problem) = (&assignment.parts[part].id, assignment.parts.len() == 1);
    let programs = || files.iter().filter(|file| file.code.kind != Kind::Header);
    let mut found: Vec<&File<'a>> = programs()
        .filter(|file| is_only_problem || file.claimants.contains(&part))
        .collect();
    if !is_only_problem && !found.iter().any(|file| file.starts_a_program) {
        let unclaimed =
            programs().filter(|file| file.claimants.is_empty() && file.starts_a_program);
        let rank = programs().map(File::rank).min();
        let names: Vec<_> = unclaimed
            .filter(|file| Some(file.rank()) == rank)
            .map(|file| &file.code.name)
            .collect();
        if !names.is_empty() {
            let names = listed(names);
            return Choice::Unclear(format!(
                "no program is named for {id}, but {names} may be meant for it; rename it"
            ));
        }
    }
    if found.is_empty() {
        return Choice::Missing;
    }
    // A lone `build.sh` is no better than the code that it builds, even if that has no `main`.
    let best_rank = found.iter().map(|file| file.rank()).min();
    let is_named =
        |file: &File<'_>| file.claimants.contains(&part) && file.code.kind != Kind::Executable;
    prefer(&mut found, |file| Some(file.rank()) == best_rank);
    prefer(&mut found, |file| file.starts_a_program);
    // In Java, a class that another uses may have a `main` too, for trying it out.
    let rivals: Vec<&File<'_>> = found.iter().copied().take(MOST_RIVALS).collect();
    prefer(&mut found, |file| {
        !rivals.iter().any(|rival| rival.uses_class(&file.stem))
    });
    prefer(&mut found, is_named);
    // `main.py` settles it, unless there is a `main-2.py` too.
    prefer(&mut found, |file| {
        file.is_named_main() || file.stem.to_lowercase().starts_with("main")
    });
    let mut seen = HashSet::new();
    found.retain(|file| {
        seen.insert((
            files::extension_of(Path::new(&file.code.name)),
            &file.code.content,
        ))
    });
    let is_library = found
        .iter()
        .all(|file| !file.starts_a_program && file.code.kind == found[0].code.kind);
    if found.len() > 1 && !is_library {
        let names = listed(found.iter().map(|file| &file.code.name));
        return Choice::Unclear(format!(
            "cannot tell which of {names} is meant for {id}; remove all but one"
        ));
    }
    with_helpers(found[0], part, files)
}

fn prefer<T: Copy>(items: &mut Vec<T>, is_better: impl Fn(T) -> bool) {
    if items.iter().any(|item| is_better(*item)) {
        items.retain(|item| is_better(*item));
    }
}

/// The files that `start` names, directly or through others. If it is the only program, all of its language.
fn with_helpers<'a>(start: &File<'a>, part: usize, files: &[File<'a>]) -> Choice<'a> {
    let is_c = |kind: &Kind| matches!(kind, Kind::Source(id) if id == "c" || id == "cpp");
    let goes_with_it = |file: &File<'_>| match (&start.code.kind, &file.code.kind) {
        (Kind::Executable, _) => false,
        (own, Kind::Header) => is_c(own),
        (own, other) => own == other || (is_c(own) && is_c(other)),
    };
    let is_rival =
        |file: &File<'_>| file.starts_a_program && file.code.content != start.code.content;
    let is_alone = !files
        .iter()
        .any(|file| goes_with_it(file) && is_rival(file));
    let folder = Path::new(&start.code.name)
        .parent()
        .unwrap_or(Path::new(""));
    let is_near = |file: &File<'_>| Path::new(&file.code.name).starts_with(folder);
    let mut rest: Vec<&File<'a>> = files
        .iter()
        .filter(|file| goes_with_it(file) && !std::ptr::eq(*file, start))
        .collect();
    // Java lets a class that another uses have a `main` of its own.
    rest.retain(|file| !file.starts_a_program || (file.is_java() && is_rival(file)));
    // Of two helpers of one name, the one beside the program is its own.
    rest.sort_by_key(|file| !is_near(file));
    let near: HashSet<String> = rest
        .iter()
        .filter(|file| is_near(file))
        .map(|file| file.base_name())
        .collect();
    rest.retain(|file| is_near(file) || !near.contains(&file.base_name()));

    let is_its_own = |file: &File<'_>| file.claimants.is_empty() || file.claimants.contains(&part);
    let comes_unasked = |file: &File<'_>| {
        let is_in_its_folder =
            is_near(file) && !folder.as_os_str().is_empty() && file.claimants.contains(&part);
        !file.starts_a_program
            && is_its_own(file)
            && (is_alone || is_in_its_folder || file.stem == "__init__")
    };
    let mut chosen = vec![start];
    chosen.extend(rest.extract_if(.., |file| comes_unasked(file)));
    let mut next = 0;
    while let Some(&user) = chosen.get(next) {
        let names = if user.is_java() {
            &user.words
        } else {
            &user.imports
        };
        chosen.extend(rest.extract_if(.., |file| names.contains(&file.stem)));
        next += 1;
    }
    Choice::Program(chosen.into_iter().map(|file| file.code).collect())
}

impl<'a> File<'a> {
    fn new(code: &'a Code, assignment: &Assignment) -> Self {
        let text = if code.kind == Kind::Executable {
            "".into()
        } else {
            text::to_utf8(&code.content)
        };
        let text = text.replace('\0', "");
        let (mut words, mut imports, mut has_main) = (HashSet::new(), HashSet::new(), false);
        let is_java = matches!(&code.kind, Kind::Source(id) if id == "java");
        for line in text.lines().map(without_comment) {
            let in_line = || {
                line.split(|c: char| !c.is_alphanumeric() && c != '_')
                    .filter(|word| !word.is_empty())
            };
            let is_import = in_line()
                .next()
                .is_some_and(|word| IMPORTING.contains(&word))
                && !line.contains('=');
            if (is_import || line.contains("require(") || line.starts_with(". "))
                && imports.len() < MOST_WORDS
            {
                imports.extend(in_line().take(64).map(String::from));
            }
            words.extend(
                in_line()
                    .filter(|_| is_java)
                    .take(MOST_WORDS - words.len())
                    .map(String::from),
            );
            has_main |= in_line().any(|word| word == "main")
                && line
                    .split("main")
                    .skip(1)
                    .any(|rest| rest.trim_start().starts_with('('));
        }
        let (stem, claimants) = (
            files::stem_of(Path::new(&code.name)),
            assignment.claimants(&code.name),
        );
        Self {
            code,
            stem,
            claimants,
            words,
            imports,
            has_main,
            starts_a_program: false,
        }
    }

    /// Lower is more likely to be the answer: a source, then a shell script, then what a build left.
    fn rank(&self) -> u8 {
        match &self.code.kind {
            Kind::Source(id) if id != "shell" => 0,
            Kind::Source(_) => 1,
            Kind::Executable | Kind::Header => 2,
        }
    }

    fn base_name(&self) -> String {
        files::name_of(Path::new(&self.code.name))
    }

    fn is_java(&self) -> bool {
        matches!(&self.code.kind, Kind::Source(id) if id == "java")
    }

    /// A second draft that declares the same class does not use it.
    fn uses_class(&self, class: &str) -> bool {
        let holds =
            |text: String| memchr::memmem::find(&self.code.content, text.as_bytes()).is_some();
        self.words.contains(class)
            && (holds(format!("{class}.")) || holds(format!("new {class}")))
            && !holds(format!("class {class}"))
    }

    fn is_named_main(&self) -> bool {
        matches!(
            self.stem.to_lowercase().as_str(),
            "main" | "__main__" | "index"
        )
    }

    /// The name alone does not tell: `prime_test.py` may well be the answer.
    fn is_unit_test(&self, stems: &HashSet<String>) -> bool {
        let ends = ["_test", "Test", ".test"]
            .iter()
            .find_map(|end| self.stem.strip_suffix(end));
        let tested = self.stem.strip_prefix("test_").or(ends);
        let uses_library = TEST_LIBRARIES
            .iter()
            .any(|library| self.imports.contains(*library));
        tested.is_some_and(|tested| uses_library || stems.contains(tested))
            && self.code.kind != Kind::Header
    }
}

/// Only a comment that begins the line is known for one.
fn without_comment(line: &str) -> &str {
    match line.trim_start() {
        line if line.starts_with("/*") || line.starts_with("* ") => {
            line.split_once("*/").unwrap_or_default().1
        }
        line if line.starts_with("//")
            || (line.starts_with("# ") && !line.starts_with("# include")) =>
        {
            ""
        }
        line => line,
    }
}
