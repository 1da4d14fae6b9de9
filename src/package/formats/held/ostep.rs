//! The tests of the OSTEP projects: a shell line in `tests/N.run`, and what it must give in `N.out`,
//! `N.err` and `N.rc`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::HeldTests;
use crate::build::analysis::shell::ShellLine;
use crate::model::command::Shell;
use crate::model::comparison::Matcher;
use crate::model::content::Content;
use crate::model::finding::{Code, Finding};
use crate::model::invocation::Channel;
use crate::model::provided::{Provided, ProvidedFiles};
use crate::model::settings::Settings;
use crate::package::formats::scenario_parts::add_files_at;
use crate::package::{
    DeclaredCommand, DeclaredTest, ExpectedExit, ExpectedOutput, Input, Pattern, Scenario,
    TestRules,
};
use crate::support::error::{Error, Place, Placed, Result};
use crate::support::files;
use crate::support::quantities::{Size, Time};
use crate::support::text;

pub const FOLDER: &str = "tests";
/// The tests may write here.
const OUTPUT_FOLDER: &str = "tests-out";
/// No run sees the files that end so.
const PRIVATE_EXTENSIONS: [&str; 9] = [
    "out", "err", "rc", "other", "binary", "run", "desc", "pre", "post",
];
/// The format has none, and some of its tests sleep for seconds.
const TIME_LIMIT: Time = Time(Duration::from_secs(10));
const LARGEST_LINE: Size = Size(32 * 1024);
const LONGEST_DESCRIPTION: usize = 100;

struct Reader<'a> {
    root: &'a Path,
    /// All that lies directly in the folder of tests.
    paths: Vec<PathBuf>,
    findings: Vec<Finding>,
}

pub fn is_in(root: &Path) -> bool {
    let first = root.join(FOLDER).join("1.run");
    first.is_file() && first.with_extension("rc").is_file()
}

pub fn load(root: &Path) -> Result<HeldTests> {
    let folder = root.join(FOLDER);
    let mut reader = Reader {
        root,
        paths: files::children(&folder)?,
        findings: Vec::new(),
    };
    let mut lines = reader.paths.clone();
    lines.retain(|path| files::extension_of(path) == "run");
    let tests = lines
        .iter()
        .map(|line| reader.test(line))
        .collect::<Result<_>>()?;
    Ok(HeldTests {
        file: folder.join("1.run"),
        tests,
        defaults: Settings {
            time_limit: Some(TIME_LIMIT),
            ..Settings::default()
        },
        used_files: vec![folder, root.join(OUTPUT_FOLDER)],
        findings: reader.findings,
        ..HeldTests::default()
    })
}

impl Reader<'_> {
    fn test(&mut self, line_file: &Path) -> Result<DeclaredTest> {
        let number = files::stem_of(line_file);
        let part = |extension: &str| line_file.with_extension(extension);
        let line = read_line(line_file)?;
        if line.is_empty() {
            return Err(Error::at_line(line_file, 1, "there is no command to run"));
        }
        refuse_converted_answers(line_file)?;
        let before_every_test = read_if_there(&line_file.with_file_name("pre"))?;
        let before = read_line_if_there(&part("pre"))?;
        let after = read_line_if_there(&part("post"))?;
        self.warn_if_it_writes_the_answer(&part("pre"), &before, &number);

        let mut outputs = BTreeMap::from([
            (Channel::Stdout, expected(&part("out"))?),
            (Channel::Stderr, expected(&part("err"))?),
        ]);
        if part("other").is_file() {
            let written = Channel::File(format!("{OUTPUT_FOLDER}/{number}.other"));
            outputs.insert(written, expected(&part("other"))?);
        }
        let all_before = format!("{before_every_test}\n{before}");
        let script = script_of(&all_before, &line, &after, &number);
        let scenario = Scenario {
            files: self.files_for(&number, &[&before, &line, &after])?,
            exit: ExpectedExit::Stated(read_exit_code(&part("rc"))?),
            outputs,
            command: Some(DeclaredCommand {
                line: Placed {
                    value: script,
                    place: Place::line(line_file, 1),
                },
                shell: Shell::Bash,
                shown: Some(line),
                setup: None,
            }),
            ..Scenario::at(Place::file(line_file))
        };
        let description = read_line_if_there(&part("desc"))?;
        let description = text::quote(description.as_bytes(), LONGEST_DESCRIPTION);
        Ok(DeclaredTest {
            name: if description.is_empty() {
                number
            } else {
                format!("{number}: {description}")
            },
            input: Input::Written(Content::empty().verbatim()),
            answer: None,
            is_sample: false,
            rules: TestRules {
                points: 1.0,
                scenario: Some(Arc::new(scenario)),
                ..TestRules::default()
            },
        })
    }

    /// Its own files, those that belong to no test, and those that its lines name.
    fn files_for(&self, number: &str, lines: &[&str]) -> Result<ProvidedFiles> {
        let words = ShellLine::parse(&lines.join("\n")).words;
        let is_named = |name: &str| {
            let mut words = words.iter().map(|word| word.trim_start_matches("./"));
            words.any(|word| {
                Path::new(word).starts_with(name)
                    || (word.contains(['*', '?'])
                        && Pattern::new(word).is_ok_and(|glob| glob.matches(name)))
            })
        };
        let mut provided = ProvidedFiles::from([
            (FOLDER.to_owned(), Provided::Folder),
            (OUTPUT_FOLDER.to_owned(), Provided::Folder),
        ]);
        for path in &self.paths {
            let name = files::relative(path, self.root);
            let file_name = files::name_of(path);
            let owner: String = file_name.chars().take_while(char::is_ascii_digit).collect();
            if !PRIVATE_EXTENSIONS.contains(&files::extension_of(path).as_str()) {
                if owner.is_empty() || owner == number || is_named(&name) || is_named(&file_name) {
                    add_files_at(path, &name, &mut provided)?;
                }
            } else if words.contains(&name) {
                // A line may need any file that exists, and name an answer for that.
                provided.insert(name, Provided::File(Content::empty().verbatim()));
            }
        }
        // A zip or a copy may have lost the right to execute.
        for item in provided.values_mut() {
            if let Provided::File(content) = item
                && content.start(2)? == b"#!"
            {
                *item = Provided::Executable(content.clone());
            }
        }
        Ok(provided)
    }

    fn warn_if_it_writes_the_answer(&mut self, file: &Path, line: &str, number: &str) {
        if answers_of(number)
            .iter()
            .any(|answer| line.contains(answer))
        {
            let message =
                "this line writes the test's answer anew, but the stored one is what counts";
            let finding = Finding::new(Code::PackageDeviation, file, message);
            self.findings
                .push(finding.with_help("run it once by hand on this machine"));
        }
    }
}

fn answers_of(number: &str) -> [String; 3] {
    ["out", "err", "rc"].map(|extension| format!("{FOLDER}/{number}.{extension}"))
}

/// What runs before and after the line has no say in its output or its exit code.
fn script_of(before: &str, line: &str, after: &str, number: &str) -> String {
    let mut script = String::new();
    if !before.trim().is_empty() {
        let answers = answers_of(number)
            .map(|answer| text::shell_word(&answer))
            .join(" ");
        script += &format!("{{\n{before}\nrm -f {answers}\n}} >/dev/null 2>&1 </dev/null\n");
    }
    script += line;
    if !after.is_empty() {
        script += &format!("\nstatus=$?\n{{\n{after}\n}} >/dev/null 2>&1\nexit $status");
    }
    script
}

/// An answer may really have CRLF, but not if the exit code's file has it too.
fn refuse_converted_answers(line_file: &Path) -> Result<()> {
    const ENOUGH_BYTES: u64 = 64 * 1024;
    let has_crlf = |path: &Path| -> Result<bool> {
        if !path.is_file() {
            return Ok(false);
        }
        let start = Content::of_file(path).verbatim().start(ENOUGH_BYTES)?;
        Ok(start.windows(2).any(|pair| pair == b"\r\n"))
    };
    if !has_crlf(&line_file.with_extension("rc"))? {
        return Ok(());
    }
    for extension in ["out", "err", "other"] {
        let answer = line_file.with_extension(extension);
        if has_crlf(&answer)? {
            let message = "this test's files have CRLF line ends, so no right program would match \
                           its answer byte for byte";
            let help = "clone the tests again with `git -c core.autocrlf=false clone`, or run \
                        `dos2unix` on them";
            return Err(Error::in_file(&answer, message).with_help(help));
        }
    }
    Ok(())
}

fn expected(path: &Path) -> Result<ExpectedOutput> {
    if !path.is_file() {
        let error = Error::in_file(path, "this file is missing");
        return Err(
            error.with_help("each N.run needs N.out, N.err and N.rc; the first two may be empty")
        );
    }
    Ok(ExpectedOutput {
        text: Some(Content::of_file(path).verbatim()),
        settings: Settings {
            compare: Some(Matcher::Exact),
            ..Settings::default()
        },
        place: Place::file(path),
    })
}

fn read_exit_code(path: &Path) -> Result<u8> {
    let code = read_line(path)?.parse();
    code.map_err(|_| Error::at_line(path, 1, "this is not an exit code from 0 to 255"))
}

/// The format's own runner joins a file's lines.
fn read_line(path: &Path) -> Result<String> {
    let content = text::read_text_within(path, LARGEST_LINE)?;
    Ok(content.trim().replace('\n', " "))
}

fn read_line_if_there(path: &Path) -> Result<String> {
    if !path.is_file() {
        return Ok(String::new());
    }
    read_line(path)
}

fn read_if_there(path: &Path) -> Result<String> {
    if !path.is_file() {
        return Ok(String::new());
    }
    text::read_text_within(path, LARGEST_LINE)
}
