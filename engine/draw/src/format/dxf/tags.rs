//! The file's syntax: a group code on one line, and its value on the next.

use std::fmt::{self, Display, Write};

use modeller_geometry::DVec2;

/// What a record is known by. Each is used once in a file.
#[derive(Clone, Copy)]
pub(super) struct Handle(u32);

impl Handle {
    pub const NONE: Self = Self(0);
}

impl Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:X}", self.0)
    }
}

pub(super) struct Tags {
    pub text: String,
    /// The file's units to a metre.
    per_metre: f64,
    handles: u32,
}

impl Tags {
    pub fn new(per_metre: f64) -> Self {
        Self { text: String::new(), per_metre, handles: 0 }
    }

    pub fn handle(&mut self) -> Handle {
        self.handles += 1;
        Handle(self.handles)
    }

    pub fn tag(&mut self, code: u16, value: impl Display) -> &mut Self {
        writeln!(self.text, "{code:3}\n{value}").expect("writing to a string cannot fail");
        self
    }

    pub fn numbers(&mut self, tags: &[(u16, f64)]) -> &mut Self {
        tags.iter().fold(self, |all, &(code, value)| all.tag(code, value))
    }

    pub fn length(&mut self, code: u16, metres: f64) -> &mut Self {
        self.tag(code, (metres * self.per_metre * 1e3).round() / 1e3 + 0.0)
    }

    pub fn flat(&mut self, code: u16, point: DVec2) -> &mut Self {
        self.length(code, point.x).length(code + 10, point.y)
    }

    pub fn point(&mut self, code: u16, point: DVec2) -> &mut Self {
        self.flat(code, point).tag(code + 20, 0)
    }

    /// Starts a record.
    pub fn record(&mut self, kind: &str, handle: Handle, owner: Handle) -> &mut Self {
        self.tag(0, kind).tag(if kind == "DIMSTYLE" { 105 } else { 5 }, handle).tag(330, owner)
    }

    /// Starts an entity of a block, up to the end of what all entities have.
    pub fn entity(&mut self, kind: &str, block: Handle, layer: &str) -> &mut Self {
        let handle = self.handle();
        self.record(kind, handle, block).tag(100, "AcDbEntity").tag(8, layer)
    }

    pub fn section(&mut self, name: &str, contents: impl FnOnce(&mut Self)) {
        contents(self.tag(0, "SECTION").tag(2, name));
        self.tag(0, "ENDSEC");
    }

    /// A table of named rows of one class. Gives the rows' handles.
    pub fn table<T>(
        &mut self,
        (kind, class): (&str, &str),
        rows: &[(&str, T)],
        write: impl Fn(&mut Self, &T),
    ) -> Vec<Handle> {
        let table = self.handle();
        self.tag(0, "TABLE").tag(2, kind).tag(5, table).tag(330, Handle::NONE);
        self.tag(100, "AcDbSymbolTable").tag(70, rows.len().min(i16::MAX as usize));
        if kind == "DIMSTYLE" {
            self.tag(100, "AcDbDimStyleTable");
        }
        let row = |(name, row): &(&str, T)| {
            let handle = self.handle();
            self.record(kind, handle, table).tag(100, "AcDbSymbolTableRecord");
            write(self.tag(100, format_args!("AcDb{class}TableRecord")).tag(2, name).tag(70, 0), row);
            handle
        };
        let handles = rows.iter().map(row).collect();
        self.tag(0, "ENDTAB");
        handles
    }
}
