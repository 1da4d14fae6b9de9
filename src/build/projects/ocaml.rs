//! OCaml: the modules that the entry needs, each after those that it needs itself, as `ocamldep`
//! names them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use crate::build::compile::Attempt;
use crate::build::staged::Staged;
use crate::build::{BuildError, Builder};
use crate::support::files;

/// It reads past a syntax error, which may lie in a file that the program does not need.
const LIST_MODULES: [&str; 4] = ["{bin}/ocamldep", "-modules", "-allow-approx", "{sources}"];
/// An interface has to be compiled before its module.
const EXTENSIONS: [&str; 2] = ["mli", "ml"];

pub fn compile<'a>(builder: &'a Builder, staged: &Staged<'_>) -> Result<Attempt<'a>, BuildError> {
    let is_code =
        |name: &&String| EXTENSIONS.contains(&files::extension_of(Path::new(name)).as_str());
    let code = Vec::from_iter(staged.files.keys().filter(is_code).cloned());
    let Some(entry) = staged.entry.as_ref().filter(|_| code.len() > 1) else {
        return builder.compile(staged);
    };
    let mut listing = staged.variation();
    listing.compile = LIST_MODULES.map(String::from).to_vec();
    listing.sources.clone_from(&code);
    let listed = builder
        .run_compiler(&listing, None, builder.compiler_limits(staged))?
        .printed();

    let mut order = BuildOrder {
        code: &code,
        needs: HashMap::from_iter(listed.lines().filter_map(|line| line.rsplit_once(':'))),
        folder: files::parent_of(Path::new(entry)),
        seen: HashSet::new(),
        sources: Vec::new(),
    };
    order.add_module(&files::stem_of(Path::new(entry)));

    let mut ordered = staged.variation();
    let folders = BTreeSet::from_iter(
        order
            .sources
            .iter()
            .map(|name| files::parent_of(Path::new(name))),
    );
    for folder in folders {
        ordered
            .flags
            .extend(["-I".to_owned(), folder.display().to_string()]);
    }
    ordered.sources = order.sources;
    builder.compile(&ordered)
}

struct BuildOrder<'a> {
    code: &'a [String],
    /// For each file, the modules that it names, with spaces between them.
    needs: HashMap<&'a str, &'a str>,
    /// The entry's. A module there wins over one of the same name elsewhere.
    folder: &'a Path,
    seen: HashSet<String>,
    sources: Vec<String>,
}

impl BuildOrder<'_> {
    /// A module of the standard library has no file here, and so adds nothing.
    fn add_module(&mut self, module: &str) {
        if !self.seen.insert(module.to_lowercase()) {
            return;
        }
        for extension in EXTENSIONS {
            let Some(file) = self.file_of(module, extension) else {
                continue;
            };
            let needs = self.needs.get(file.as_str()).copied().unwrap_or_default();
            for needed in needs.split_whitespace() {
                self.add_module(needed);
            }
            self.sources.push(file);
        }
    }

    fn file_of(&self, module: &str, extension: &str) -> Option<String> {
        let wanted = format!("{module}.{extension}");
        let paths = self.code.iter().map(Path::new);
        let namesakes = paths.filter(|path| files::name_of(path).eq_ignore_ascii_case(&wanted));
        let nearest = namesakes.min_by_key(|path| files::parent_of(path) != self.folder)?;
        Some(nearest.display().to_string())
    }
}
