//! The record of every call and its reply.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use modeller_editor::{Call, Origin, Refusal};
use serde_json::{Map, Value};

pub(crate) struct Log {
    file: File,
    path: PathBuf,
}

impl Log {
    pub fn open(call: &Call, name: String) -> Result<Self, Refusal> {
        Ok(Self { file: call.log_file(&name)?, path: call.path(&name)? })
    }

    /// Keeps an agent from rewriting its own record.
    pub fn guard(&self, origin: &Origin, arguments: &Map<String, Value>) -> Result<(), Refusal> {
        let mut paths = ["file", "out", "into"].into_iter().filter_map(|name| arguments.get(name)?.as_str());
        match paths.find(|path| origin.resolve(path.as_ref()).is_ok_and(|path| path == self.path)) {
            Some(path) => {
                Err(Refusal::new("protected", format!("`{path}` is the connector's log"), "choose another name"))
            }
            None => Ok(()),
        }
    }

    /// `reply` is JSON. A call has happened by now, so a failure here can only be reported.
    pub fn add(&self, tool: &str, arguments: &Value, reply: &str) {
        let time = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
        let line = format!(
            "{{\"time\":{time:.3},\"tool\":{},\"arguments\":{arguments},\"reply\":{reply}}}\n",
            Value::from(tool)
        );
        if let Err(error) = (&self.file).write_all(line.as_bytes()) {
            let _ = writeln!(std::io::stderr(), "cannot write the log `{}`: {error}", self.path.display());
        }
    }
}
