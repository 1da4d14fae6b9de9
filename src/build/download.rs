//! Finds the commands of a shell line that need the network, which no run has.

use super::Builder;
use super::analysis::shell::ShellLine;
use super::language::find_on_path;
use crate::sandbox::ask_toolchain;

/// Exits with 1 unless each of its arguments is installed.
const ARE_INSTALLED: &str = "import importlib.metadata, sys; \
    [importlib.metadata.version(name) for name in sys.argv[1:]]";
/// These are always at hand, or are looked for where a line calls them.
const PACKAGES_OF_TOOLS: [&str; 4] = ["pip", "setuptools", "wheel", "pytest"];
/// These fetch what a project needs while they build it, so they cannot be left out.
const FETCHING_BUILD_TOOLS: [&str; 5] = ["mvn", "./mvnw", "gradle", "./gradlew", "dotnet"];

/// What a command would have fetched.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Download {
    PythonPackages(Vec<String>),
    DebianPackages(Vec<String>),
    Unknown,
}

/// The line with `true` in place of each command that only downloads, and all that it would fetch.
pub fn without_downloads(line: &str) -> (String, Vec<Download>) {
    let mut rest = String::new();
    let mut copied = 0;
    let mut downloads = Vec::new();
    for command in ShellLine::parse(line).commands {
        let mut words: Vec<&str> = command.words.iter().map(String::as_str).collect();
        if words[0] == "sudo" {
            let program = words.iter().skip(1).position(|word| !word.starts_with('-'));
            words.drain(..=program.unwrap_or_default());
        }
        if words
            .first()
            .is_some_and(|name| FETCHING_BUILD_TOOLS.contains(name))
        {
            downloads.push(Download::Unknown);
        } else if let Some(download) = download_by(&words).filter(|_| command.range.start >= copied)
        {
            downloads.push(download);
            rest += &line[copied..command.range.start];
            rest += "true";
            copied = command.range.end;
        }
    }
    (rest + &line[copied..], downloads)
}

fn download_by(words: &[&str]) -> Option<Download> {
    let mut operands = words.to_vec();
    operands.retain(|word| !word.starts_with('-'));
    if operands
        .first()
        .is_some_and(|name| name.starts_with("python"))
        && words.contains(&"-m")
    {
        operands.remove(0);
    }
    let download = match operands[..] {
        ["pip" | "pip3", "install", ref names @ ..] => {
            let is_a_file =
                |name: &&str| name.starts_with('.') || name.ends_with(".txt") || name.contains('/');
            if names.iter().any(is_a_file) {
                return Some(Download::Unknown);
            }
            let names = names
                .iter()
                .filter_map(|name| name.split(['=', '<', '>', '~', '[']).next());
            let others = names.filter(|name| !PACKAGES_OF_TOOLS.contains(name));
            Download::PythonPackages(others.map(String::from).collect())
        }
        ["apt" | "apt-get", _, ref names @ ..] => {
            Download::DebianPackages(names.iter().map(|name| name.to_string()).collect())
        }
        ["npm" | "pnpm", "install" | "i" | "ci", ..]
        | ["yarn"]
        | ["yarn", "install" | "add", ..]
        | [
            "gem" | "bundle" | "conda" | "mamba" | "brew" | "poetry" | "pipenv" | "cargo",
            "install",
            ..,
        ]
        | ["cargo", "fetch", ..]
        | ["go", "get" | "install", ..]
        | ["go", "mod", "download" | "tidy", ..]
        | ["git", "clone" | "pull" | "fetch" | "submodule", ..]
        | ["curl" | "wget" | "add-apt-repository", ..] => Download::Unknown,
        _ => return None,
    };
    Some(download)
}

impl Builder {
    /// Whether the host is known to have it already, so that leaving the download out does no harm.
    pub fn has_at_hand(&self, download: &Download) -> bool {
        self.downloads_at_hand.get_or_init(download.clone(), || {
            let (tool, start, names) = match download {
                Download::Unknown => return false,
                Download::DebianPackages(names) => (find_on_path("dpkg"), vec!["-s"], names),
                Download::PythonPackages(names) => {
                    let python = self.languages.get("python");
                    let toolchain = python.and_then(|python| python.toolchain(&self.cache).ok());
                    let tool = toolchain.map(|toolchain| toolchain.tool.clone());
                    (tool, vec!["-I", "-c", ARE_INSTALLED], names)
                }
            };
            let mut arguments: Vec<String> = start.into_iter().map(String::from).collect();
            arguments.extend_from_slice(names);
            names.is_empty() || tool.is_some_and(|tool| ask_toolchain(&tool, &arguments).is_ok())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_downloads_are_left_out() {
        let (rest, downloads) =
            without_downloads("sudo -H pip3 install -q pytest numpy==2 && make");
        assert_eq!(rest, "true && make");
        assert_eq!(downloads, [Download::PythonPackages(vec!["numpy".into()])]);

        for line in [
            "python -m pip install -r requirements.txt",
            "npm ci",
            "curl $(wget x)",
        ] {
            assert_eq!(
                without_downloads(line),
                ("true".into(), vec![Download::Unknown])
            );
        }
        for line in [
            "npm test",
            "echo pip install x",
            "sudo",
            "python3 pip install",
        ] {
            assert_eq!(without_downloads(line), (line.into(), Vec::new()));
        }
        assert_eq!(
            without_downloads("gradle test"),
            ("gradle test".into(), vec![Download::Unknown])
        );
    }
}
