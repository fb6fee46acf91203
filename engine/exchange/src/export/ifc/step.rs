//! Writes STEP text.

use std::fmt::{self, Display, Write};
use std::rc::Rc;

use itertools::Itertools;
use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::lite::{Class, Slot, SlotKind};

const SEAL: &str = "Written by modeller; checksum ";
const DATA: &str = "\nDATA;\n";

/// A record that has been written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ref(u32);

impl Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// Attributes by name, each already written out. Of two with one name, the first counts.
pub type Fields = Vec<(&'static str, String)>;

#[derive(Default)]
pub struct StepWriter {
    data: String,
    count: u32,
    shared: FxHashMap<String, Ref>,
    slots: FxHashMap<String, Rc<[Slot]>>,
}

impl StepWriter {
    /// `record` is what follows the `=`.
    pub fn add(&mut self, record: impl Display) -> Ref {
        self.begin();
        writeln!(self.data, "{record};").expect("a string can be written to");
        Ref(self.count)
    }

    /// The one record that reads so.
    pub fn shared(&mut self, record: String) -> Ref {
        self.shared.get(&record).copied().unwrap_or_else(|| {
            let added = self.add(&record);
            self.shared.insert(record, added);
            added
        })
    }

    pub fn slots(&mut self, class: &str) -> Rc<[Slot]> {
        if !self.slots.contains_key(class) {
            self.slots.insert(class.into(), Class::named(class).ifc4_slots().into());
        }
        self.slots[class].clone()
    }

    /// A record of any IFC4 class. Fields that the class lacks are ignored.
    pub fn record(&mut self, class: &str, fields: &[(&str, String)]) -> Ref {
        let value = |slot: &Slot| match fields.iter().find(|(name, _)| *name == slot.name) {
            Some((_, value)) => value.as_str(),
            None if !slot.optional && slot.kind == SlotKind::Keyword => ".NOTDEFINED.",
            None if !slot.optional && slot.kind == SlotKind::Text => "''",
            None => "$",
        };
        let slots = self.slots(class);
        let start = self.begin();
        self.data.push_str(class);
        self.data[start..].make_ascii_uppercase();
        for (slot, before) in slots.iter().zip(std::iter::once('(').chain(std::iter::repeat(','))) {
            self.data.push(before);
            self.data.push_str(value(slot));
        }
        self.data.push_str(");\n");
        Ref(self.count)
    }

    /// Numbers the next record, and gives the place where its text starts.
    fn begin(&mut self) -> usize {
        self.count += 1;
        write!(self.data, "#{}=", self.count).expect("a string can be written to");
        self.data.len()
    }

    /// The whole file. Its date is fixed, so that equal buildings give equal bytes.
    pub fn finish(self, name: &str) -> Vec<u8> {
        let mut data = self.data;
        data.insert_str(0, DATA);
        data.push_str("ENDSEC;\nEND-ISO-10303-21;\n");
        let (name, seal, program) =
            (text(name), checksum(data.as_bytes()), concat!("modeller ", env!("CARGO_PKG_VERSION")));
        let header = format!(
            "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION(('ViewDefinition [DesignTransferView]','{SEAL}{seal}'),'2;1');\n\
             FILE_NAME({name},'1970-01-01T00:00:00',(''),(''),'{program}','{program}','');\nFILE_SCHEMA(('IFC4'));\nENDSEC;"
        );
        data.insert_str(0, &header);
        data.into_bytes()
    }
}

fn checksum(data: &[u8]) -> String {
    blake3::hash(data).to_hex()[..16].into()
}

/// Whether this program wrote an IFC file, and no other has changed it since.
pub fn is_own_export(ifc: &[u8]) -> bool {
    let sealed = |start: usize| {
        let (header, data) = ifc.split_at(start);
        let at = memmem::find(header, SEAL.as_bytes())? + SEAL.len();
        Some(header[at..].starts_with(checksum(data).as_bytes()))
    };
    memmem::find(ifc, DATA.as_bytes()).and_then(sealed).unwrap_or(false)
}

/// A quoted string, with everything but plain ASCII escaped.
pub fn text(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('\'');
    for letter in text.chars() {
        match letter {
            '\'' | '\\' => quoted.extend([letter; 2]),
            ' '..='~' => quoted.push(letter),
            ..='\u{ffff}' => quoted += &format!("\\X2\\{:04X}\\X0\\", letter as u32),
            _ => quoted += &format!("\\X4\\{:08X}\\X0\\", letter as u32),
        }
    }
    quoted + "'"
}

/// A STEP real always has a decimal point.
pub fn real(value: f64) -> String {
    // Most are whole millionths, which are far quicker to write as integers.
    let millionths = (value.abs() * 1e6).round();
    if millionths < 1e15 && millionths / 1e6 == value.abs() {
        let (sign, millionths) = (if value < 0.0 { "-" } else { "" }, millionths as u64);
        let mut written = format!("{sign}{}.{:06}", millionths / 1_000_000, millionths % 1_000_000);
        written.truncate(written.trim_end_matches('0').len());
        return written;
    }
    let written = value.to_string();
    if written.contains('.') { written } else { written + "." }
}

pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    format!("({})", items.into_iter().format(","))
}
