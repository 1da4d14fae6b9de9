//! Precompiles `bits/stdc++.h` when enough programs are about to include it.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Mutex;

use super::read::Files;
use super::staged::Staged;
use super::{Builder, Source, analysis};
use crate::support::digest::Digest;
use crate::support::parallel::lock;

/// Precompiling costs about what it saves on four builds.
const BUILDS_THAT_PAY: usize = 6;
const HEADER: &str = "<bits/stdc++.h>";
/// The file that is precompiled. It only includes the real header.
const WRAPPER: &str = "bits/all.h";

/// The keys of the headers that would pay, and that no thread has begun to precompile.
#[derive(Default)]
pub struct DueHeaders(Mutex<HashSet<String>>);

impl DueHeaders {
    fn add(&self, key: &Digest) {
        lock(&self.0).insert(key.hex());
    }

    /// Is true for only one of the threads that ask.
    fn claim(&self, key: &Digest) -> bool {
        lock(&self.0).remove(&key.hex())
    }
}

impl Builder {
    /// Says that these sources will be built soon.
    pub fn anticipate<'a>(&self, sources: impl ExactSizeIterator<Item = &'a Source>) {
        if sources.len() < BUILDS_THAT_PAY {
            return;
        }
        let mut builds_by_header: HashMap<String, HashSet<String>> = HashMap::new();
        for source in sources {
            let Some(staged) = self.stage_if_it_may_gain(source) else {
                continue;
            };
            let Some(header) = header_key(&staged) else {
                continue;
            };
            let builds = builds_by_header.entry(header.hex()).or_default();
            builds.insert(staged.key().hex());
            if builds.len() == BUILDS_THAT_PAY {
                self.due_headers.add(&header);
                return;
            }
        }
    }

    /// A source gains nothing if its language has no such header, or if it is built already.
    fn stage_if_it_may_gain(&self, source: &Source) -> Option<Staged<'_>> {
        if let Some(language) = self.languages.of_file(&source.path)
            && language.precompile.is_empty()
        {
            return None;
        }
        let staged = self.stage(source).ok()?;
        if staged.language?.precompile.is_empty() {
            return None;
        }
        if self.cache.get(&self.cache_key(&staged)).is_some() {
            return None;
        }
        Some(staged)
    }

    /// The folder that holds the header. While one thread makes it, the others build without.
    pub(super) fn precompiled_header(&self, staged: &Staged<'_>) -> Option<PathBuf> {
        let key = header_key(staged)?;
        let is_due = self.due_headers.claim(&key);
        match self.cache.get(&key) {
            Some(folder) => Some(folder),
            None if is_due => self.precompile(staged, &key),
            None => None,
        }
    }

    /// A failure is no error, since every program can be built without the header.
    fn precompile(&self, includer: &Staged<'_>, key: &Digest) -> Option<PathBuf> {
        let language = includer.language?;
        let wrapper = format!("#include {HEADER}\n");
        let staged = Staged {
            language: Some(language),
            toolchain: includer.toolchain.clone(),
            flags: includer.flags.clone(),
            is_built_by_language: true,
            files: Files::from([(WRAPPER.into(), wrapper.into_bytes())]),
            entry: Some(WRAPPER.into()),
            ..Staged::default()
        };
        let mut compilation = self
            .run_compiler(
                &staged,
                &language.precompile,
                None,
                self.compiler_limits(&staged),
            )
            .ok()?;
        if !compilation.succeeded() {
            return None;
        }
        self.cache
            .get_or_fill(key, |entry| compilation.move_to(entry))
            .ok()
    }
}

/// Gives a key only if the precompiled header is sure to mean the same as the real one. That takes
/// a lone file, with nothing before the include that could affect it.
fn header_key(staged: &Staged<'_>) -> Option<Digest> {
    let command = &staged.language?.precompile;
    let is_lone = staged.files.len() == 1 + staged.own_data_files.len();
    if command.is_empty() || !is_lone || !staged.is_built_by_language {
        return None;
    }
    let content = staged.files.get(staged.sources.first()?)?;
    if !analysis::starts_with_include(content, HEADER) {
        return None;
    }
    Some(staged.toolchain_key().with(command))
}
