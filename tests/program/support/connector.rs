//! A small client of the connector that speaks JSON-RPC itself.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use super::Folder;

pub struct Connector {
    process: Child,
    output: BufReader<ChildStdout>,
    last_id: u64,
}

/// A tool's result.
#[derive(Debug)]
pub struct Told {
    pub is_error: bool,
    pub text: String,
    pub reply: Value,
    pub images: Vec<String>,
}

impl Told {
    pub fn refusal(&self) -> &str {
        assert_eq!(self.is_error, self.reply.get("error").is_some());
        self.reply["error"]["code"].as_str().unwrap_or_default()
    }
}

impl Connector {
    /// Starts it with no handshake.
    pub fn start(folder: &Folder, options: Value) -> Self {
        let mut process = folder.command("mcp", &options).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(process.stdout.take().unwrap()), process, last_id: 0 }
    }

    /// Starts it as a client does that still sends `initialize`.
    pub fn open(folder: &Folder, options: Value) -> Self {
        let mut connector = Self::start(folder, options);
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        assert_eq!(connector.ask("initialize", hello)["result"]["protocolVersion"], "2025-06-18");
        connector.notify("notifications/initialized", json!({}));
        connector
    }

    pub fn write(&mut self, line: &str) {
        self.process.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    pub fn next(&mut self) -> Value {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap_or_else(|_| panic!("the connector wrote `{line}`"))
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Returns the request's id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.write(&json!({"jsonrpc": "2.0", "method": method, "params": params, "id": self.last_id}).to_string());
        self.last_id
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        std::iter::repeat_with(|| self.next()).find(|message| message["id"] == id).unwrap()
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.ask("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
    }

    pub fn call(&mut self, verb: &str, arguments: Value) -> Told {
        let message = self.ask("tools/call", json!({"name": verb.replace('-', "_"), "arguments": arguments}));
        let content = message["result"]["content"].as_array().unwrap_or_else(|| panic!("{message}"));
        let text = content[0]["text"].as_str().unwrap().to_owned();
        let images = content.iter().filter_map(|part| part["data"].as_str()).map(str::to_owned).collect();
        Told {
            is_error: message["result"]["isError"] == true,
            reply: serde_json::from_str(&text).unwrap(),
            text,
            images,
        }
    }

    /// Its resident memory, where the system tells.
    pub fn kilobytes(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?.parse().ok()
    }

    /// Closes its input, and says whether it then ended well.
    pub fn close(&mut self) -> bool {
        self.process.stdin.take();
        self.process.wait().unwrap().success()
    }
}

impl Drop for Connector {
    fn drop(&mut self) {
        self.close();
    }
}
