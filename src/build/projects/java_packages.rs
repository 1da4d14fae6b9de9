//! An IDE puts a student's classes in a package, where the staff's driver or tests cannot see them if
//! they are in none. Such a package is left out. The student's other packages stay as they are.

use std::path::Path;

use super::java::{compile_what_is_needed, reached_sources};
use super::may_be_mended;
use crate::build::analysis::JavaPackage;
use crate::build::compile::Attempt;
use crate::build::staged::Staged;
use crate::build::survey::{Member, Survey};
use crate::build::{BuildError, Builder};
use crate::support::error::Error;
use crate::support::text::listed;

/// Each takes a run of the compiler.
const MOST_TRIED_ALONE: usize = 4;

/// None if no package is in the staff's way.
pub fn compile_without<'a>(
    builder: &'a Builder,
    staged: &Staged<'_>,
) -> Result<Option<Attempt<'a>>, BuildError> {
    let packages = packages_in_the_way(builder, staged)?;
    // A class may only share its name with one of the JDK's, so each package is first tried alone.
    let mut choices = Vec::from_iter(packages.chunks(1).take(MOST_TRIED_ALONE));
    if packages.len() > 1 {
        choices.push(&packages);
    }

    let mut last_attempt = None;
    for choice in choices {
        let mut attempt = compile_what_is_needed(builder, &without(staged, choice))?;
        if let Ok(compilation) = &mut attempt {
            let lines = listed(choice.iter().map(|name| format!("package {name}")));
            let note = format!("left out {lines}, since the staff's files are in none");
            compilation.notes.push(note);
        }
        if !may_be_mended(&attempt) {
            return Ok(Some(attempt));
        }
        last_attempt = Some(attempt);
    }
    if let Some(Err(rejection)) = &last_attempt
        && let Some(package) = packages
            .iter()
            .find(|package| is_missed_in(&rejection.messages, package))
    {
        return Err(cannot_be_left_out(package));
    }
    Ok(last_attempt)
}

/// Those of the student's classes that the staff's files name.
fn packages_in_the_way(builder: &Builder, staged: &Staged<'_>) -> Result<Vec<String>, BuildError> {
    if !has_plain_drivers(staged) {
        return Ok(Vec::new());
    }
    let survey = Survey::of(&staged.files, &builder.languages);
    let (provided, own): (Vec<&Member<'_>>, Vec<&Member<'_>>) = reached_sources(&survey, staged)?
        .into_iter()
        .partition(|member| staged.provided.contains(member.name));

    let mut packages = Vec::new();
    for member in own {
        if provided.iter().any(|user| user.needs(member))
            && let Some(package) = package_of(member.content)
            && !packages.contains(&package)
        {
            packages.push(package);
        }
    }
    Ok(packages)
}

/// Whether the program starts from files of the staff's that are in no package.
fn has_plain_drivers(staged: &Staged<'_>) -> bool {
    let is_a_plain_driver =
        |root: &String| staged.provided.contains(root) && package_of(&staged.files[root]).is_none();
    !staged.roots.is_empty() && staged.roots.iter().all(is_a_plain_driver)
}

fn package_of(content: &[u8]) -> Option<String> {
    Some(JavaPackage::of(&String::from_utf8_lossy(content))?.name)
}

fn without<'a>(staged: &Staged<'a>, packages: &[String]) -> Staged<'a> {
    let mut unpackaged = staged.variation();
    for name in &staged.sources {
        let code = String::from_utf8_lossy(&staged.files[name]);
        if let Some(declared) = JavaPackage::of(&code)
            && packages.contains(&declared.name)
            && !staged.provided.contains(name)
        {
            let rest = declared.code_without_it();
            unpackaged.files.insert(name.clone(), rest.into_bytes());
        }
    }
    unpackaged
}

/// Whether `javac` has looked for something in the package, such as the `Helper` of `hw.Helper`.
fn is_missed_in(messages: &str, package: &str) -> bool {
    messages.lines().any(|line| {
        let lacks_a_nested_class =
            line.contains(&format!("package {package}.")) && line.ends_with("does not exist");
        lacks_a_nested_class
            || line.contains(&format!("package {package} does not exist"))
            || line.ends_with(&format!("location: package {package}"))
            || line.contains(&format!("does not contain class {package}."))
    })
}

/// The starter file may have been left beside the student's work, and is then what the staff's code sees.
pub fn notes_on_hidden_classes(staged: &Staged<'_>) -> Vec<String> {
    let mut notes = Vec::new();
    for plain in &staged.sources {
        for packaged in &staged.sources {
            if plain != packaged
                && Path::new(plain).file_name() == Path::new(packaged).file_name()
                && !staged.provided.contains(packaged)
                && package_of(&staged.files[plain]).is_none()
                && package_of(&staged.files[packaged]).is_some()
                && has_plain_drivers(staged)
            {
                let (plain, packaged) = (listed([plain]), listed([packaged]));
                notes.push(format!(
                    "the staff's files can see {plain} but not {packaged}, which is in a package"
                ));
            }
        }
    }
    notes
}

/// The code may well be right, so it must not earn a zero.
fn cannot_be_left_out(package: &str) -> BuildError {
    BuildError::Unrecognised(Error::input(format!(
        "the staff's files cannot see the classes in `package {package}`, and the code does not build \
         without that line; move them out of the package in a copy, and grade that"
    )))
}
