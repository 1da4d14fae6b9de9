//! `judge listen`, with requests as Competitive Companion and web pages make them.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream};
use std::process::Command;

use serde_json::{Value, json};

use crate::ongoing::Ongoing;
use crate::world::{SUM_SH, World};

const FROM_THE_EXTENSION: &str =
    "Host: localhost\r\nOrigin: chrome-extension://abc\r\nContent-Type: application/json\r\n";

pub struct Listener {
    pub command: Ongoing,
    pub greeting: String,
    port: u16,
}

impl Listener {
    fn start(world: &World, options: &str) -> Self {
        Self::start_with(world.judge_command(&format!("listen --port 0 {options}")))
    }

    pub fn start_with(command: Command) -> Self {
        let command = Ongoing::start(command);
        let greeting = command.until("Listening on localhost:");
        let port = greeting.split([':', '.']).nth(1).unwrap().parse().unwrap();
        Self {
            command,
            greeting,
            port,
        }
    }

    /// The status of the answer to these bytes.
    fn send_to(address: SocketAddr, request: &str) -> u32 {
        let mut stream = TcpStream::connect(address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut start = [0; "HTTP/1.1 200".len()];
        stream.read_exact(&mut start).unwrap();
        str::from_utf8(&start[9..]).unwrap().parse().unwrap()
    }

    fn send(&self, request: &str) -> u32 {
        Self::send_to((Ipv4Addr::LOCALHOST, self.port).into(), request)
    }

    pub fn post(&self, problem: &Value) -> u32 {
        self.send(&request(FROM_THE_EXTENSION, &problem.to_string()))
    }
}

fn request(headers: &str, body: &str) -> String {
    let length = body.len();
    format!("POST / HTTP/1.1\r\n{headers}Content-Length: {length}\r\n\r\n{body}")
}

fn problem(name: &str) -> Value {
    json!({
        "name": name, "group": "Round 1", "url": format!("https://example.com/{name}"),
        "interactive": false, "memoryLimit": 64, "timeLimit": 1500,
        "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "2 2", "output": "4"}],
        "testType": "single", "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main"}}, "batch": {"id": "one", "size": 1},
    })
}

#[test]
fn a_contest_becomes_a_folder_for_each_problem() {
    let world = World::new();
    let listener = Listener::start(&world, "--out round --once");
    // A browser opens connections in advance, and may never use them.
    let _idle = TcpStream::connect((Ipv4Addr::LOCALHOST, listener.port)).unwrap();
    let mut contest = ["A. Sum", "B. Files", "C. Guess"].map(problem);
    contest[1]["input"] = json!({"type": "file", "fileName": "b.in"});
    contest[2]["interactive"] = json!(true);
    for mut sent in contest {
        sent["batch"] = json!({"id": "round", "size": 3});
        assert_eq!(listener.post(&sent), 200);
    }
    assert!(
        listener
            .command
            .until("it is interactive")
            .contains("3 of 3")
    );
    assert_eq!(listener.command.exit_code(), Some(0));

    world.file("round/a-sum/a.sh", SUM_SH);
    world
        .judge("run round/a-sum/a.sh")
        .exits(0)
        .says("1.5 s, 64 MiB")
        .says("2/2")
        .never_says("note")
        .never_says("warning");
    world.file(
        "round/b-files/a.sh",
        SUM_SH.replace("read a b", "read a b < b.in"),
    );
    world.judge("run round/b-files/a.sh").exits(0);
    world
        .judge("run round/c-guess round/a-sum/a.sh -v")
        .exits(3)
        .says("nothing was judged");
}

#[test]
fn no_file_is_overwritten_and_no_name_leaves_the_folder() {
    let world = World::new();
    world.file("in/a/problem.toml", "# mine\n");
    std::os::unix::fs::symlink("../elsewhere", world.path("in/b")).unwrap();
    let listener = Listener::start(&world, "--out in");
    for name in ["A", "B", "../../up", "/", "Задача \u{1b}[2J"] {
        assert_eq!(listener.post(&problem(name)), 200);
    }
    world.file("in/a-2/tests/sample-1.ans", "edited\n");
    assert_eq!(listener.post(&problem("A")), 200);
    assert!(
        !listener
            .command
            .until("it was there already")
            .contains('\u{1b}')
    );

    assert_eq!(world.read("in/a/problem.toml"), "# mine\n");
    assert_eq!(world.read("in/a-2/tests/sample-1.ans"), "edited\n");
    assert_eq!(world.entries("."), [world.path("./in")]);
    let mut folders = world.entries("in");
    folders.sort();
    let expected = ["a", "a-2", "b", "b-2", "problem", "up", "задача-2j"];
    assert_eq!(folders, expected.map(|name| world.path("in").join(name)));
    assert_eq!(listener.command.interrupt(), Some(130));
}

#[test]
fn pages_and_bad_requests_are_refused_and_the_next_is_taken() {
    let world = World::new();
    let listener = Listener::start(&world, "");
    let body = problem("A").to_string();
    let with = |old: &str, new: &str| request(&FROM_THE_EXTENSION.replace(old, new), &body);
    let head = format!("POST / HTTP/1.1\r\n{FROM_THE_EXTENSION}");
    for (sent, status) in [
        (with("chrome-extension://abc", "https://example.com"), 403),
        (with("chrome-extension://abc", "http://localhost:8000"), 403),
        (with("chrome-extension://abc", "null"), 403),
        (with("localhost", "localhost.example.com:1327"), 403),
        (with("application/json", "text/plain"), 415),
        (with("", "").replace("POST", "OPTIONS"), 405),
        (format!("{head}Content-Length: 99999999999\r\n\r\n"), 413),
        (format!("{head}\r\n"), 411),
        (format!("{head}Content-Length: 10\r\n\r\n{{"), 400),
        (format!("{head}X: {}", "x".repeat(17_000)), 400),
        (request(FROM_THE_EXTENSION, "{\"name\": \"A\"}"), 400),
        ("\0\u{1}".to_owned(), 400),
    ] {
        assert_eq!(listener.send(&sent), status, "{sent:.200}");
        listener.command.until("a request was not taken");
    }
    assert!(world.entries(".").is_empty());

    let has_ipv6 = TcpListener::bind((Ipv6Addr::LOCALHOST, 0)).is_ok();
    let status = if has_ipv6 {
        Listener::send_to(
            (Ipv6Addr::LOCALHOST, listener.port).into(),
            &with("localhost", "[::1]:1"),
        )
    } else {
        listener.send(&with("chrome", "moz"))
    };
    assert_eq!(status, 200);
    // It has bound 127.0.0.1 alone, and not every address of this machine.
    #[cfg(target_os = "linux")]
    TcpListener::bind((Ipv4Addr::new(127, 0, 0, 2), listener.port)).unwrap();
    let second = world.judge(&format!("listen --port {}", listener.port));
    second.exits(3).says("choose another --port");
}
