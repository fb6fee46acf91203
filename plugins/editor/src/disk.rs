//! Reading, locking and replacing files, so that a file is always whole and no writer loses an edit.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use atomic_write_file::AtomicWriteFile;
use modeller_model::Progress;

/// What changes whenever a file does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// The inode and the time of its last change, which a copy cannot preserve.
    #[cfg(unix)]
    identity: (u64, i64, i64),
}

impl Stamp {
    /// `None` for a file that is not there.
    pub fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let about = fs::metadata(path).ok()?;
        Some(Self {
            length: about.len(),
            modified: about.modified().ok(),
            #[cfg(unix)]
            identity: (about.ino(), about.ctime(), about.ctime_nsec()),
        })
    }
}

/// Reads an ordinary file of at most `limit` bytes. A pipe or device could block or never end.
pub(crate) fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let about = ordinary(fs::metadata(path)?)?;
    if about.len() > limit {
        let message = format!("it holds {} MB, and the limit is {} MB", about.len() >> 20, limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    fs::read(path)
}

fn ordinary(about: Metadata) -> io::Result<Metadata> {
    match about {
        about if about.is_file() => Ok(about),
        about if about.is_dir() => Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder")),
        _ => Err(io::Error::other("it is not an ordinary file")),
    }
}

/// Bytes that are on disk, ready to take a file's place. Dropping it leaves the file as it was.
pub(crate) struct Replacement(AtomicWriteFile);

impl Replacement {
    /// `path` holds no symbolic link, since the link itself would be replaced.
    pub fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        may_replace(path)?;
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        Ok(Self(file))
    }

    pub fn commit(self) -> io::Result<()> {
        self.0.commit()
    }
}

/// Renaming needs only the folder's permission, so the file's own is checked here.
pub(crate) fn may_replace(path: &Path) -> io::Result<()> {
    match fs::metadata(path).ok().map(ordinary).transpose()? {
        Some(about) if about.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is marked read-only"))
        }
        _ => Ok(()),
    }
}

pub(crate) fn make_folder_for(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Replacement::new(path, bytes)?.commit()
}

/// Keeps other writers of one file waiting. It is held on a file beside that one, since the file
/// itself is replaced. The system lets go of it if the process dies.
pub(crate) struct Lock {
    path: PathBuf,
    _held: File,
}

impl Lock {
    const PATIENCE: Duration = Duration::from_secs(120);
    const RETRY: Duration = Duration::from_millis(2);

    pub fn take(guarded: &Path, progress: &dyn Progress) -> io::Result<Self> {
        let mut name = OsString::from(".");
        name.push(guarded.file_name().unwrap_or_default());
        name.push(".lock");
        let path = guarded.with_file_name(name);
        let began = Instant::now();
        loop {
            if fs::symlink_metadata(&path).is_ok_and(|about| !about.is_file()) {
                return Err(io::Error::other(format!("`{}` is in the way of its lock", path.display())));
            }
            let file = File::options().append(true).create(true).open(&path)?;
            match file.try_lock() {
                Ok(()) if !was_removed(&file)? => return Ok(Self { path, _held: file }),
                Err(fs::TryLockError::Error(error)) => return Err(error),
                _ if progress.is_cancelled() => return Err(io::Error::new(io::ErrorKind::Interrupted, "cancelled")),
                _ if began.elapsed() > Self::PATIENCE => {
                    return Err(io::Error::new(io::ErrorKind::TimedOut, "another program is still editing it"));
                }
                _ => std::thread::sleep(Self::RETRY),
            }
        }
    }
}

/// Whether the last holder tidied the file away between our opening it and locking it.
#[cfg(unix)]
fn was_removed(file: &File) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) == 0)
}

#[cfg(not(unix))]
fn was_removed(_: &File) -> io::Result<bool> {
    Ok(false)
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Elsewhere a waiter could not tell that it had gone. One left behind does no harm.
        if cfg!(unix) {
            let _ = fs::remove_file(&self.path);
        }
    }
}
