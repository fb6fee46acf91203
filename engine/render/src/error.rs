use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::{Bake, Size};

/// Why a picture or film could not be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("a picture cannot be {width} × {height} pixels")]
    Size { width: u32, height: u32 },
    #[error("an MP4 cannot be {width} × {height} pixels: H.264 needs an even width and height")]
    OddSize { width: u32, height: u32 },
    #[error("an MP4 cannot be {width} × {height} pixels: the encoder stops at 3840 × 2160")]
    VideoTooLarge { width: u32, height: u32 },
    #[error("a film cannot have {0} frames a second")]
    Rate(u32),
    #[error("there are no frames in {start}..{end}")]
    NoFrames { start: u32, end: u32 },
    #[error("there is no view called `{name}`")]
    UnknownView { name: String, known: Vec<String> },
    #[error("the camera {0}")]
    Camera(&'static str),
    #[error("`{}` is neither an .mp4 file nor a folder", .0.display())]
    UnknownFormat(PathBuf),
    #[error("this program was built without its H.264 encoder")]
    NoEncoder,
    #[error("the H.264 encoder failed: {0}")]
    Encoder(String),
    /// `kept` frames were written first, and can be played.
    #[error("the disk is full: `{}` has only its first {kept} frames", path.display())]
    DiskFull { path: PathBuf, kept: u32 },
    #[error("cannot write `{}`: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
}

impl Error {
    pub(crate) fn writing(path: &Path, kept: u32, source: io::Error) -> Self {
        match source.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Self::DiskFull { path: path.into(), kept },
            _ => Self::Write { path: path.into(), source },
        }
    }

    pub fn code(&self) -> &'static str {
        match self {
            Self::Size { .. } | Self::OddSize { .. } | Self::VideoTooLarge { .. } => "bad-size",
            Self::Rate(_) | Self::NoFrames { .. } | Self::Camera(_) | Self::UnknownFormat(_) => "bad-argument",
            Self::UnknownView { .. } => "unknown-view",
            Self::NoEncoder | Self::Encoder(_) => "encoder",
            Self::DiskFull { .. } => "disk-full",
            Self::Write { .. } => "cannot-write",
        }
    }

    pub fn hint(&self) -> String {
        match self {
            Self::Size { .. } => format!("give a width and a height from {} to {}", Size::LEAST, Size::MOST),
            Self::OddSize { width, height } => {
                format!("use {} × {}, or bake PNG frames to a folder", width & !1, height & !1)
            }
            Self::VideoTooLarge { .. } => "use a smaller size, or bake PNG frames to a folder".into(),
            Self::Rate(_) => format!("give `fps` from 1 to {}", Bake::FASTEST),
            Self::NoFrames { .. } => "give the first frame and the one after the last, as in 0..90".into(),
            Self::UnknownView { known, .. } => format!("use one of {}", known.join(", ")),
            Self::Camera(_) => "give an eye, a different target, and a field of view from 1 to 170 degrees".into(),
            Self::UnknownFormat(_) => "end the name with .mp4 for a video, or name a folder for PNG frames".into(),
            Self::NoEncoder | Self::Encoder(_) => "bake PNG frames to a folder instead".into(),
            Self::DiskFull { .. } => "make room, and bake the rest with `frames`".into(),
            Self::Write { .. } => "check that the folder exists and that you may write in it".into(),
        }
    }
}
