//! Work that every build in a language would repeat, done once: `bits/stdc++.h` for C++, and an archive
//! of the compiler's own classes for Java.
//!
//! It is made from no submission's code, and builds can only read it. So no build can affect another.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Mutex;

use super::analysis::{self, Grammar};
use super::read::Files;
use super::staged::Staged;
use super::{Builder, Source, nearby};
use crate::sandbox::Limits;
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::files;
use crate::support::parallel::lock;
use crate::support::quantities::{MIB, Size};

/// Precompiling costs about what it saves on four builds.
const BUILDS_THAT_PAY: usize = 6;
const HEADER: &str = "<bits/stdc++.h>";
/// The file that is precompiled. It only includes the real header.
const WRAPPER: &str = "bits/all.h";
/// It is all that the entry of a failed try holds.
const FAILURE_MARK: &str = "failed";
/// The header takes 120 MiB. A smaller cache would drop it, and every command would make it again.
const CACHE_THAT_KEEPS_IT: Size = Size(512 * MIB);

/// A plain build needs no more than precompiling and a build on top of that together. So they share the
/// compiler's limits, and nothing builds this way that the plain compiler would run out of time on.
const SHARE_OF_PRECOMPILING: f64 = 2.0 / 3.0;
const SHARE_OF_THE_REST: f64 = 1.0 - SHARE_OF_PRECOMPILING;

/// How much this command has wanted each precompiled thing, by its key.
#[derive(Default)]
pub struct Demands(Mutex<HashMap<String, Demand>>);

#[derive(Default)]
struct Demand {
    is_foreseen: bool,
    builds_without: usize,
    /// Whether a thread has begun to precompile it.
    is_claimed: bool,
}

/// What a build starts from.
pub struct Precompiled {
    pub folder: PathBuf,
    /// What is left for the build.
    pub limits: Limits,
}

impl Builder {
    /// Says that these sources will be built soon.
    pub fn anticipate<'a>(&self, sources: impl ExactSizeIterator<Item = &'a Source>) {
        if sources.len() < BUILDS_THAT_PAY {
            return;
        }
        let mut builds_by_key: HashMap<String, HashSet<String>> = HashMap::new();
        for source in sources {
            let Some(staged) = self.stage_if_it_may_gain(source) else {
                continue;
            };
            let Some(key) = self.precompiled_key(&staged) else {
                continue;
            };
            let builds = builds_by_key.entry(key.hex()).or_default();
            builds.insert(staged.key().hex());
            if builds.len() == BUILDS_THAT_PAY {
                let mut demands = lock(&self.demands.0);
                demands.entry(key.hex()).or_default().is_foreseen = true;
                return;
            }
        }
    }

    /// A source gains nothing if its language precompiles nothing, or if it is built already.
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

    /// While one thread makes it, the others build without. A failure is no error, since every program
    /// can be built without it.
    pub(super) fn precompiled_for(&self, staged: &Staged<'_>) -> Option<Precompiled> {
        let key = self.precompiled_key(staged)?;
        let folder = match self.cache.get(&key) {
            Some(folder) => folder,
            None if self.claim_if_due(&key) => self.precompile(staged, &key).ok()?,
            None => return None,
        };
        let has_failed = folder.join(FAILURE_MARK).exists();
        (!has_failed).then(|| Precompiled {
            folder,
            limits: share_of(self.compiler_limits(staged), SHARE_OF_THE_REST),
        })
    }

    /// Is true for only one of the threads that ask.
    fn claim_if_due(&self, key: &Digest) -> bool {
        let mut demands = lock(&self.demands.0);
        let demand = demands.entry(key.hex()).or_default();
        demand.builds_without += 1;
        let is_due = demand.is_foreseen
            || demand.builds_without > BUILDS_THAT_PAY
            || (demand.builds_without == 1 && self.was_wanted_by_earlier_command(key));
        let is_claimed_now = is_due && !demand.is_claimed;
        demand.is_claimed |= is_due;
        is_claimed_now
    }

    /// Whoever builds a second time is editing, and will build many times more.
    fn was_wanted_by_earlier_command(&self, key: &Digest) -> bool {
        if self.cache.limit() < CACHE_THAT_KEEPS_IT {
            return false;
        }
        let mark = key.clone().with("wanted");
        let was_wanted = self.cache.get(&mark).is_some();
        // Without the mark, later builds are only slower.
        let _ = self.cache.get_or_fill(&mark, |_| Ok(()));
        was_wanted
    }

    /// A failure of the compiler is kept too, so that no later build waits for it again.
    fn precompile(&self, user: &Staged<'_>, key: &Digest) -> Result<PathBuf> {
        let staged = what_is_precompiled_for(user);
        let limits = share_of(self.compiler_limits(user), SHARE_OF_PRECOMPILING);
        let mut compilation = self.run_compiler(&staged, None, limits)?;
        self.cache.get_or_fill(key, |entry| {
            if compilation.succeeded() {
                compilation.move_to(entry)
            } else {
                files::write(&entry.join(FAILURE_MARK), "")
            }
        })
    }

    fn precompiled_key(&self, staged: &Staged<'_>) -> Option<Digest> {
        let language = staged.language.filter(|_| staged.is_built_by_language)?;
        let needs_header = language.grammar == Some(Grammar::Cpp);
        if language.precompile.is_empty() || (needs_header && !starts_with_header(staged)) {
            return None;
        }
        let limits = self.compiler_limits(staged);
        let key = staged.toolchain_key().with(&language.precompile);
        Some(key.with(limits.cpu).with(limits.memory))
    }
}

/// The header for C++, and the language's `hello` for any other.
fn what_is_precompiled_for<'a>(user: &Staged<'a>) -> Staged<'a> {
    let mut staged = Staged {
        language: user.language,
        toolchain: user.toolchain.clone(),
        flags: user.flags.clone(),
        is_built_by_language: true,
        ..Staged::default()
    };
    if let Some(language) = user.language {
        let (name, code) = if language.grammar == Some(Grammar::Cpp) {
            (WRAPPER.to_owned(), format!("#include {HEADER}\n"))
        } else {
            let name = format!("hello.{}", language.usual_extension());
            (name, language.hello.clone())
        };
        staged.compile.clone_from(&language.precompile);
        staged.files = Files::from([(name.clone(), code.into_bytes())]);
        staged.sources = vec![name.clone()];
        staged.entry = Some(name);
    }
    staged
}

/// Whether the precompiled header is sure to mean the same as the real one. Nothing may come before the
/// include, and no file of the program's own may stand in for a part of the header.
fn starts_with_header(staged: &Staged<'_>) -> bool {
    let [source] = staged.sources.as_slice() else {
        return false;
    };
    let is_harmless = |name: &String| {
        name == source || staged.own_data_files.contains(name) || nearby::is_laid_out_here(name)
    };
    let code = staged.files.get(source);
    staged.files.keys().all(is_harmless)
        && code.is_some_and(|code| analysis::starts_with_include(code, HEADER))
}

fn share_of(limits: Limits, share: f64) -> Limits {
    let memory = (limits.memory as f64 * share) as u64;
    Limits::for_tool(limits.cpu.mul_f64(share), memory, limits.output)
}
