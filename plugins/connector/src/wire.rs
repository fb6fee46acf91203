//! One JSON-RPC message a line. Unlike rmcp's own transport, it answers a line that is not JSON.

use std::io::{self, BufRead, Read, Write};

use rmcp::RoleServer;
use rmcp::model::JsonRpcMessage;
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

const LONGEST_MESSAGE: usize = 16 << 20;
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

type Incoming = RxJsonRpcMessage<RoleServer>;

pub(crate) struct Wire(UnboundedReceiver<Incoming>);

impl Wire {
    pub fn on_standard_streams() -> Self {
        let (sender, receiver) = unbounded_channel();
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            while let Ok(Some(line)) = next_line(&mut input) {
                let is_open = match line {
                    Line::Message(message) => sender.send(*message).is_ok(),
                    Line::Faulty(reply) => write(&reply).is_ok(),
                    Line::Ignored => true,
                };
                if !is_open {
                    break;
                }
            }
        });
        Self(receiver)
    }
}

impl Transport<RoleServer> for Wire {
    type Error = io::Error;

    fn send(&mut self, item: TxJsonRpcMessage<RoleServer>) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(write(&item))
    }

    async fn receive(&mut self) -> Option<Incoming> {
        self.0.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write(message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    io::stdout().lock().write_all(&line)
}

enum Line {
    Message(Box<Incoming>),
    /// With the error that answers it.
    Faulty(Value),
    Ignored,
}

/// As much of a message as it takes to answer it.
#[derive(Default, Deserialize)]
struct Envelope {
    id: Option<Value>,
    method: Option<IgnoredAny>,
}

impl Envelope {
    fn refuse(self, code: i32, message: String) -> Line {
        // A notification is never answered.
        if self.id.is_none() && self.method.is_some() {
            return Line::Ignored;
        }
        Line::Faulty(json!({"jsonrpc": "2.0", "id": self.id, "error": {"code": code, "message": message}}))
    }
}

/// `None` at the end of the input.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut line = Vec::new();
    if input.take(LONGEST_MESSAGE as u64).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.len() == LONGEST_MESSAGE && !line.ends_with(b"\n") {
        // Clients may write the id last, so the rest is searched for it as it streams past.
        let mut rest = RestOfLine { input, has_ended: false };
        let envelope: Envelope = serde_json::from_reader(io::BufReader::new(line.chain(&mut rest))).unwrap_or_default();
        io::copy(&mut rest, &mut io::sink())?;
        return Ok(Some(
            envelope.refuse(INVALID_REQUEST, format!("a message holds at most {} MB", LONGEST_MESSAGE >> 20)),
        ));
    }
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
    Ok(Some(match serde_json::from_slice::<Incoming>(line) {
        _ if line.is_empty() => Line::Ignored,
        // This server asks nothing, so there is nothing that these could answer.
        Ok(JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_)) => Line::Ignored,
        Ok(message) => Line::Message(Box::new(message)),
        Err(error) => {
            let envelope: Envelope = serde_json::from_slice(line).unwrap_or_default();
            match error.is_data() {
                true => envelope.refuse(INVALID_REQUEST, "the line is not a JSON-RPC request".to_owned()),
                false => envelope.refuse(PARSE_ERROR, format!("the line cannot be read as JSON: {error}")),
            }
        }
    }))
}

struct RestOfLine<'a, R> {
    input: &'a mut R,
    has_ended: bool,
}

impl<R: BufRead> Read for RestOfLine<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let mut piece = Vec::new();
        let count = self.input.take(buffer.len() as u64).read_until(b'\n', &mut piece)?;
        self.has_ended = piece.ends_with(b"\n");
        buffer[..count].copy_from_slice(&piece);
        Ok(count)
    }
}
