//! Just enough of a WebDriver client to use a page in headless Chromium as a person would.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::world::World;

pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";
pub const END: &str = "\u{e010}";
pub const DOWN: &str = "\u{e015}";

pub struct Browser {
    driver: Child,
    port: u16,
    session: String,
}

impl Browser {
    pub fn start(world: &World) -> Self {
        let mut command = world.command("chromedriver");
        command
            .arg("--port=0")
            .env("TMPDIR", world.path(""))
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut browser = Self {
            driver: command.process_group(0).spawn().unwrap(),
            port: 0,
            session: String::new(),
        };
        let mut lines = BufReader::new(browser.driver.stdout.as_mut().unwrap())
            .lines()
            .map_while(Result::ok);
        let port = lines.find_map(|line| {
            line.split_once("successfully on port ")?
                .1
                .trim_end_matches('.')
                .parse()
                .ok()
        });
        browser.port = port.expect("chromedriver starts");
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
            --disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1280,900";
        // Chromium refuses to start as root with its own sandbox.
        let flags: Vec<_> = flags
            .split(' ')
            .chain(
                rustix::process::geteuid()
                    .is_root()
                    .then_some("--no-sandbox"),
            )
            .collect();
        let wanted = json!({"goog:chromeOptions": {"args": flags}, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session = format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    fn exchange(&self, path: &str, body: &str) -> io::Result<Value> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port))?;
        stream.set_read_timeout(Some(Duration::from_secs(120)))?;
        let head = format!(
            "POST /session{}{path} HTTP/1.1\r\nHost: 127.0.0.1",
            self.session
        );
        stream.write_all(
            format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes(),
        )?;
        let mut reply = BufReader::new(stream);
        reply
            .by_ref()
            .lines()
            .map_while(Result::ok)
            .find(String::is_empty);
        Ok(serde::Deserialize::deserialize(
            &mut serde_json::Deserializer::from_reader(reply),
        )?)
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Value {
        let value = self.exchange(path, &body.to_string()).unwrap()["value"].take();
        assert!(
            value["error"].is_null(),
            "{path} {body}: {}",
            value["message"]
        );
        value
    }

    pub fn open(&self, page: &Path) {
        self.post("/url", json!({"url": format!("file://{}", page.display())}));
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        let found = self.post(
            "/element",
            json!({"using": "css selector", "value": selector}),
        );
        let id = found
            .as_object()
            .unwrap()
            .values()
            .next()
            .unwrap()
            .as_str()
            .unwrap();
        self.post(&format!("/element/{id}/click"), json!({}));
    }

    pub fn press(&self, keys: &str) {
        let strokes = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key})));
        self.post(
            "/actions",
            json!({"actions": [{"type": "key", "id": "keys", "actions": Value::from_iter(strokes)}]}),
        );
    }

    #[track_caller]
    pub fn evaluate(&self, expression: &str) -> Value {
        self.post(
            "/execute/sync",
            json!({"script": format!("return {expression}"), "args": []}),
        )
    }

    /// The text of each element that matches.
    #[track_caller]
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let texts = format!(
            "[...document.querySelectorAll({})].map((found) => found.textContent)",
            json!(selector)
        );
        serde_json::from_value(self.evaluate(&texts)).unwrap()
    }

    pub fn prefer(&self, colour_scheme: &str) {
        let features =
            json!({"features": [{"name": "prefers-color-scheme", "value": colour_scheme}]});
        self.post(
            "/goog/cdp/execute",
            json!({"cmd": "Emulation.setEmulatedMedia", "params": features}),
        );
    }

    /// No exception, and no refused attempt to load anything.
    #[track_caller]
    pub fn assert_no_errors(&self) {
        assert_eq!(self.post("/se/log", json!({"type": "browser"})), json!([]));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let group = rustix::process::Pid::from_child(&self.driver);
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
        let _ = self.driver.wait();
    }
}
