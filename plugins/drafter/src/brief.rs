//! What the client asks for: words, photographs and a lot.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use modeller_editor::Refusal;
use modeller_language::parse_length;
use modeller_model::rounded;
use serde_json::json;

use crate::picture::Image;
use crate::service::Part;

#[derive(Clone, Debug, Default)]
pub struct Brief {
    pub words: String,
    pub references: Vec<Reference>,
    pub site: Option<Lot>,
}

impl Brief {
    const MOST_CHARACTERS: usize = 20_000;
    pub(crate) const MOST_REFERENCES: usize = 8;

    pub(crate) fn check(&self) -> Result<(), Refusal> {
        if self.words.trim().is_empty() {
            return Err(Refusal::bad_argument("the brief is empty", "say in `brief` what the building is for"));
        }
        if self.words.chars().count() > Self::MOST_CHARACTERS {
            let message = format!("the brief is longer than {} characters", Self::MOST_CHARACTERS);
            return Err(Refusal::new("too-large", message, "keep what decides the design"));
        }
        if self.references.len() > Self::MOST_REFERENCES {
            let message = format!("there are more than {} reference photographs", Self::MOST_REFERENCES);
            return Err(Refusal::new("too-large", message, "keep those that show the most"));
        }
        Ok(())
    }

    /// As both models are given it. The words are quoted, so that they cannot pass for the loop's own.
    pub(crate) fn parts(&self) -> Vec<Part> {
        let mut parts = vec![Part::Text(format!("The brief, as a JSON string: {}", json!(self.words)))];
        parts.extend(self.site.iter().map(|lot| {
            let ring = json!(lot.ring);
            Part::Text(format!(
                "The lot is fixed, and the building must stand inside it. Its corners, in metres: {ring}"
            ))
        }));
        for (number, reference) in (1..).zip(&self.references) {
            parts
                .push(Part::Image(Image { name: format!("Reference photograph {number}"), ..reference.image.clone() }));
        }
        parts
    }
}

/// A photograph that the building should resemble.
#[derive(Clone, Debug)]
pub struct Reference {
    /// Its file's name, which no model is told.
    pub name: String,
    image: Image,
}

impl Reference {
    const MOST_BYTES: u64 = 32 << 20;

    /// Reads a PNG or JPEG file.
    pub fn read(path: &Path) -> Result<Self, Refusal> {
        let (shown, mut bytes) = (path.display(), Vec::new());
        let read = File::open(path).and_then(|file| file.take(Self::MOST_BYTES + 1).read_to_end(&mut bytes));
        let unread =
            |error| Refusal { hint: "check the photograph's path".into(), ..Refusal::cannot_read(&shown, &error) };
        if read.map_err(unread)? as u64 > Self::MOST_BYTES {
            let message = format!("`{shown}` holds more than {} MB", Self::MOST_BYTES >> 20);
            return Err(Refusal::new("too-large", message, "save it smaller"));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let image = Image::photograph(&name, &bytes).map_err(|error| {
            Refusal::bad_argument(
                format!("`{shown}` cannot be read as a photograph: {error}"),
                "give a PNG or JPEG file",
            )
        })?;
        Ok(Self { name, image })
    }
}

/// The outline of a site, in metres. It reads from `20x30`, from `0,0 20,0 20,30`, or from JSON pairs.
#[derive(Clone, Debug, PartialEq)]
pub struct Lot {
    ring: Vec<[f64; 2]>,
}

impl Lot {
    /// The line that declares it in a building.
    pub(crate) fn line(&self) -> String {
        json!({"t": "site", "id": "lot", "ring": self.ring}).to_string()
    }
}

impl FromStr for Lot {
    type Err = Refusal;

    fn from_str(words: &str) -> Result<Self, Refusal> {
        let refuse = |why: &str| {
            let hint = r#"give width by depth, as "20x30", or the corners in metres, as "0,0 20,0 20,30 0,24""#;
            Refusal::bad_argument(format!("the site is not an outline: {why}"), hint)
        };
        let length = |word: &str| {
            let metres = word.trim().parse().ok().or_else(|| parse_length(word.trim()).ok());
            let metres = metres.filter(|metres: &f64| metres.is_finite());
            metres.map(rounded).ok_or_else(|| refuse(&format!("`{}` is not a length", word.trim())))
        };
        let ring = match words.split_once(['x', 'X', '×']) {
            Some((width, depth)) => {
                let (width, depth) = (length(width)?, length(depth)?);
                vec![[0.0, 0.0], [width, 0.0], [width, depth], [0.0, depth]]
            }
            None => {
                let figures = words.split(|c: char| c.is_whitespace() || ",;[]()".contains(c));
                let figures = figures.filter(|word| !word.is_empty()).map(length).collect::<Result<Vec<_>, _>>()?;
                match figures.as_chunks() {
                    (corners @ [_, _, _, ..], []) => corners.to_vec(),
                    _ => return Err(refuse("it needs three or more corners, each with an x and a y")),
                }
            }
        };
        let lot = Self { ring };
        match modeller_compile::compile(&lot.line()).findings.iter().find(|finding| finding.is_blocking()) {
            Some(finding) => Err(refuse(&finding.message)),
            None => Ok(lot),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lot_reads_the_same_in_every_form() {
        let ring = [[0.0, 0.0], [20.0, 0.0], [20.0, 30.48], [0.0, 30.48]];
        for words in ["20x30.48", "20 m × 100'", "0,0 20,0 20,30.48 0,100'", "[[0,0],[20,0],[20,30.48],[0,30.48]]"] {
            assert_eq!(words.parse::<Lot>().unwrap().ring, ring, "{words}");
        }
    }

    #[test]
    fn what_encloses_no_ground_is_no_lot() {
        for words in ["", "garden", "20x", "20x0", "0,0 20,0", "0,0 20,0 20", "0,0 4,4 4,0 0,4", "nanx3", "1e9x1e9"] {
            assert_eq!(words.parse::<Lot>().unwrap_err().code, "bad-argument", "{words}");
        }
    }
}
