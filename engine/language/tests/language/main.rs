mod bays;
mod edits;
mod fuzz;
mod grid;
mod merging;
mod reading;
mod reference;

use modeller_language::{Document, STARTER};

fn cottage() -> Document {
    Document::parse(STARTER)
}

/// The cottage with more lines.
fn cottage_and(lines: &str) -> Document {
    Document::parse(format!("{STARTER}{lines}\n"))
}

/// The document that an edit's text makes, which must be sound.
#[track_caller]
fn sound(text: String) -> Document {
    let document = Document::parse(text);
    assert_eq!(document.findings(), []);
    document
}

#[track_caller]
fn line<'a>(document: &'a Document, id: &str) -> &'a str {
    document.line_text(document.line_of(id).unwrap_or_else(|| panic!("no `{id}` in {}", document.text())))
}
