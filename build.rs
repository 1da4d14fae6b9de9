fn main() {
    // These folders are embedded, and Cargo would not notice a new file in them.
    for folder in [
        "problems",
        "submissions",
        "templates",
        "examples/assignments",
        "examples/setting",
    ] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
