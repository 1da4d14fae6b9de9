//! Just enough of a WebDriver client to use a page in headless Chromium as a person would.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::world::{World, as_text, is_root};

// WebDriver's codes for keys.
pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";
pub const END: &str = "\u{e010}";
pub const DOWN: &str = "\u{e015}";

const CHROMIUM_FLAGS: [&str; 9] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--window-size=1280,900",
];

/// A running chromedriver. Dropping it ends its browser too.
struct Driver(Child);

impl Driver {
    fn start(world: &World) -> Self {
        let mut command = world.command("chromedriver");
        command.arg("--port=0").env("TMPDIR", world.path(""));
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        Self(command.process_group(0).spawn().unwrap())
    }

    /// Waits for the line in which the driver names the port that it chose.
    fn read_port(&mut self) -> u16 {
        let output = BufReader::new(self.0.stdout.as_mut().unwrap());
        for line in output.lines().map_while(Result::ok) {
            if let Some((_, port)) = line.split_once("successfully on port ") {
                return port.trim_end_matches('.').parse().unwrap();
            }
        }
        panic!("chromedriver did not start");
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}

fn exchange(port: u16, path: &str, body: &str) -> io::Result<Value> {
    let mut stream = TcpStream::connect(("127.0.0.1", port))?;
    stream.set_read_timeout(Some(Duration::from_secs(120)))?;
    let headers = format!("Host: 127.0.0.1\r\nContent-Length: {}\r\n", body.len());
    let request = format!("POST {path} HTTP/1.1\r\n{headers}\r\n{body}");
    stream.write_all(request.as_bytes())?;

    let mut reply = BufReader::new(stream);
    for header in (&mut reply).lines() {
        if header?.is_empty() {
            break;
        }
    }
    // The connection stays open, so this reads one value and does not wait for the end.
    let mut deserializer = serde_json::Deserializer::from_reader(reply);
    Ok(Value::deserialize(&mut deserializer)?)
}

/// Sends a command that must succeed, and gives its value.
#[track_caller]
fn post(port: u16, path: &str, body: &Value) -> Value {
    let mut reply = exchange(port, path, &body.to_string()).unwrap();
    let value = reply["value"].take();
    assert!(
        value["error"].is_null(),
        "{path} {body}: {}",
        value["message"]
    );
    value
}

pub struct Browser {
    _driver: Driver,
    port: u16,
    session: String,
}

impl Browser {
    pub fn start(world: &World) -> Self {
        let mut driver = Driver::start(world);
        let port = driver.read_port();
        let mut flags = Vec::from(CHROMIUM_FLAGS);
        // Chromium refuses to start as root with its own sandbox.
        if is_root() {
            flags.push("--no-sandbox");
        }
        let wanted = json!({
            "goog:chromeOptions": {"args": flags},
            "goog:loggingPrefs": {"browser": "SEVERE"},
        });
        let request = json!({"capabilities": {"alwaysMatch": wanted}});
        let reply = post(port, "/session", &request);
        Self {
            _driver: driver,
            port,
            session: reply["sessionId"].as_str().unwrap().to_owned(),
        }
    }

    #[track_caller]
    fn send(&self, command: &str, body: Value) -> Value {
        let path = format!("/session/{}/{command}", self.session);
        post(self.port, &path, &body)
    }

    pub fn open(&self, page: &Path) {
        self.send("url", json!({"url": format!("file://{}", page.display())}));
    }

    pub fn address(&self) -> String {
        as_text(&self.evaluate("location.href"))
    }

    /// Loads an address afresh, as somebody does to whom it has been sent.
    pub fn visit(&self, address: &str) {
        self.send("url", json!({"url": "about:blank"}));
        self.send("url", json!({"url": address}));
    }

    /// `button` is `back`, `forward` or `refresh`.
    pub fn navigate(&self, button: &str) {
        self.send(button, json!({}));
        // The page hears of the new address only after the driver has.
        let wait = "requestAnimationFrame(() => setTimeout(arguments[0]))";
        self.send("execute/async", json!({"script": wait, "args": []}));
    }

    pub fn print(&self) {
        self.send("print", json!({}));
    }

    pub fn resize(&self, width: u32, height: u32) {
        let screen =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": true});
        let command = json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": screen});
        self.send("goog/cdp/execute", command);
    }

    /// Presses the mouse at one point of the window, and lets go of it at another.
    pub fn drag(&self, from: [i64; 2], to: [i64; 2]) {
        let move_to = |[x, y]: [i64; 2]| json!({"type": "pointerMove", "x": x, "y": y});
        let steps = [
            move_to(from),
            json!({"type": "pointerDown", "button": 0}),
            move_to(to),
            json!({"type": "pointerUp", "button": 0}),
        ];
        let mouse = json!({"type": "pointer", "id": "mouse", "actions": steps});
        self.send("actions", json!({"actions": [mouse]}));
    }

    /// The left, top, right and bottom of the first element that matches.
    #[track_caller]
    pub fn edges(&self, selector: &str) -> [i64; 4] {
        let element = format!("document.querySelector({})", json!(selector));
        let sides = "['left', 'top', 'right', 'bottom']";
        let edges =
            format!("{sides}.map((side) => Math.round({element}.getBoundingClientRect()[side]))");
        serde_json::from_value(self.evaluate(&edges)).unwrap()
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        let query = json!({"using": "css selector", "value": selector});
        let found = self.send("element", query);
        // The element's id is the object's only value.
        let id = found.as_object().unwrap().values().next().unwrap();
        let id = id.as_str().unwrap();
        self.send(&format!("element/{id}/click"), json!({}));
    }

    pub fn press(&self, keys: &str) {
        let mut strokes = Vec::new();
        for key in keys.chars() {
            strokes.push(json!({"type": "keyDown", "value": key}));
            strokes.push(json!({"type": "keyUp", "value": key}));
        }
        let keyboard = json!({"type": "key", "id": "keys", "actions": strokes});
        self.send("actions", json!({"actions": [keyboard]}));
    }

    #[track_caller]
    pub fn evaluate(&self, expression: &str) -> Value {
        let script = format!("return {expression}");
        self.send("execute/sync", json!({"script": script, "args": []}))
    }

    /// The text of each element that matches.
    #[track_caller]
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let elements = format!("[...document.querySelectorAll({})]", json!(selector));
        let texts = self.evaluate(&format!("{elements}.map((found) => found.textContent)"));
        serde_json::from_value(texts).unwrap()
    }

    pub fn prefer(&self, colour_scheme: &str) {
        let feature = json!({"name": "prefers-color-scheme", "value": colour_scheme});
        let command = json!({
            "cmd": "Emulation.setEmulatedMedia",
            "params": {"features": [feature]},
        });
        self.send("goog/cdp/execute", command);
    }

    /// Asserts that there was no exception, and no refused attempt to load anything.
    #[track_caller]
    pub fn assert_no_errors(&self) {
        assert_eq!(self.send("se/log", json!({"type": "browser"})), json!([]));
    }
}
