//! Each language's imports and `main`, with comments, strings, errors and hostile input around
//! them.

use super::Grammar::{Bash, C, CSharp, Cpp, Go, Java, JavaScript, Kotlin, Python, Rust};
use super::*;

const GRAMMARS: [Grammar; 10] = [
    Bash, C, CSharp, Cpp, Go, Java, JavaScript, Kotlin, Python, Rust,
];

fn outline(grammar: Grammar, code: impl AsRef<[u8]>) -> Outline {
    Analyser::new().outline(Some(grammar), code.as_ref())
}

fn imports_util(grammar: Grammar, code: impl AsRef<[u8]>) -> bool {
    outline(grammar, code).imports_file(Path::new("lib/util.x"))
}

fn public_class(code: &str) -> Option<String> {
    outline(Java, code).classes.public
}

#[test]
fn every_usual_form_of_import_is_found() {
    for (grammar, code) in [
        (Python, "import os, util"),
        (Python, "import lib.util as u"),
        (Python, "from util import *"),
        (Python, "from .util import add"),
        (Python, "from . import (\n  other,\n  util,\n)"),
        (Python, "def f():\n  try: import util\n  except: pass"),
        (Python, "import util\nprint 'version 2'"),
        (C, "#include \"lib/util.h\""),
        (C, "#ifdef A\n#  include <util.h> // why\n#endif"),
        (C, "int table[] = {\n#include \"util.inc\"\n};"),
        (Cpp, "int table[] = { 1,\n#include \"util.inc\"\n};"),
        (Cpp, "namespace a {\n#include \"lib\\util.hpp\"\n}"),
        (Rust, "pub mod util;"),
        (Rust, "#[path = \"lib/util.rs\"]\nmod other;"),
        (Rust, "include!(\"util.rs\");"),
        (Go, "package main\nimport (\n\"fmt\"\nu \"a/util\"\n)"),
        (Java, "import static lib.util.*;"),
        (JavaScript, "const { a } = require('./util');"),
        (JavaScript, "require(path.join(__dirname, 'util.js'))"),
        (JavaScript, "require(`${__dirname}/util`)"),
        (JavaScript, "import {\n a,\n} from \"./lib/util.mjs\";"),
        (JavaScript, "export * from './util.js';"),
        (JavaScript, "await import('./util.js');"),
        (Bash, "source util.sh"),
        (Bash, ". './util.sh' argument"),
        (Bash, "source \"$(dirname \"$0\")/util.sh\""),
        (Bash, "if true; then . $HERE/util.sh; fi"),
    ] {
        assert!(imports_util(grammar, code), "{code}");
    }
    assert!(outline(Rust, "mod util;").imports_file(Path::new("util/mod.rs")));
    assert!(outline(JavaScript, "require('./my-lib')").imports_file(Path::new("my-lib.js")));
}

#[test]
fn comments_strings_and_other_names_import_nothing() {
    for (grammar, code) in [
        (Python, "x = 1  # import util"),
        (Python, "'''\nimport util\n'''"),
        (Python, "print('import util')"),
        (Python, "import other as util"),
        (Python, "mod = util = 7"),
        (C, "/*\n#include \"util.h\"\n*/"),
        (C, "#include \"other.h\" // not \"util.h\""),
        (Cpp, "auto s = R\"(\n#include \"util.h\"\n)\";"),
        (Rust, "// mod util;\nconst S: &str = \"mod util;\";"),
        (Rust, "mod util {}\npub fn util() {}"),
        (Go, "package main\n// import \"util\"\nvar s = \"util\""),
        (Java, "/* import util; */ class A { int util; }"),
        (JavaScript, "f(); // require('./util')"),
        (JavaScript, "const util = `require('./util')`;"),
        (Bash, "echo source util.sh # . util.sh"),
        (Bash, "cat <<END\nsource util.sh\nEND"),
    ] {
        assert!(!imports_util(grammar, code), "{code}");
    }
}

#[test]
fn main_is_found_however_it_is_declared() {
    for (grammar, code) in [
        (C, "int main(void) {}"),
        (C, "main() { return 0; }"),
        (C, "int\nmain\n(argc, argv) char **argv; {}"),
        (C, "#if A\nint main() {\n#else\nvoid main() {\n#endif\n}"),
        (Cpp, "#define int long\nsigned main() { FAST rep(i, n) {} }"),
        (Cpp, "auto main() -> int try {} catch (...) {}"),
        (Java, "class A { static public void main(String... a) {} }"),
        (Java, "void main() {}"),
        (Go, "package main\nfunc main() {}"),
        (
            Kotlin,
            "fun main() = repeat(readln().toInt()) { println(it) }",
        ),
        (
            Kotlin,
            "object A { @JvmStatic fun main(args: Array<String>) {} }",
        ),
        (
            CSharp,
            "namespace N { class A { static async Task<int> Main(string[] a) {} } }",
        ),
        (Rust, "pub fn main() -> Result<(), E> { Ok(()) }"),
    ] {
        assert!(outline(grammar, code).has_main, "{code}");
    }
}

#[test]
fn a_mention_of_main_is_not_one() {
    for (grammar, code) in [
        (C, "int add(); // called by main()"),
        (C, "/*\nint main() {}\n*/"),
        (C, "char *s = \"main()\"; int domain(int main);"),
        (Cpp, "void f() { game->main(); Game::main(); }"),
        (Java, "class A { void f() { B.main(null); } }"),
        (Java, "class A { String s = \"\"\"\nmain(\n\"\"\"; }"),
        (Go, "package main\nvar s = `func main() {}`"),
        (Rust, "/// fn main() {}\nfn f() {}"),
        (
            Kotlin,
            "/* /* */ fun main() {} */ val s = \"\"\"main()\"\"\"",
        ),
        (
            CSharp,
            "class A { string s = @\"Main(\"; void main() { B.Main(); } }",
        ),
    ] {
        assert!(!outline(grammar, code).has_main, "{code}");
    }
}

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

#[test]
fn every_kind_of_public_type_names_the_file() {
    for code in [
        "public interface Größe {}",
        "public enum Größe { A }",
        "public record Größe(int a) {}",
        "public @interface Größe {}",
        "import module java.base;\npublic /* a */ class\nGröße {}",
    ] {
        assert_eq!(public_class(code).as_deref(), Some("Größe"), "{code}");
    }
}

#[test]
fn only_a_real_package_declaration_is_taken_out() {
    for (code, name, rest) in [
        ("package hw3;\nclass A {}", "hw3", "\nclass A {}"),
        (
            "/* é */ package a.b;class A {}",
            "a.b",
            "/* é */ class A {}",
        ),
        ("package a.\r\n  b\r\n;", "a.b", "\n\n"),
        (
            "/*\npackage old;\n*/ package hw3;",
            "hw3",
            "/*\npackage old;\n*/ ",
        ),
        ("package hw3;\nclass A { oops(", "hw3", "\nclass A { oops("),
    ] {
        let package = JavaPackage::of(code).expect(code);
        assert_eq!(package.name, name);
        assert_eq!(package.code_without_it(), rest);
    }
    assert!(JavaPackage::of("/*\npackage old;\n*/ class A {}").is_none());
}

#[test]
fn a_class_is_used_only_by_code_that_does_not_declare_it() {
    let classes = |code: &str| outline(Java, code).classes;
    assert!(classes("class SumApp { int n = Sum.of(1); }").uses("Sum"));
    assert!(classes("class A { Object o = new Sum(); }").uses("Sum"));
    assert!(!classes("class Sum { Object o = new Sum(); }").uses("Sum"));

    let holds_one = classes("class A { Sum sum; } // new Sum(), Other");
    assert!(holds_one.mentions("Sum"));
    assert!(!holds_one.uses("Sum"));
    assert!(!holds_one.mentions("Other"));
}

#[test]
fn code_with_errors_still_has_an_outline() {
    assert!(imports_util(Python, "import util\ndef f(:\n  print 1 +"));
    assert!(outline(C, "int f() { oops(\nint main() { return 0 }").has_main);
    assert!(outline(Rust, "fn main() { let = ; )) oops").has_main);
    let unclosed = "import java.util.*\npublic class Sum { void f() { int x = ";
    assert_eq!(public_class(unclosed).as_deref(), Some("Sum"));
}

#[test]
fn the_way_a_file_was_saved_does_not_matter() {
    let utf16: Vec<u8> = "\u{feff}import util\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert!(imports_util(Python, utf16));
    assert!(imports_util(Python, b"# r\xe9sultat\rimport util\r"));
    assert!(imports_util(C, b"// \xc7\xf3\xba\xcd\n#include <util.h>"));
}

#[test]
fn both_ends_of_a_huge_file_are_read() {
    let table = "1,2,".repeat(MOST_BYTES_OF_A_FILE);
    let code = format!("#include \"util.h\"\nint t[] = {{{table}}};\nint main() {{}}");
    let found = outline(C, code);
    assert!(found.has_main);
    assert!(found.imports.contains("util"));

    let text = "é".repeat(MOST_BYTES_OF_A_FILE);
    let code = format!("public class Größe {{ /* {text} */ }}");
    assert_eq!(public_class(&code).as_deref(), Some("Größe"));
}

#[test]
fn a_huge_submission_is_read_less_closely() {
    let analyser = Analyser::new();
    let padding = "\n".repeat(FEWEST_BYTES_OF_A_FILE);
    let code = format!("import first\n{padding}import middle\n{padding}");
    let imports = || analyser.outline(Some(Python), code.as_bytes()).imports;
    assert!(imports().contains("middle"));

    for _ in 0..MOST_BYTES_OF_A_SUBMISSION / MOST_BYTES_OF_A_FILE {
        analyser.outline(None, &[b' '; MOST_BYTES_OF_A_FILE]);
    }
    assert!(imports().contains("first"));
    assert!(!imports().contains("middle"));
}

#[test]
fn the_parser_gives_up_on_code_that_takes_quadratic_work() {
    assert!(Syntax::parse(C, &"/* ".repeat(100_000)).is_none());
}

#[test]
fn pages_of_commented_out_code_are_no_reason_to_give_up() {
    let comments = "  # print('a line that was tried once')\n".repeat(3000);
    let code = format!("def f():\n  '''\n# end'''\n{comments}  import util\n");
    assert!(imports_util(Python, code));
}

#[test]
fn an_endless_list_of_types_takes_little_memory() {
    let code = format!("public class Sum {{}} {}", "a<".repeat(20_000));
    assert_eq!(public_class(&code).as_deref(), Some("Sum"));
}

#[test]
fn hostile_code_does_no_harm() {
    for grammar in GRAMMARS {
        for piece in [
            "(",
            "a<",
            "require(",
            "\"${",
            "\0",
            "{\u{10ffff}",
            "cat <<A ",
            "$\"{",
            "@A\n",
        ] {
            outline(grammar, piece.repeat(3000));
        }
    }
}

#[test]
fn input_that_would_crash_a_grammar_is_kept_from_it() {
    let mut nested = String::new();
    for depth in 0..600 {
        nested += &format!("{}if 'a':\n", " ".repeat(depth));
    }
    assert!(Syntax::parse(Python, &nested).is_none());

    let found = outline(Bash, "echo {\u{10ffff}..1}\nsource größe.sh");
    assert!(found.imports.contains("größe"));
}

#[test]
fn without_a_grammar_lines_that_look_like_imports_count() {
    let imports_util = |code: &str| {
        let found = Analyser::new().outline(None, code.as_bytes());
        found.imports_file(Path::new("util.x"))
    };
    assert!(imports_util("  import qualified util"));
    assert!(imports_util("require './util'"));
    assert!(imports_util("require_relative 'util'"));
    assert!(imports_util("program P; USES SysUtils,\n  util;"));
    assert!(imports_util("<?php require 'util.php'; $a = 1;"));
    assert!(imports_util("local u = require(\"util\")"));
    assert!(!imports_util("-- import util"));
    assert!(!imports_util("print (util.count)"));
    assert!(
        Analyser::new()
            .outline(None, b"print (Util.add 1 2)")
            .imports
            .contains("Util")
    );
    assert!(!imports_util("mod = util `mod` 2"));
}

#[test]
fn only_comments_may_come_first() {
    let starts = |code: &str| starts_with_include(code.as_bytes(), "<bits/stdc++.h>");
    assert!(starts("// a\n/* b\n */\n# include<bits/stdc++.h> // all\n"));
    for before in [
        "#define int long\n",
        "#pragma GCC optimize(\"O3\")\n",
        "#include <vector>\n",
        "// a \\\n",
        "// a \\ \n",
        "/* ",
        "// ",
    ] {
        let code = format!("{before}#include <bits/stdc++.h>\n");
        assert!(!starts(&code), "{before}");
    }
}

#[test]
fn names_tell_headers_and_main_files() {
    assert!(is_header(Path::new("a/list.TPP")));
    assert!(!is_header(Path::new("list.cpp")));
    assert!(is_named_main(Path::new("a/Main.java")));
    assert!(!is_named_main(Path::new("main/sum.py")));
}
