//! Reads a source, and works out its language, its files and where it starts.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{BuildError, Builder, Source, java};
use crate::cache::Key;
use crate::error::{Context, Error, Result};
use crate::language::{Language, Toolchain, find_on_path};
use crate::limits::{MIB, Size};
use crate::sandbox::is_system_path;
use crate::{files, text};

const LARGEST_PROGRAM: Size = Size(256 * MIB);
const MOST_FILES: usize = 2000;
const HEADER_EXTENSIONS: [&str; 4] = ["h", "hpp", "hh", "hxx"];

type Files = BTreeMap<String, Vec<u8>>;

/// A source that is ready to compile.
#[derive(Default)]
pub struct Staged<'a> {
    /// None for a ready executable or a folder with its own scripts.
    pub language: Option<&'a Language>,
    pub toolchain: Option<Toolchain>,
    pub files: Files,
    pub sources: Vec<String>,
    pub entry: String,
    pub compile: Vec<String>,
    pub run: Vec<String>,
    pub sanitize: bool,
    /// Included files that are not code; a run finds them in its working folder.
    pub data_files: Vec<String>,
    pub renaming: Renaming,
    pub dialect: std::sync::Arc<super::Dialect>,
    pub content: std::cell::OnceCell<Key>,
}

/// A lone file is built under a plain name, so that its own name cannot upset a compiler.
#[derive(Debug, Clone, Default)]
pub struct Renaming(Option<(String, String)>);

impl Renaming {
    /// Puts the user's name back into a message.
    pub fn undo(&self, message: &str) -> String {
        match &self.0 {
            Some((original, plain)) => message.replace(&format!("./{plain}"), plain).replace(plain, original),
            None => message.into(),
        }
    }
}

impl Staged<'_> {
    pub fn env(&self) -> BTreeMap<String, String> {
        self.language.map(|language| language.env.clone()).unwrap_or_default()
    }

    pub fn flags(&self) -> Vec<String> {
        let extra = self.language.iter().filter(|_| self.sanitize).flat_map(|language| &language.sanitize);
        self.language.iter().flat_map(|language| &language.flags).chain(extra).cloned().collect()
    }

    pub fn toolchain_key(&self) -> Key {
        let key = Key::default().with(format!("{:?}", (&self.compile, self.flags(), self.env())));
        self.toolchain.iter().fold(key, |key, toolchain| key.with_stamp(&toolchain.tool))
    }

    pub fn key(&self) -> Key {
        self.toolchain_key().with(self.content_key().hex())
    }

    pub fn content_key(&self) -> Key {
        let hash =
            || self.files.iter().fold(Key::default().with(&self.entry), |key, (name, text)| key.with(name).with(text));
        self.content.get_or_init(hash).clone()
    }

    pub fn write_to(&self, folder: &Path) -> Result<()> {
        self.files.iter().try_for_each(|(name, content)| {
            files::write(&folder.join(name), content).and_then(|()| files::make_executable(&folder.join(name)))
        })
    }
}

impl Builder {
    pub(super) fn stage(&self, source: &Source) -> Result<Staged<'_>, BuildError> {
        let is_folder = source.text.is_none() && source.path.is_dir();
        let mut files = match &source.text {
            Some(text) => Files::from([(files::name_of(&source.path), text.as_bytes().to_vec())]),
            None => read_files(&source.path, source.is_tool)?,
        };
        if source.is_tool && is_folder && ["build", "run"].iter().any(|script| files.contains_key(*script)) {
            return Ok(self.stage_scripts(files, source));
        }
        let Some(language) = self.language_of(source, &files)? else {
            return self.stage_executable(files.pop_first().unwrap_or_default().1);
        };
        obey_dialect(source, language, &files)?;
        let toolchain = language.toolchain(&self.cache).map_err(BuildError::NoToolchain)?.clone();
        let is_source = |name: &String| {
            self.languages.of_file(Path::new(name)).is_some_and(|other| {
                other.id == language.id
                    || language.like.as_ref() == Some(&other.id)
                    || other.like.as_ref() == Some(&language.id)
            })
        };
        let mut sources: Vec<String> = files.keys().filter(|name| !is_folder || is_source(name)).cloned().collect();

        let included = included_files(source, language)?;
        let mut renaming = Renaming::default();
        if !is_folder
            && included.is_empty()
            && let Some((original, content)) = files.pop_first()
        {
            let extension = Some(files::extension_of(&source.path)).filter(|given| language.extensions.contains(given));
            let plain = format!("main.{}", extension.or(language.extensions.first().cloned()).unwrap_or("txt".into()));
            (sources, renaming) = (vec![plain.clone()], Renaming(Some((original, plain.clone()))));
            files.extend(neighbours(source, &content)?);
            files.insert(plain, content);
        }
        let (code, data_files): (Vec<_>, Vec<_>) = included.keys().cloned().partition(is_source);
        sources.retain(|name| !code.contains(name));
        let own_sources = sources.clone();
        sources.extend(code);
        files.extend(included);
        for header in &source.dialect.headers {
            files.entry(files::name_of(header)).or_insert(read_file(header)?);
        }
        for (name, content) in &mut files {
            if sources.contains(name) || is_source(name) || is_header(Path::new(name)) {
                *content = as_the_compiler_needs(content, language);
            }
            *content = source.dialect.substitute(std::mem::take(content));
        }
        let entry = if language.run.iter().any(|word| word.contains("{class}")) {
            java::name_files_after_classes(&mut files, &mut sources);
            if let (Some((_, plain)), [renamed]) = (&mut renaming.0, &sources[..]) {
                plain.clone_from(renamed);
            }
            source.entry.clone().unwrap_or_default()
        } else if language.compile.iter().chain(&language.run).any(|word| word.contains("{entry}")) {
            let given = source.entry.clone().filter(|entry| files.contains_key(entry));
            given.map_or_else(|| find_entry(source, &files, &sources, &own_sources), Ok)?
        } else {
            String::new()
        };
        let (compile, run) = (language.compile.clone(), language.run.clone());
        let sanitize = source.sanitize && !language.sanitize.is_empty();
        let (language, toolchain) = (Some(language), Some(toolchain));
        Ok(Staged {
            language,
            toolchain,
            files,
            sources,
            entry,
            compile,
            run,
            sanitize,
            data_files,
            renaming,
            dialect: source.dialect.clone(),
            content: Default::default(),
        })
    }

    /// None for a ready executable.
    fn language_of(&self, source: &Source, files: &Files) -> Result<Option<&Language>, BuildError> {
        let unrecognised = |message: String, help: &str| {
            Err(BuildError::Unrecognised(Error::in_file(&source.path, message).help(help)))
        };
        let mut found: Vec<&Language> = match &source.language {
            Some(id) => vec![self.languages.named(id).map_err(BuildError::Unrecognised)?],
            None => files.keys().filter_map(|name| self.languages.of_file(Path::new(name))).collect(),
        };
        found.sort_by_key(|language| &language.id);
        found.dedup_by_key(|language| &language.id);
        if found.len() > 1 {
            // A build or test script beside the code is not the submission.
            found.retain(|language| language.id != "shell");
        }
        let only_file = files.values().next().filter(|_| files.len() == 1);
        match found[..] {
            _ if only_file.is_some_and(|content| is_binary_program(content)) => Ok(None),
            [language] => Ok(Some(self.variant_of(language, source, files))),
            [] if only_file.is_some_and(|content| content.starts_with(b"#!")) => Ok(None),
            [] => {
                let known: Vec<_> = self
                    .languages
                    .iter()
                    .filter_map(|language| language.extensions.first())
                    .map(|e| format!(".{e}"))
                    .collect();
                let help = format!(
                    "give a source ({}), a binary or a script with #!; judge.toml can add languages",
                    known.join(" ")
                );
                unrecognised("not a program in a known language".into(), &help)
            }
            _ => {
                let names: Vec<&str> = found.iter().map(|language| language.name.as_str()).collect();
                unrecognised(format!("mixes {}", names.join(" and ")), "give one file, or choose with --language")
            }
        }
    }

    /// Python's first line may ask for PyPy or for version 2, and some problems prefer PyPy.
    fn variant_of<'a>(&'a self, language: &'a Language, source: &Source, files: &Files) -> &'a Language {
        let asks_for =
            |name| files.values().any(|content| shebang(content).first().is_some_and(|tool| tool.contains(name)));
        let pypy = || self.languages.get("pypy").filter(|pypy| pypy.toolchain(&self.cache).is_ok());
        let variant = match language.id.as_str() {
            "python" if asks_for("python2") => self.languages.get("python2"),
            "python" if source.dialect.prefers_pypy || (source.language.is_none() && asks_for("pypy")) => pypy(),
            _ => None,
        };
        variant.unwrap_or(language)
    }

    fn stage_executable(&self, content: Vec<u8>) -> Result<Staged<'_>, BuildError> {
        let mut staged = Staged { run: vec!["{dir}/main".into()], ..Staged::default() };
        let Some((interpreter, arguments)) =
            shebang(&content).split_first().map(|(first, rest)| (first.clone(), rest.to_vec()))
        else {
            return Ok(Staged { files: Files::from([("main".into(), content)]), ..staged });
        };
        let name = files::name_of(Path::new(&interpreter));
        let known = self
            .languages
            .iter()
            .filter(|language| language.run[0] == "{tool}")
            .find(|language| language.tool[0] == name);
        staged.toolchain = Some(match known {
            Some(language) => language.toolchain(&self.cache).map_err(BuildError::NoToolchain)?.clone(),
            // The first line must not be a way to open any folder to the sandbox.
            None => {
                let found = Some(PathBuf::from(&interpreter)).filter(|path| path.is_absolute() && is_system_path(path));
                let absent = Error::host(format!("the script needs `{name}`, which is not installed or not on PATH"));
                Toolchain::around(
                    &found
                        .or_else(|| find_on_path(&name))
                        .ok_or(BuildError::NoToolchain(absent.help(format!("install {name}"))))?,
                    &[],
                )
            }
        });
        staged.run.splice(..0, ["{tool}".to_owned()].into_iter().chain(arguments));
        let script = content.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        staged.files.insert("main".into(), script.collect::<Vec<_>>().join(&b'\n'));
        Ok(Staged { language: known, ..staged })
    }

    fn stage_scripts(&self, mut files: Files, source: &Source) -> Staged<'_> {
        files.values_mut().for_each(|content| *content = source.dialect.substitute(std::mem::take(content)));
        // The shell starts them, since they often lack a first line. They often call Python, too.
        let script = |path: &str| ["/bin/sh", "-c", "exec \"$0\" \"$@\"", path].map(String::from).to_vec();
        let toolchain = self.languages.get("python").and_then(|python| python.toolchain(&self.cache).ok()).cloned();
        let compile = if files.contains_key("build") { script("./build") } else { Vec::new() };
        Staged { toolchain, files, compile, run: script("{dir}/run"), ..Staged::default() }
    }
}

fn too_large(path: &Path) -> Error {
    Error::in_file(path, format!("a program may have at most {MOST_FILES} files and {LARGEST_PROGRAM}"))
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).reading(path)?;
    let size = file.metadata().reading(path)?.len();
    let mut content = Vec::new();
    if size > LARGEST_PROGRAM.0
        || file.take(LARGEST_PROGRAM.0 + 1).read_to_end(&mut content).reading(path)? as u64 > LARGEST_PROGRAM.0
    {
        return Err(too_large(path));
    }
    Ok(content)
}

/// Links inside a submission's folder are passed over: they could lead to the answers.
fn read_files(path: &Path, follow_links: bool) -> Result<Files, BuildError> {
    if !path.is_dir() {
        return Ok(Files::from([(files::name_of(path), read_file(path).map_err(BuildError::Unrecognised)?)]));
    }
    let paths = files::descendants(path, follow_links)?;
    if paths.len() > MOST_FILES
        || paths.iter().flat_map(|path| path.metadata()).map(|file| file.len()).sum::<u64>() > LARGEST_PROGRAM.0
    {
        return Err(BuildError::Unrecognised(too_large(path)));
    }
    paths.iter().map(|file| Ok((files::relative(file, path), read_file(file)?))).collect()
}

fn obey_dialect(source: &Source, language: &Language, files: &Files) -> Result<(), BuildError> {
    let allowed = &source.dialect.languages;
    let size = Size(files.values().map(|content| content.len() as u64).sum());
    match source.dialect.code_limit {
        _ if source.is_tool => Ok(()),
        Some(limit) if size > limit => {
            Err(BuildError::Rejected(format!("the source has {size}; this problem allows {limit}")))
        }
        _ if !allowed.is_empty() && !allowed.contains(&language.id) => Err(BuildError::Rejected(format!(
            "this problem does not allow {}, only: {}",
            language.name,
            allowed.join(", ")
        ))),
        _ => Ok(()),
    }
}

fn included_files(source: &Source, language: &Language) -> Result<Files, BuildError> {
    let includes = &source.dialect.includes;
    let folder = includes.get(&language.id).or(includes.get("default")).filter(|_| !source.is_tool);
    folder.map_or(Ok(Files::new()), |folder| read_files(folder, true))
}

/// The headers beside a problem's own program, and the modules there that it names.
fn neighbours(source: &Source, content: &[u8]) -> Result<Files> {
    if !source.is_tool {
        return Ok(Files::new());
    }
    let is_module =
        |path: &Path| *path != source.path && path.extension() == source.path.extension() && imports(content, path);
    let siblings = files::children(files::parent_of(&source.path))?;
    let wanted = siblings.iter().filter(|path| path.is_file() && (is_header(path) || is_module(path)));
    wanted.map(|path| Ok((files::name_of(path), read_file(path)?))).collect()
}

fn is_header(path: &Path) -> bool {
    HEADER_EXTENSIONS.contains(&files::extension_of(path).as_str())
}

fn imports(content: &[u8], module: &Path) -> bool {
    let stem = files::stem_of(module);
    String::from_utf8_lossy(content).lines().any(|line| {
        let mut words = line.split(|character: char| !character.is_alphanumeric() && character != '_');
        words.clone().any(|word| matches!(word, "import" | "require" | "mod" | "source"))
            && words.any(|word| word == stem)
    })
}

/// `main.*`, else the submission's only file, else the only one that no other imports.
fn find_entry(source: &Source, files: &Files, sources: &[String], own: &[String]) -> Result<String, BuildError> {
    let is_main = |name: &&String| {
        matches!(files::stem_of(Path::new(name)).to_lowercase().as_str(), "main" | "__main__" | "index")
    };
    let is_root =
        |name: &&String| !sources.iter().any(|other| other != *name && imports(&files[other], Path::new(name)));
    let mut roots: Vec<&String> =
        sources.iter().filter(is_root).filter(|name| !name.ends_with("__init__.py")).collect();
    if roots.len() > 1 && roots.iter().any(|name| own.contains(name)) {
        roots.retain(|name| own.contains(name));
    }
    match (sources.iter().filter(is_main).min_by_key(|name| name.matches('/').count()), &roots[..]) {
        (Some(entry), _) | (None, &[entry]) => Ok(entry.clone()),
        _ => {
            let error =
                Error::in_file(&source.path, format!("cannot tell which file to start from: {}", sources.join(", ")));
            Err(BuildError::Unrecognised(error.help("give that file alone, or name it `main`")))
        }
    }
}

fn as_the_compiler_needs(content: &[u8], language: &Language) -> Vec<u8> {
    let mut clean = Vec::new();
    let _ = text::Clean::new(content).read_to_end(&mut clean);
    let declares_encoding = clean.split(|&byte| byte == b'\n').take(2).any(|line| {
        let line = String::from_utf8_lossy(line).to_lowercase();
        line.starts_with('#') && (line.contains("coding:") || line.contains("coding=")) && !line.contains("utf")
    });
    if language.any_encoding || declares_encoding { clean } else { text::to_utf8(&clean).into_owned().into_bytes() }
}

fn is_binary_program(content: &[u8]) -> bool {
    [b"\x7fELF", b"\xcf\xfa\xed\xfe"].iter().any(|magic| content.starts_with(*magic))
}

/// The interpreter that a script's first line names, and its arguments.
fn shebang(content: &[u8]) -> Vec<String> {
    let line = content.strip_prefix(b"#!").and_then(|rest| rest.split(|&byte| byte == b'\n').next());
    let line = String::from_utf8_lossy(line.unwrap_or_default());
    line.split_whitespace().skip_while(|word| word.ends_with("/env") || *word == "-S").map(String::from).collect()
}
