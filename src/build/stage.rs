//! Lays out a source's files and commands, ready to compile.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::identify::{find_entry, shebang};
use super::read::{
    Files, as_the_compiler_needs, included_files, is_header, neighbours, read_file, read_files,
};
use super::{BuildError, Builder, Source, java};
use crate::build::language::{Language, Toolchain, find_on_path};
use crate::sandbox::is_system_path;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::quantities::Size;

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
    pub build_rules: std::sync::Arc<super::BuildRules>,
    pub content: std::cell::OnceCell<Digest>,
}

/// A lone file is built under a plain name, so that its own name cannot upset a compiler.
#[derive(Debug, Clone, Default)]
pub struct Renaming(Option<(String, String)>);

impl Renaming {
    /// Puts the user's name back into a message.
    pub fn undo(&self, message: &str) -> String {
        match &self.0 {
            Some((original, plain)) => message
                .replace(&format!("./{plain}"), plain)
                .replace(plain, original),
            None => message.into(),
        }
    }
}

impl Staged<'_> {
    pub fn env(&self) -> BTreeMap<String, String> {
        self.language
            .map(|language| language.env.clone())
            .unwrap_or_default()
    }

    pub fn flags(&self) -> Vec<String> {
        let extra = self
            .language
            .iter()
            .filter(|_| self.sanitize)
            .flat_map(|language| &language.sanitize);
        self.language
            .iter()
            .flat_map(|language| &language.flags)
            .chain(extra)
            .cloned()
            .collect()
    }

    pub fn toolchain_key(&self) -> Digest {
        let key =
            Digest::default().with(format!("{:?}", (&self.compile, self.flags(), self.env())));
        self.toolchain
            .iter()
            .fold(key, |key, toolchain| key.with_stamp(&toolchain.tool))
    }

    pub fn key(&self) -> Digest {
        self.toolchain_key().with(self.content_key().hex())
    }

    pub fn content_key(&self) -> Digest {
        let hash = || {
            self.files
                .iter()
                .fold(Digest::default().with(&self.entry), |key, (name, text)| {
                    key.with(name).with(text)
                })
        };
        self.content.get_or_init(hash).clone()
    }

    pub fn write_to(&self, folder: &Path) -> Result<()> {
        self.files.iter().try_for_each(|(name, content)| {
            files::write(&folder.join(name), content)
                .and_then(|()| files::make_executable(&folder.join(name)))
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
        if source.is_tool
            && is_folder
            && ["build", "run"]
                .iter()
                .any(|script| files.contains_key(*script))
        {
            return Ok(self.stage_scripts(files, source));
        }
        let Some(language) = self.language_of(source, &files)? else {
            return self.stage_executable(files.pop_first().unwrap_or_default().1);
        };
        obey_build_rules(source, language, &files)?;
        let toolchain = language
            .toolchain(&self.cache)
            .map_err(BuildError::NoToolchain)?
            .clone();
        let is_source = |name: &String| {
            self.languages
                .of_file(Path::new(name))
                .is_some_and(|other| {
                    other.id == language.id
                        || language.like.as_ref() == Some(&other.id)
                        || other.like.as_ref() == Some(&language.id)
                })
        };
        let mut sources: Vec<String> = files
            .keys()
            .filter(|name| !is_folder || is_source(name))
            .cloned()
            .collect();

        let included = included_files(source, language)?;
        let mut renaming = Renaming::default();
        if !is_folder
            && included.is_empty()
            && let Some((original, content)) = files.pop_first()
        {
            let extension = Some(files::extension_of(&source.path))
                .filter(|given| language.extensions.contains(given));
            let plain = format!(
                "main.{}",
                extension
                    .or(language.extensions.first().cloned())
                    .unwrap_or("txt".into())
            );
            (sources, renaming) = (
                vec![plain.clone()],
                Renaming(Some((original, plain.clone()))),
            );
            files.extend(neighbours(source, &content)?);
            files.insert(plain, content);
        }
        let (code, data_files): (Vec<_>, Vec<_>) = included.keys().cloned().partition(is_source);
        sources.retain(|name| !code.contains(name));
        let own_sources = sources.clone();
        sources.extend(code);
        files.extend(included);
        for header in &source.build_rules.headers {
            files
                .entry(files::name_of(header))
                .or_insert(read_file(header)?);
        }
        for (name, content) in &mut files {
            if sources.contains(name) || is_source(name) || is_header(Path::new(name)) {
                *content = as_the_compiler_needs(content, language);
            }
            *content = source.build_rules.substitute(std::mem::take(content));
        }
        let entry = if language.run.iter().any(|word| word.contains("{class}")) {
            java::name_files_after_classes(&mut files, &mut sources);
            if let (Some((_, plain)), [renamed]) = (&mut renaming.0, &sources[..]) {
                plain.clone_from(renamed);
            }
            source.entry.clone().unwrap_or_default()
        } else if language
            .compile
            .iter()
            .chain(&language.run)
            .any(|word| word.contains("{entry}"))
        {
            let given = source
                .entry
                .clone()
                .filter(|entry| files.contains_key(entry));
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
            build_rules: source.build_rules.clone(),
            content: Default::default(),
        })
    }

    fn stage_executable(&self, content: Vec<u8>) -> Result<Staged<'_>, BuildError> {
        let mut staged = Staged {
            run: vec!["{dir}/main".into()],
            ..Staged::default()
        };
        let Some((interpreter, arguments)) = shebang(&content)
            .split_first()
            .map(|(first, rest)| (first.clone(), rest.to_vec()))
        else {
            return Ok(Staged {
                files: Files::from([("main".into(), content)]),
                ..staged
            });
        };
        let name = files::name_of(Path::new(&interpreter));
        let known = self
            .languages
            .iter()
            .filter(|language| language.run[0] == "{tool}")
            .find(|language| language.tool[0] == name);
        staged.toolchain = Some(match known {
            Some(language) => language
                .toolchain(&self.cache)
                .map_err(BuildError::NoToolchain)?
                .clone(),
            // The first line must not be a way to open any folder to the sandbox.
            None => {
                let found = Some(PathBuf::from(&interpreter))
                    .filter(|path| path.is_absolute() && is_system_path(path));
                let absent = Error::host(format!(
                    "the script needs `{name}`, which is not installed or not on PATH"
                ));
                Toolchain::around(
                    &found
                        .or_else(|| find_on_path(&name))
                        .ok_or(BuildError::NoToolchain(
                            absent.with_help(format!("install {name}")),
                        ))?,
                    &[],
                )
            }
        });
        staged
            .run
            .splice(..0, ["{tool}".to_owned()].into_iter().chain(arguments));
        let script = content
            .split(|&byte| byte == b'\n')
            .map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        staged
            .files
            .insert("main".into(), script.collect::<Vec<_>>().join(&b'\n'));
        Ok(Staged {
            language: known,
            ..staged
        })
    }

    fn stage_scripts(&self, mut files: Files, source: &Source) -> Staged<'_> {
        files
            .values_mut()
            .for_each(|content| *content = source.build_rules.substitute(std::mem::take(content)));
        // The shell starts them, since they often lack a first line. They often call Python, too.
        let script = |path: &str| {
            ["/bin/sh", "-c", "exec \"$0\" \"$@\"", path]
                .map(String::from)
                .to_vec()
        };
        let toolchain = self
            .languages
            .get("python")
            .and_then(|python| python.toolchain(&self.cache).ok())
            .cloned();
        let compile = if files.contains_key("build") {
            script("./build")
        } else {
            Vec::new()
        };
        Staged {
            toolchain,
            files,
            compile,
            run: script("{dir}/run"),
            ..Staged::default()
        }
    }
}

fn obey_build_rules(source: &Source, language: &Language, files: &Files) -> Result<(), BuildError> {
    let allowed = &source.build_rules.languages;
    let size = Size(files.values().map(|content| content.len() as u64).sum());
    match source.build_rules.code_limit {
        _ if source.is_tool => Ok(()),
        Some(limit) if size > limit => Err(BuildError::Rejected(format!(
            "the source has {size}; this problem allows {limit}"
        ))),
        _ if !allowed.is_empty() && !allowed.contains(&language.id) => {
            Err(BuildError::Rejected(format!(
                "this problem does not allow {}, only: {}",
                language.name,
                allowed.join(", ")
            )))
        }
        _ => Ok(()),
    }
}
