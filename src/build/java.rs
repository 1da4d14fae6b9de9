//! Java ties names of files to names of classes. Submissions need not.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use memchr::memmem;

use crate::support::error::{Context, Result};
use crate::support::files;

/// Gives each source the name of its public class, as `javac` demands.
pub fn name_files_after_classes(files: &mut BTreeMap<String, Vec<u8>>, sources: &mut [String]) {
    for name in sources {
        let Some(class) = files
            .get(name)
            .and_then(|code| public_class(&String::from_utf8_lossy(code)))
        else {
            continue;
        };
        let proper = Path::new(name)
            .with_file_name(format!("{class}.java"))
            .to_string_lossy()
            .into_owned();
        if !files.contains_key(&proper)
            && let Some(code) = files.remove(name)
        {
            files.insert(proper.clone(), code);
            *name = proper;
        }
    }
}

fn public_class(code: &str) -> Option<String> {
    let outline = outside_braces(code);
    let words =
        outline.split(|character: char| !character.is_alphanumeric() && !"_$".contains(character));
    let declaration = words
        .filter(|word| !word.is_empty())
        .skip_while(|word| *word != "public");
    declaration
        .skip_while(|word| !matches!(*word, "class" | "interface" | "enum" | "record"))
        .nth(1)
        .map(String::from)
}

/// The code with all comments, literals and bodies left out.
fn outside_braces(mut code: &str) -> String {
    const ENCLOSURES: [(&str, &str); 5] = [
        ("//", "\n"),
        ("/*", "*/"),
        ("\"\"\"", "\"\"\""),
        ("\"", "\""),
        ("'", "'"),
    ];
    let (mut outline, mut depth) = (String::new(), 0);
    let mut closer = None;
    while let Some(character) = code.chars().next() {
        let mut length = character.len_utf8();
        match (
            closer,
            ENCLOSURES
                .iter()
                .find(|(opener, _)| code.starts_with(opener)),
        ) {
            (Some(end), _) if code.starts_with(end) => (closer, length) = (None, end.len()),
            (Some("\"" | "'" | "\"\"\""), _) if character == '\\' => {
                length += code[1..].chars().next().map_or(0, char::len_utf8)
            }
            (Some(_), _) => {}
            (None, Some((opener, end))) => {
                (closer, length) = (Some(*end), opener.len());
                outline.push(' ');
            }
            (None, None) => {
                depth += i32::from(character == '{') - i32::from(character == '}');
                outline.push(if depth == 0 { character } else { ' ' });
            }
        }
        code = &code[length..];
    }
    outline
}

/// The full name of the class to start: one with a `main`, by preference the wanted or a public one.
pub fn main_class(built: &Path, wanted: &str, sources: &[String]) -> Result<Option<String>> {
    let classes = built.join("classes");
    let mut candidates = Vec::new();
    for path in files::descendants(&classes, false)? {
        let bytes = fs::read(&path).reading(&path)?;
        // The method's name and type, as they stand in the constant pool.
        if memmem::find(&bytes, b"\x01\x00\x04main").is_some() {
            let has_arguments = memmem::find(&bytes, b"([Ljava/lang/String;)V").is_some();
            let (simple, full) = (
                files::stem_of(&path),
                files::relative(&path.with_extension(""), &classes).replace('/', "."),
            );
            let is_public = sources
                .iter()
                .any(|source| files::stem_of(Path::new(source)) == simple);
            let rank = [
                full == wanted || simple == wanted,
                has_arguments,
                is_public,
                simple == "Main",
                !simple.contains('$'),
            ];
            candidates.push((rank, full));
        }
    }
    Ok(candidates
        .into_iter()
        .rev()
        .max_by_key(|(rank, _)| *rank)
        .map(|(_, name)| name))
}

#[cfg(test)]
mod tests {
    use super::public_class;

    #[test]
    fn only_a_real_top_level_declaration_counts() {
        let code = r#"// public class A
            /* public class B */ class Helper { public class C {} char c = '}'; String s = "\"}"; }
            @SuppressWarnings("public class D") public final class Sum<T>{}"#;
        assert_eq!(public_class(code).as_deref(), Some("Sum"));
        assert_eq!(
            public_class("class Main { public static class In {} }"),
            None
        );
    }
}
