//! Compiles each C or C++ source by itself, and links only those whose symbols are needed.
//!
//! So a broken draft, or a second version of a helper, cannot fail a program that does not use it.

use std::collections::BTreeSet;
use std::path::Path;

use object::{Object, ObjectSymbol};

use crate::build::analysis::Grammar;
use crate::build::compile::{Attempt, Rejection};
use crate::build::staged::Staged;
use crate::build::survey::{Survey, prefer};
use crate::build::{BuildError, Builder};
use crate::support::error::Error;
use crate::support::files;
use crate::support::text::listed;

/// Each takes a run of the compiler.
const MOST_SOURCES: usize = 100;
const OBJECTS_FOLDER: &str = "judge-objects";

/// One source, compiled.
struct Unit<'s> {
    source: &'s str,
    object: Vec<u8>,
    /// Symbols that only one unit may define.
    defines: BTreeSet<String>,
    /// Symbols that many may, such as those of a template.
    shares: BTreeSet<String>,
    needs: BTreeSet<String>,
}

struct Broken<'s> {
    source: &'s str,
    rejection: Rejection,
}

struct Linker<'s> {
    staged: &'s Staged<'s>,
    /// The stems of the headers that the roots include. `add.c` is what `add.h` promises.
    header_stems: BTreeSet<String>,
    chosen: Vec<Unit<'s>>,
    unused: Vec<Unit<'s>>,
    notes: Vec<String>,
}

/// None if the compiler's objects cannot be read, as under a command that makes none.
pub fn compile<'a>(
    builder: &'a Builder,
    staged: &Staged<'_>,
) -> Result<Option<Attempt<'a>>, BuildError> {
    let mut helpers: Vec<&String> = staged.sources.iter().chain(&staged.spare_sources).collect();
    helpers.retain(|name| !staged.roots.contains(name));
    if helpers.len() > MOST_SOURCES {
        return Ok(None);
    }
    let mut linker = Linker::new(builder, staged);
    let mut broken = Vec::new();
    for source in staged.roots.iter().chain(helpers) {
        let is_root = staged.roots.contains(source);
        let object = match compile_alone(builder, staged, source)? {
            Ok(compilation) => compilation.product(),
            Err(rejection) if is_root || rejection.has_passed_a_limit => {
                return Ok(Some(Err(rejection)));
            }
            Err(rejection) => {
                broken.push(Broken { source, rejection });
                continue;
            }
        };
        let Some(unit) = object.and_then(|object| Unit::read(source, object)) else {
            return Ok(None);
        };
        if is_root {
            linker.chosen.push(unit);
        } else {
            linker.unused.push(unit);
        }
    }
    linker.choose_units()?;
    linker.link(builder, broken).map(Some)
}

fn compile_alone<'a>(
    builder: &'a Builder,
    staged: &Staged<'_>,
    source: &str,
) -> Result<Attempt<'a>, BuildError> {
    let mut alone = staged.variation();
    if let Some(language) = builder.languages.of_file(Path::new(source))
        && language.grammar == Some(Grammar::C)
        && staged.grammar() == Some(Grammar::Cpp)
    {
        let toolchain = language.toolchain(&builder.cache);
        alone.use_language(language, toolchain.map_err(BuildError::NoToolchain)?);
    }
    alone.compile.retain(|word| !word.starts_with("-l"));
    alone.flags.push("-c".into());
    alone.sources = vec![source.to_owned()];
    let mut spares = staged.spare_sources.iter();
    if let Some(number) = spares.position(|spare| spare == source) {
        // Its `main` becomes a function like any other, which need not return a value.
        let unused_name = format!("-Dmain=unused_main_{number}");
        alone.flags.extend([
            unused_name,
            "-Wno-return-type".into(),
            "-Wno-missing-declarations".into(),
        ]);
    }
    builder.compile(&alone)
}

impl<'s> Unit<'s> {
    fn read(source: &'s str, object: Vec<u8>) -> Option<Self> {
        let mut unit = Self {
            source,
            object: Vec::new(),
            defines: BTreeSet::new(),
            shares: BTreeSet::new(),
            needs: BTreeSet::new(),
        };
        let file = object::File::parse(&object[..]).ok()?;
        for symbol in file.symbols().filter(ObjectSymbol::is_global) {
            let list = if symbol.is_undefined() {
                &mut unit.needs
            } else if symbol.is_weak() || symbol.is_common() {
                &mut unit.shares
            } else {
                &mut unit.defines
            };
            list.insert(symbol.name().ok()?.to_owned());
        }
        unit.object = object;
        Some(unit)
    }

    fn offers(&self, symbol: &str) -> bool {
        self.defines.contains(symbol) || self.shares.contains(symbol)
    }
}

impl<'s> Linker<'s> {
    fn new(builder: &Builder, staged: &'s Staged<'s>) -> Self {
        let survey = Survey::of(&staged.files, &builder.languages);
        let roots: Vec<_> = staged
            .roots
            .iter()
            .filter_map(|root| survey.get(root))
            .collect();
        let reached = survey.reached_from(&roots);
        Self {
            staged,
            header_stems: reached
                .iter()
                .map(|member| member.stem.to_lowercase())
                .collect(),
            chosen: Vec::new(),
            unused: Vec::new(),
            notes: Vec::new(),
        }
    }

    fn choose_units(&mut self) -> Result<(), BuildError> {
        // The list grows while it is read, as each unit brings in those that it needs.
        let mut next = 0;
        while next < self.chosen.len() {
            for symbol in self.chosen[next].needs.clone() {
                if self.chosen.iter().any(|unit| unit.offers(&symbol)) {
                    continue;
                }
                if let Some(position) = self.choose_unit_for(&symbol)? {
                    self.chosen.push(self.unused.remove(position));
                }
            }
            next += 1;
        }
        Ok(())
    }

    /// Its position among the unused units. None leaves the symbol to the libraries.
    fn choose_unit_for(&mut self, symbol: &str) -> Result<Option<usize>, BuildError> {
        let staged = self.staged;
        let mut offers: Vec<(usize, &Unit<'s>)> = self.unused.iter().enumerate().collect();
        offers.retain(|(_, unit)| unit.offers(symbol));
        prefer(&mut offers, |(_, unit)| unit.defines.contains(symbol));
        let rivals: Vec<&str> = offers.iter().map(|(_, unit)| unit.source).collect();

        let is_in =
            |names: &[String], unit: &Unit<'_>| names.iter().any(|name| name == unit.source);
        prefer(&mut offers, |(_, unit)| {
            staged.provided.contains(unit.source)
        });
        prefer(&mut offers, |(_, unit)| {
            is_in(&staged.build_rules.staff.submit, unit)
        });
        prefer(&mut offers, |(_, unit)| self.is_promised(unit.source));
        prefer(&mut offers, |(_, unit)| !is_in(&staged.spare_sources, unit));
        let folder = Path::new(&staged.roots[0]).parent();
        prefer(&mut offers, |(_, unit)| {
            Path::new(unit.source).parent() == folder
        });
        let Some(&(position, first)) = offers.first() else {
            return Ok(None);
        };
        if !first.defines.contains(symbol) {
            return Ok(Some(position));
        }

        let differs = |source: &&str| staged.files[*source] != staged.files[first.source];
        if offers.iter().any(|(_, unit)| differs(&unit.source)) {
            let names = listed(offers.iter().map(|(_, unit)| unit.source));
            let message = format!("{names} define the same things; remove all but one");
            return Err(BuildError::Unrecognised(Error::input(message)));
        }
        let passed_over: Vec<&str> = rivals.into_iter().filter(differs).collect();
        if !passed_over.is_empty() {
            let (used, others) = (listed([first.source]), listed(passed_over));
            self.notes.push(format!("built {used}, and not {others}"));
        }
        Ok(Some(position))
    }

    fn is_promised(&self, source: &str) -> bool {
        let stem = files::stem_of(Path::new(source)).to_lowercase();
        self.header_stems.contains(&stem)
    }

    fn link<'a>(
        mut self,
        builder: &'a Builder,
        mut broken: Vec<Broken<'_>>,
    ) -> Result<Attempt<'a>, BuildError> {
        let mut linking = self.staged.variation();
        linking.sources.clear();
        for (number, unit) in self.chosen.iter().enumerate() {
            // A linker names the object in its messages.
            let stem = files::stem_of(Path::new(unit.source));
            let name = format!("{OBJECTS_FOLDER}/{number}/{stem}.o");
            linking.files.insert(name.clone(), unit.object.clone());
            linking.sources.push(name);
        }
        match builder.compile(&linking)? {
            Ok(mut compilation) => {
                if !broken.is_empty() {
                    let names = listed(broken.iter().map(|broken| broken.source));
                    let note = format!(
                        "left out {names}, which the program does not need and which cannot be compiled"
                    );
                    self.notes.push(note);
                }
                compilation.notes = self.notes;
                Ok(Ok(compilation))
            }
            // What is missing probably lies in a source that did not compile.
            Err(by_linker) => {
                prefer(&mut broken, |broken| self.is_promised(broken.source));
                let first = broken.into_iter().next();
                Ok(Err(first.map_or(by_linker, |broken| broken.rejection)))
            }
        }
    }
}
