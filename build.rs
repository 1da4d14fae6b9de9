fn main() {
    // These folders are embedded, and Cargo would not notice a new file in them.
    for folder in [
        "problems",
        "submissions",
        "templates",
        "examples/assignments",
    ] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
