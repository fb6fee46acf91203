use modeller_model::{Building, Film};

/// Why a film verb could not run.
#[derive(Debug, thiserror::Error)]
pub enum FilmError {
    #[error("there is no film `{name}`")]
    Unknown { name: String, known: Vec<String> },
    #[error("the building has {} films", known.len())]
    Ambiguous { known: Vec<String> },
    #[error("`{argument}` is {value}, which is out of range")]
    OutOfRange { argument: &'static str, value: String, allowed: String },
    #[error(transparent)]
    Render(#[from] modeller_render::Error),
}

impl FilmError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Unknown { .. } => "unknown-film",
            Self::Ambiguous { .. } => "missing-argument",
            Self::OutOfRange { .. } => "bad-argument",
            Self::Render(error) => error.code(),
        }
    }

    pub fn hint(&self) -> String {
        match self {
            Self::Unknown { known, .. } | Self::Ambiguous { known } => {
                format!("set `film` to one of: {}", known.join(", "))
            }
            Self::OutOfRange { allowed, .. } => format!("use {allowed}"),
            Self::Render(error) => error.hint(),
        }
    }

    /// Passes a value from `least` to `most`.
    pub(crate) fn unless_within<T>(argument: &'static str, value: T, least: T, most: T) -> Result<T, Self>
    where
        T: PartialOrd + std::fmt::Display,
    {
        match least <= value && value <= most {
            true => Ok(value),
            false => {
                Err(Self::OutOfRange { argument, value: value.to_string(), allowed: format!("{least} to {most}") })
            }
        }
    }
}

/// The film with this name, or the only one.
pub fn choose_film<'a>(building: &'a Building, name: Option<&str>) -> Result<&'a Film, FilmError> {
    let known = || building.films.iter().map(|film| film.id.to_string()).collect();
    match (name, building.films.as_slice()) {
        (None, [only]) => Ok(only),
        (None, _) => Err(FilmError::Ambiguous { known: known() }),
        (Some(name), films) => films
            .iter()
            .find(|film| film.id == name)
            .ok_or_else(|| FilmError::Unknown { name: name.into(), known: known() }),
    }
}
