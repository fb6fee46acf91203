use crate::LARGEST_FILE;

/// Why an IFC file was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("this is not an IFC file: {0}")]
    NotIfc(String),
    #[error("the file's schema is `{0}`; only IFC2x3, IFC4 and IFC4x3 can be read")]
    Schema(String),
    #[error("the IFC file is cut off: it stops after {0} bytes, without its closing `END-ISO-10303-21;`")]
    CutOff(usize),
    #[error("the IFC file is damaged: {0}")]
    Damaged(String),
    #[error("the IFC file is too large: {0}")]
    TooLarge(String),
    #[error("the IFC file holds nothing that can be built: {0}")]
    Empty(String),
    #[error("reading was cancelled")]
    Cancelled,
}

impl Error {
    /// For a file of more than [`LARGEST_FILE`] bytes.
    pub fn too_large(bytes: u64) -> Self {
        Self::TooLarge(format!("it holds {} MiB, and the limit is {} MiB", bytes.div_ceil(1 << 20), LARGEST_FILE >> 20))
    }

    /// A stable name for replies.
    pub fn code(&self) -> &'static str {
        match self {
            Self::NotIfc(_) | Self::Schema(_) => "not-ifc",
            Self::CutOff(_) => "cut-off",
            Self::Damaged(_) => "bad-ifc",
            Self::TooLarge(_) => "too-large",
            Self::Empty(_) => "empty-ifc",
            Self::Cancelled => "cancelled",
        }
    }

    pub fn hint(&self) -> &'static str {
        match self {
            Self::NotIfc(_) | Self::Schema(_) => "export the model as .ifc or .ifczip, in IFC2x3, IFC4 or IFC4x3",
            Self::CutOff(_) | Self::Damaged(_) => "copy or export the file again",
            Self::TooLarge(_) => "export the model in parts, by discipline or by wing, and link each",
            Self::Empty(_) => "export it from a 3D view that shows the building",
            Self::Cancelled => "open the file again",
        }
    }
}
