//! The saved stream: one event a line.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use modeller_editor::Refusal;

use crate::Event;

const MOST_BYTES: u64 = 256 << 20;

/// In one write, so that the log is whole after each event.
pub(crate) fn append(file: &mut File, event: &Event) -> io::Result<()> {
    file.write_all((serde_json::to_string(event)? + "\n").as_bytes())
}

/// Reads a saved log. A line that was cut off, as when a job is killed, is left out.
pub fn replay(path: &Path) -> Result<Vec<Event>, Refusal> {
    const HINT: &str = "give a file that `draft --events` wrote";
    let (shown, mut bytes) = (path.display(), Vec::new());
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| Refusal { hint: HINT.into(), ..Refusal::cannot_read(&shown, &error) })? as u64 > MOST_BYTES
    {
        return Err(Refusal::new("too-large", format!("`{shown}` holds more than {} MB", MOST_BYTES >> 20), HINT));
    }
    let mut events = Vec::new();
    for (number, line) in (1..).zip(bytes.split(|&byte| byte == b'\n')) {
        match serde_json::from_slice(line) {
            Ok(event) => events.push(event),
            Err(error) if error.is_eof() => {}
            Err(_) => return Err(Refusal::bad_argument(format!("line {number} of `{shown}` is not an event"), HINT)),
        }
    }
    match events.first() {
        Some(Event::Started { .. }) => Ok(events),
        _ => Err(Refusal::bad_argument(format!("`{shown}` does not begin with a job's start"), HINT)),
    }
}
