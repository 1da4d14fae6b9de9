//! C and C++: all the sources together, then with their includes mended, then only those that the
//! linker asks for.

use std::path::Path;

use super::{c_includes, c_objects, may_be_mended};
use crate::build::analysis::Grammar;
use crate::build::compile::Attempt;
use crate::build::staged::Staged;
use crate::build::{BuildError, Builder};

pub fn compile<'a>(builder: &'a Builder, staged: &Staged<'_>) -> Result<Attempt<'a>, BuildError> {
    // One command would compile a student's C as C++, without the flags that are meant for it.
    let is_c = |name: &String| {
        let language = builder.languages.of_file(Path::new(name));
        language.is_some_and(|language| language.grammar == Some(Grammar::C))
    };
    let must_keep_c_apart = staged.grammar() == Some(Grammar::Cpp)
        && staged.sources.iter().any(is_c)
        && staged
            .roots
            .iter()
            .any(|root| staged.provided.contains(root));
    if must_keep_c_apart {
        let mended = c_includes::mend(builder, staged);
        let staged = mended.as_ref().unwrap_or(staged);
        if let Some(attempt) = c_objects::compile(builder, staged)? {
            return Ok(attempt);
        }
    }

    let mut attempt = builder.compile(staged)?;
    if !may_be_mended(&attempt) {
        return Ok(attempt);
    }
    let mended = c_includes::mend(builder, staged);
    if let Some(mended) = &mended {
        attempt = builder.compile(mended)?;
    }
    let has_choice = staged.sources.len() + staged.spare_sources.len() > staged.roots.len();
    if !may_be_mended(&attempt) || !has_choice || staged.roots.is_empty() {
        return Ok(attempt);
    }
    let by_objects = c_objects::compile(builder, mended.as_ref().unwrap_or(staged))?;
    Ok(by_objects.unwrap_or(attempt))
}
