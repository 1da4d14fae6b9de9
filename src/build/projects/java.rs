//! Java: all the sources together, then only those whose classes the entry reaches, and then without
//! a package that the staff's files do not know.

use std::path::Path;

use super::{java_packages, may_be_mended, note_on_needless};
use crate::build::compile::Attempt;
use crate::build::staged::Staged;
use crate::build::survey::{Member, Survey, prefer};
use crate::build::{BuildError, Builder};
use crate::support::error::Error;
use crate::support::text::listed;

pub fn compile<'a>(builder: &'a Builder, staged: &Staged<'_>) -> Result<Attempt<'a>, BuildError> {
    let mut attempt = compile_what_is_needed(builder, staged)?;
    if let Ok(compilation) = &mut attempt {
        let notes = java_packages::notes_on_hidden_classes(staged);
        compilation.notes.extend(notes);
    }
    if !may_be_mended(&attempt) {
        return Ok(attempt);
    }
    Ok(java_packages::compile_without(builder, staged)?.unwrap_or(attempt))
}

pub(super) fn compile_what_is_needed<'a>(
    builder: &'a Builder,
    staged: &Staged<'_>,
) -> Result<Attempt<'a>, BuildError> {
    let attempt = builder.compile(staged)?;
    if !may_be_mended(&attempt) || staged.roots.is_empty() {
        return Ok(attempt);
    }
    let survey = Survey::of(&staged.files, &builder.languages);
    let reached = reached_sources(&survey, staged)?;
    let mut fewer = staged.variation();
    let left_out: Vec<String> = fewer
        .sources
        .extract_if(.., |name| reached.iter().all(|member| member.name != name))
        .collect();
    if left_out.is_empty() {
        return Ok(attempt);
    }
    let mut attempt = builder.compile(&fewer)?;
    if let Ok(compilation) = &mut attempt {
        compilation.notes.push(note_on_needless(left_out));
    }
    Ok(attempt)
}

pub(super) fn reached_sources<'s, 'a>(
    survey: &'s Survey<'a>,
    staged: &Staged<'_>,
) -> Result<Vec<&'s Member<'a>>, BuildError> {
    let sources = staged.sources.iter().filter_map(|name| survey.get(name));
    let (mut reached, mut left): (Vec<_>, Vec<_>) =
        sources.partition(|member| staged.roots.iter().any(|root| root == member.name));
    if staged.is_a_suite {
        // The suite's `@Test` does not mean a student's `Test.java`.
        let submit = &staged.build_rules.staff.submit;
        left.retain(|member| {
            let is_asked_for = submit.iter().any(|name| name == member.name);
            member.stem != "Test" || is_asked_for || staged.provided.contains(member.name)
        });
    }
    let classes_of = |member: &'s Member<'a>| &member.outline().classes.top_level;
    // The list grows while it is read, as each file brings in those that it names.
    let mut next = 0;
    while let Some(&user) = reached.get(next) {
        let mut classes = left.iter().flat_map(|member| classes_of(member));
        let wanted = classes.find(|class| {
            let is_there = reached
                .iter()
                .any(|member| classes_of(member).contains(class));
            user.outline().classes.mentions(class) && !is_there
        });
        let Some(class) = wanted else {
            next += 1;
            continue;
        };
        let mut homes = left.clone();
        homes.retain(|member| classes_of(member).contains(class));
        let home = choose_home(class, homes, user.path(), staged)?;
        left.retain(|member| member.name != home.name);
        reached.push(home);
    }
    Ok(reached)
}

/// The one to use, of the files that declare a class.
fn choose_home<'s, 'a>(
    class: &str,
    mut homes: Vec<&'s Member<'a>>,
    user: &Path,
    staged: &Staged<'_>,
) -> Result<&'s Member<'a>, BuildError> {
    prefer(&mut homes, |home| staged.provided.contains(home.name));
    prefer(&mut homes, |home| home.stem == class);
    prefer(&mut homes, |home| home.path().parent() == user.parent());
    if homes.iter().all(|home| home.content == homes[0].content) {
        return Ok(homes[0]);
    }
    let names = listed(homes.iter().map(|home| home.name));
    let message = format!("{names} each declare `{class}`; remove all but one");
    Err(BuildError::Unrecognised(Error::input(message)))
}
