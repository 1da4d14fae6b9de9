//! The same 1,000 tiny tests under other judges, where they are installed. None of them confines the program.

use std::time::SystemTime;

use crate::bench::{Bench, medians};
use crate::{SUM, sum_problem};

const PEERS: [(&str, &str); 4] = [
    ("judge", "judge run sum-package/data/secret sum.c -j 1"),
    (
        "oj",
        "oj test -c ./sum -d sum-package/data/secret --format %s.%e",
    ),
    ("verifyproblem", "verifyproblem legacy -p submissions -j 1"),
    (
        "bt",
        "sh -c 'cd modern && bt run -j 1 --no-generate --no-bar submissions/accepted/sum.c'",
    ),
];

pub fn compare(bench: &Bench) {
    // BAPCtools remembers each package's uuid, and refuses to see one twice.
    let uuid = format!(
        "0b5c7a0e-6c55-4f0b-9d0a-{:012x}",
        SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis()
    );
    for (folder, settings) in [
        ("legacy", "name: Sum\n"),
        (
            "modern",
            &format!("problem_format_version: 2025-09\nname: Sum\nuuid: {uuid}\n"),
        ),
    ] {
        sum_problem(bench, &format!("{folder}/data/secret"), 1000);
        bench.file(&format!("{folder}/problem.yaml"), settings);
        bench.file(&format!("{folder}/submissions/accepted/sum.c"), SUM);
    }
    bench.file("modern/statement/problem.en.tex", "\\problemname{Sum}\n");
    bench.run(
        "sh -c 'cp -r legacy sum-package && cd sum-package/data/secret && for a in *.ans; do mv $a ${a%ans}out; done'",
    );
    // A fresh note of the latest versions keeps oj from asking the network for them.
    let seen = serde_json::json!({"time": SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs(), "version": "0.0.0"});
    let versions = serde_json::json!({"online-judge-tools": seen, "online-judge-api-client": seen});
    bench.file("cache/online-judge-tools/pypi.json", versions.to_string());
    for (name, command) in PEERS {
        if name != "judge"
            && !std::env::split_paths(&std::env::var_os("PATH").unwrap())
                .any(|folder| folder.join(name).is_file())
        {
            println!("{name} is not installed");
            continue;
        }
        let [theirs, bare] = medians(
            1,
            [&|| bench.run(command).seconds, &|| {
                bench.spawn_loop("sum", "legacy/data/secret/0.in", 1000)
            }],
        );
        println!(
            "{:44} {:9.1} ms against {:9.1} ms  {:.1}× the bare loop",
            format!("1,000 tiny tests, one job: {name}"),
            theirs * 1e3,
            bare * 1e3,
            theirs / bare
        );
    }
}
