//! How much a building file may hold. Each limit is far above any real building.

/// Bytes in a file.
pub const FILE_BYTES: usize = 64 << 20;
/// Bytes in a line.
pub const LINE_BYTES: usize = 1 << 20;
/// Entities, counting each copy and each storey that one repeats on.
pub const ENTITIES: usize = 1_000_000;
/// Faulty lines that are explained before the file is refused as a whole.
pub const FAULTY_LINES: usize = 10_000;
/// Metres in any length, and from the origin to any point.
pub const LENGTH: f64 = 100_000.0;
/// Metres in the smallest thickness or width.
pub const SMALLEST: f64 = 0.001;
/// The largest `count`, and the items in any list.
pub const COUNT: usize = 10_000;
pub const STOREYS: usize = 1_000;
/// Characters in an id or a name.
pub const NAME: usize = 400;
/// The newest `format` that this program reads.
pub const FORMAT: u32 = 1;
