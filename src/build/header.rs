//! Precompiles `bits/stdc++.h` when enough programs are about to include it.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Mutex;

use super::stage::Staged;
use super::{Builder, Source, keep};
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::parallel::lock;

/// Precompiling costs about what it saves on four builds.
const PAYS_FROM: usize = 6;
const INCLUDE: &str = "#include <bits/stdc++.h>\n";

/// The headers that would pay and that nobody has begun, by the hash of their compiler and flags.
#[derive(Default)]
pub struct Headers(Mutex<HashSet<String>>);

impl Builder {
    /// Says that these sources will be built soon.
    pub fn anticipate<'a>(&self, sources: impl ExactSizeIterator<Item = &'a Source>) {
        if sources.len() < PAYS_FROM {
            return;
        }
        let mut users: HashMap<String, HashSet<String>> = HashMap::new();
        let may_include = |source: &&Source| {
            self.languages
                .of_file(&source.path)
                .is_none_or(|language| !language.precompile.is_empty())
        };
        for staged in sources
            .filter(may_include)
            .filter_map(|source| self.stage(source).ok())
        {
            let Some(header) =
                header_key(&staged).filter(|_| self.cache.get(&self.key_of(&staged)).is_none())
            else {
                continue;
            };
            let builds = users.entry(header.clone().hex()).or_default();
            builds.insert(staged.key().hex());
            if builds.len() == PAYS_FROM {
                lock(&self.headers.0).insert(header.hex());
                return;
            }
        }
    }

    /// The folder to search first. While one thread makes it, the others build without.
    pub(super) fn precompiled_header(&self, staged: &Staged<'_>) -> Option<PathBuf> {
        let key = header_key(staged)?;
        let is_due = lock(&self.headers.0).remove(&key.clone().hex());
        self.cache
            .get(&key)
            .or_else(|| is_due.then(|| self.precompile(staged, &key).ok()?)?)
    }

    fn precompile(&self, user: &Staged<'_>, key: &Digest) -> Result<Option<PathBuf>> {
        let entry = "bits/all.h".to_owned();
        let files = [(entry.clone(), INCLUDE.into())].into();
        let (language, toolchain, sanitize) =
            (user.language, user.toolchain.clone(), user.sanitize);
        let staged = Staged {
            language,
            toolchain,
            sanitize,
            files,
            entry,
            ..Staged::default()
        };
        let command = language
            .map(|language| language.precompile.clone())
            .unwrap_or_default();
        let (mut slot, run) = self.run_compiler(&staged, &command, None)?;
        run.facts
            .succeeded()
            .then(|| {
                self.cache
                    .get_or_fill(key, |folder| keep(slot.folder(), folder))
            })
            .transpose()
    }
}

/// None unless the precompiled header is sure to mean the same as the real one: a lone file,
/// with nothing before the include that could affect it.
fn header_key(staged: &Staged<'_>) -> Option<Digest> {
    let language = staged
        .language
        .filter(|language| !language.precompile.is_empty())?;
    let only_file = staged
        .files
        .values()
        .next()
        .filter(|_| staged.files.len() == 1)?;
    let key = staged
        .toolchain_key()
        .with(format!("{:?}", language.precompile));
    starts_with_include(&String::from_utf8_lossy(only_file)).then_some(key)
}

fn starts_with_include(mut code: &str) -> bool {
    loop {
        code = code.trim_start();
        let after_comment = match code.get(..2) {
            Some("//") => code
                .split_once('\n')
                .filter(|(comment, _)| !comment.trim_end().ends_with('\\')),
            Some("/*") => code[2..]
                .split_once("*/")
                .filter(|(comment, _)| !comment.contains("\\\n")),
            _ => {
                return code
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .replace([' ', '\t'], "")
                    .starts_with(&INCLUDE.trim().replace(' ', ""));
            }
        };
        let Some((_, rest)) = after_comment else {
            return false;
        };
        code = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::starts_with_include;

    #[test]
    fn only_comments_may_come_first() {
        assert!(starts_with_include(
            "// a\n/* b\n */\n# include<bits/stdc++.h> // all\n"
        ));
        for before in [
            "#define int long\n",
            "#pragma GCC optimize(\"O3\")\n",
            "// a \\\n",
            "/* ",
        ] {
            assert!(
                !starts_with_include(&format!("{before}#include <bits/stdc++.h>\n")),
                "{before}"
            );
        }
    }
}
