//! Splits a text into the lines that say something, and gives each a distinct id.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use modeller_model::Id;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::de::IgnoredAny;

use super::Document;
use crate::limits;
use crate::line::{self, Statement};

/// A line that declares something, or tries to.
#[derive(Clone, Debug)]
pub struct Row {
    /// Counted from 1.
    pub number: u32,
    /// In the text, without the line end.
    pub span: Range<usize>,
    pub statement: Arc<Statement>,
    /// The statement's id, with `~2`, `~3`, … after it if an earlier line has that.
    pub id: Id,
}

/// Each line that is not empty, with its number. A line ends at LF, CRLF or CR.
fn lines(text: &str) -> Vec<(u32, Range<usize>)> {
    let (mut lines, mut start, mut number) = (Vec::new(), 0, 1);
    for end in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]) {
        if end > start {
            lines.push((number, start..end));
        }
        number += u32::from(!text.as_bytes()[end..].starts_with(b"\r\n"));
        start = end + 1;
    }
    join_spread_objects(text, &mut lines);
    lines
}

/// Makes one line of each object that is spread over several, as pretty-printers leave them.
fn join_spread_objects(text: &str, lines: &mut Vec<(u32, Range<usize>)>) {
    // Each try may read a long way, so a file that is full of cut-off lines soon gets no more.
    let (mut tries_left, mut joined_to) = (100, 0);
    lines.retain_mut(|(_, span)| {
        let (is_kept, line) = (span.start >= joined_to, text[span.clone()].trim_ascii());
        if is_kept && tries_left > 0 && line.starts_with('{') && !line.ends_with('}') {
            let rest = &text[span.start..text.floor_char_boundary(span.start + limits::LINE_BYTES)];
            let mut objects = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
            if objects.next().is_some_and(|object| object.is_ok()) {
                let end = span.start + objects.byte_offset();
                span.end = text[end..].find(['\n', '\r']).map_or(text.len(), |more| end + more);
                joined_to = span.end;
            } else {
                tries_left -= 1;
            }
        }
        is_kept
    });
}

pub fn read(text: &str, before: Option<&Document>) -> Vec<Row> {
    const LINES_A_TASK: usize = 512;
    let lines = lines(text);
    let mut statements: Vec<Option<Arc<Statement>>> = vec![None; lines.len()];
    let unread = before.map_or(0..lines.len(), |before| reuse(text, &lines, before, &mut statements));
    // Batches keep the point where a hopeless file is given up on the same at any thread count.
    let faulty = AtomicUsize::new(0);
    for start in unread.clone().step_by(limits::FAULTY_LINES) {
        let batch = start..unread.end.min(start + limits::FAULTY_LINES);
        let read = |(statement, (_, span)): (&mut Option<Arc<Statement>>, &(u32, Range<usize>))| {
            *statement = statement.take().or_else(|| line::read(&text[span.clone()]).map(Arc::new));
            if statement.as_ref().is_some_and(|statement| statement.entity.is_none()) {
                faulty.fetch_add(1, Ordering::Relaxed);
            }
        };
        if batch.len() < LINES_A_TASK {
            statements[batch.clone()].iter_mut().zip(&lines[batch]).for_each(read);
        } else {
            statements[batch.clone()].par_iter_mut().zip(&lines[batch]).with_min_len(LINES_A_TASK).for_each(read);
        }
        if faulty.load(Ordering::Relaxed) > limits::FAULTY_LINES {
            break;
        }
    }
    let row = |((number, span), statement): ((u32, Range<usize>), Option<Arc<Statement>>)| {
        statement.map(|statement| Row { number, span, id: statement.id.clone(), statement })
    };
    lines.into_iter().zip(statements).filter_map(row).collect()
}

/// Fills in the statements that `before` has already read. Outside the range that it returns, a line
/// with no statement says nothing.
fn reuse(
    text: &str,
    lines: &[(u32, Range<usize>)],
    before: &Document,
    statements: &mut [Option<Arc<Statement>>],
) -> Range<usize> {
    let (mut new, mut old) = (0..lines.len(), 0..before.rows.len());
    // Takes a line if it is the given row again or says nothing, and tells whether the row is used up.
    let mut take = |line: usize, row: usize| {
        let text = &text[lines[line].1.clone()];
        if text == before.row_text(row) {
            statements[line] = Some(before.rows[row].statement.clone());
            Some(1)
        } else {
            line::is_silent(text).then_some(0)
        }
    };
    while !new.is_empty()
        && !old.is_empty()
        && let Some(used) = take(new.start, old.start)
    {
        (new.start, old.start) = (new.start + 1, old.start + used);
    }
    while !new.is_empty()
        && !old.is_empty()
        && let Some(used) = take(new.end - 1, old.end - 1)
    {
        (new.end, old.end) = (new.end - 1, old.end - used);
    }
    let known: FxHashMap<&str, usize> = old.map(|row| (before.row_text(row), row)).collect();
    for line in new.clone() {
        statements[line] = known.get(&text[lines[line].1.clone()]).map(|&row| before.rows[row].statement.clone());
    }
    new
}

/// Makes the rows' ids distinct, and indexes them. An id that is written out wins over a derived one.
pub fn name(rows: &mut [Row]) -> FxHashMap<Id, usize> {
    let mut declared = FxHashMap::with_capacity_and_hasher(rows.len(), Default::default());
    let mut repeats: FxHashMap<Id, u32> = FxHashMap::default();
    for named in [true, false] {
        for (index, row) in rows.iter_mut().enumerate().filter(|(_, row)| row.statement.is_named == named) {
            while *declared.entry(row.id.clone()).or_insert(index) != index {
                let count = repeats.entry(row.statement.id.clone()).or_insert(1);
                *count += 1;
                row.id = format!("{}~{count}", row.statement.id).into();
            }
        }
    }
    declared
}
