//! Picks out of a compiler's messages the line that names the error.

use std::sync::LazyLock;

use regex_lite::Regex;

/// In the order in which they are looked for. The last is Go's, which does not say "error".
static SIGNS_OF_AN_ERROR: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        concat!(
            r"(?:^|: )(?:fatal )?error(?:\[\w+\]| CS\d+)?:(?: |$)|^\w*Error: |\d\) (?:Error|Fatal): ",
            r"|undefined reference|multiple definition",
        ),
        r"\*\*\*",
        r"^\S.*:\d+:(?:\d+:)? |: line \d+: ",
    ]
    .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
});
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"^.*?(?::\d+(?::\d+)?: |: line \d+: |\(\.\S+\): |\.(?:cs|pas)\(\d+,\d+\):? )",
        r"(?:(?:fatal )?error:(?: |$))?| in .*\.php on line \d+$",
    );
    Regex::new(pattern).expect("a valid pattern")
});

/// The first line may only say which function the error is in, or be a warning.
pub fn first_error(messages: &str) -> &str {
    let first_with = |sign: &Regex| messages.lines().find(|line| sign.is_match(line));
    let line = SIGNS_OF_AN_ERROR.iter().find_map(first_with);
    line.or(messages.lines().next()).unwrap_or_default()
}

/// The first error, without the file and the line that it is about.
pub fn error_without_place(messages: &str) -> String {
    let line = first_error(messages);
    let error = PLACE.replace(line, "");
    let error = error.trim();
    if error.is_empty() {
        // GHC gives the place a line of its own.
        let mut from_place_on = messages.lines().skip_while(|other| *other != line);
        return from_place_on.nth(1).unwrap_or_default().trim().to_owned();
    }
    // javac says on a later line which one it means.
    let symbol = messages
        .lines()
        .find_map(|line| line.trim().strip_prefix("symbol:"));
    match symbol {
        Some(symbol) if error == "cannot find symbol" => format!("{error}: {}", symbol.trim()),
        _ => error.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_compiler_s_error_is_found() {
        for (messages, error) in [
            (
                "a.cs(1,0): error CS1525: Unexpected symbol `<'\nCompilation failed: 1 error(s), 0 warnings",
                "error CS1525: Unexpected symbol `<'",
            ),
            (
                "a.hs:2:8: error:\n    Variable not in scope: x\n  |",
                "Variable not in scope: x",
            ),
            (
                "File \"a.ml\", line 1, characters 0-2:\nError: Syntax error",
                "Error: Syntax error",
            ),
            (
                "a.pas(1,7) Error: Identifier not found \"x\"\nError: ppcx64 returned an error exitcode",
                "Error: Identifier not found \"x\"",
            ),
            (
                "Parse error: Unmatched ')' in my a.php on line 1\nErrors parsing my a.php",
                "Parse error: Unmatched ')'",
            ),
            (
                "error.c: In function 'main':\nerror.c:2:1: warning: odd\n\
                 error.c:3:9: error: expected ';' before '}' token\n    3 | }",
                "expected ';' before '}' token",
            ),
            (
                "my a.c:1:10: fatal error: studio.h: No such file or directory",
                "studio.h: No such file or directory",
            ),
            (
                "/usr/bin/ld: x.o: in function `main':\na.c:(.text+0x70): undefined reference to \
                 `print'\ncollect2: error: ld returned 1 exit status",
                "undefined reference to `print'",
            ),
            ("Main.java:3: error: ';' expected\n1 error", "';' expected"),
            (
                "  File \"a.py\", line 1\n    print 1\nSyntaxError: invalid syntax",
                "SyntaxError: invalid syntax",
            ),
            (
                "error[E0425]: cannot find value `x` in this scope\n --> a.rs:1:2",
                "error[E0425]: cannot find value `x` in this scope",
            ),
            (
                "# command-line-arguments\n./a.go:3:2: undefined: x",
                "undefined: x",
            ),
            (
                "A.java:3: error: cannot find symbol\n  foo();\n  ^\n  symbol:   method foo()",
                "cannot find symbol: method foo()",
            ),
            ("the build ran out of time", "the build ran out of time"),
        ] {
            assert_eq!(error_without_place(messages), error);
        }
    }
}
