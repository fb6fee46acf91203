//! What the window keeps between runs: a person's choices, and work that was never saved.

mod preferences;
mod recovery;

use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

pub use preferences::{Dock, Layout, Preferences, Side};
pub use recovery::{Recovery, Unsaved};

fn replace(path: &Path, value: &impl serde::Serialize) -> io::Result<()> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(ron::to_string(value).map_err(io::Error::other)?.as_bytes())?;
    file.commit()
}

fn read<T: serde::de::DeserializeOwned>(path: &Path) -> Option<T> {
    ron::from_str(&std::fs::read_to_string(path).ok()?).ok()
}
