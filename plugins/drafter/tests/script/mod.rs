//! A chat service on loopback that says what it is told to. No model is behind it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub struct Asked {
    /// The request line and the headers.
    pub head: String,
    /// Null for a GET.
    pub body: Value,
}

#[derive(Clone, Debug)]
pub struct Said {
    pub status: u16,
    /// Whole lines.
    pub headers: String,
    pub body: Value,
}

impl Said {
    pub fn new(status: u16, body: Value) -> Self {
        Self { status, headers: String::new(), body }
    }

    /// A reply that makes these calls, each a name and its arguments. It costs a cent.
    pub fn calls(calls: &Value) -> Self {
        let call = |(place, call): (usize, &Value)| {
            let function = json!({"name": call[0], "arguments": call[1].to_string()});
            json!({"id": format!("call-{place}"), "type": "function", "function": function})
        };
        let calls: Vec<_> = calls.as_array().unwrap().iter().enumerate().map(call).collect();
        let usage = json!({"prompt_tokens": 1000, "completion_tokens": 100, "cost": 0.01});
        Self::new(200, json!({"choices": [{"message": {"role": "assistant", "tool_calls": calls}}], "usage": usage}))
    }
}

/// A job of two rounds: scheme; write and look, evaluate, crit; edit and look, evaluate, crit.
pub fn studio() -> Vec<Value> {
    serde_json::from_str(include_str!("studio.json")).unwrap()
}

/// Serves for as long as the process lives, and returns the base URL.
pub fn serve(answer: impl Fn(Asked) -> Said + Send + Sync + 'static) -> String {
    let (listener, answer) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(answer));
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let answer = answer.clone();
            std::thread::spawn(move || exchange(&stream, &*answer));
        }
    });
    url
}

fn exchange(mut stream: &TcpStream, answer: &dyn Fn(Asked) -> Said) -> io::Result<()> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head)? > "\r\n".len() {}
    let length = head.lines().find_map(|line| line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let Said { status, headers, body } =
        answer(Asked { head, body: serde_json::from_slice(&body).unwrap_or_default() });
    let body = body.to_string();
    write!(
        stream,
        "HTTP/1.1 {status} Scripted\r\nConnection: close\r\nContent-Length: {}\r\n{headers}\r\n{body}",
        body.len()
    )
}
