//! Moves, adds, renames and removes grid lines.

use modeller_geometry::tolerance;
use modeller_model::{Axis, Id, metres};
use serde_json::{Value, json};

use super::EditError;
use super::patch::Patch;
use crate::tokens::Tokens;
use crate::value::{LineName, lengthened, number, offset_of, written_offset};
use crate::{Document, Entity, Grid, limits};

/// A grid line, where it is declared.
#[derive(Clone, Copy)]
pub(super) struct Declared<'a> {
    pub row: usize,
    pub grid: &'a Grid,
    pub index: usize,
}

impl Declared<'_> {
    pub fn at(self, index: usize) -> f64 {
        self.grid.origin + self.grid.bays[..index].iter().sum::<f64>()
    }

    /// The width of the bay that ends at the line.
    pub fn bay(self) -> Result<f64, EditError> {
        let message = || format!("`{}` is the first line, so no bay ends at it", self.grid.lines[0]);
        let index = self.index.checked_sub(1);
        index
            .map(|index| self.grid.bays[index])
            .ok_or_else(|| EditError::bad(message(), "name the line at the bay's far side"))
    }
}

impl Document {
    /// Moves one line alone.
    pub fn move_line(&self, line: &str, by: f64) -> Result<String, EditError> {
        let (mut patch, line) = (Patch::new(self)?, self.declared_line(line)?);
        patch.alter(line.row, |tokens| {
            step(tokens, line.index, by);
            step(tokens, line.index + 1, -by);
        });
        Ok(patch.finish())
    }

    /// Moves a line and all later ones.
    pub fn shift_line(&self, line: &str, by: f64) -> Result<String, EditError> {
        let (mut patch, line) = (Patch::new(self)?, self.declared_line(line)?);
        patch.alter(line.row, |tokens| step(tokens, line.index, by));
        Ok(patch.finish())
    }

    /// Gives the bay that ends at a line this width, and shifts the later lines.
    pub fn set_bay(&self, line: &str, width: f64) -> Result<String, EditError> {
        self.shift_line(line, width - self.declared_line(line)?.bay()?)
    }

    /// Adds a line at a coordinate. No other line moves.
    pub fn add_line(&self, axis: Axis, name: &str, at: f64) -> Result<String, EditError> {
        let (mut patch, name) = (Patch::new(self)?, self.free_line_name(name)?);
        let Some((row, grid)) = self.grids().find(|(_, grid)| grid.axis == axis) else {
            let line = json!({"t": "grid", "axis": axis.name(), "lines": [name], "origin": number(at), "bays": []});
            patch.add(line.as_object().cloned().unwrap_or_default());
            return Ok(patch.finish());
        };
        let lines = self.grid().lines(axis);
        if lines.is_empty() {
            return Err(faulty_grid(self.rows[row].number));
        }
        if let Some(line) = lines.iter().find(|line| (line.at - at).abs() < limits::SMALLEST) {
            return Err(EditError::bad(
                format!("line `{}` stands at {} already", line.name, metres(at)),
                "use that line",
            ));
        }
        let index = lines.partition_point(|line| line.at < at);
        patch.alter(row, |tokens| {
            tokens.insert_item("lines", index, &Value::from(name.as_str()).to_string());
            match (index.checked_sub(1).map(|before| &lines[before]), lines.get(index)) {
                (Some(before), after) => {
                    insert_bay(tokens, grid, index - 1, at - before.at);
                    after.inspect(|_| step(tokens, index + 1, before.at - at));
                }
                (None, _) => {
                    insert_bay(tokens, grid, 0, lines[0].at - at);
                    step(tokens, 0, at - lines[0].at);
                }
            }
        });
        patch.follow_in_links(axis, &name, at, true)?;
        Ok(patch.finish())
    }

    /// Renames a line and every reference to it.
    pub fn rename_line(&self, line: &str, name: &str) -> Result<String, EditError> {
        let (mut patch, line, name) = (Patch::new(self)?, self.declared_line(line)?, self.free_line_name(name)?);
        patch.alter(line.row, |tokens| tokens.set_item("lines", line.index, &Value::from(name.as_str()).to_string()));
        patch.redirect(&line.grid.lines[line.index], |offset| format!("{name}{offset}"));
        patch.rename_in_omissions(&line.grid.lines[line.index], &name, |_| true);
        Ok(patch.finish())
    }

    /// Removes a line. What referred to it stays where it is, and refers to the line before.
    pub fn remove_line(&self, line: &str) -> Result<String, EditError> {
        let (mut patch, line) = (Patch::new(self)?, self.declared_line(line)?);
        let Declared { row, grid, index } = line;
        let name = &grid.lines[index];
        if grid.lines.len() == 1 {
            if let Some(user) = self.rows.iter().find(|row| row.mentions_line(name)) {
                let message =
                    format!("`{name}` is the only `{}` line, and `{}` refers to it", grid.axis.name(), user.id);
                return Err(EditError::bad(message, "add another line first"));
            }
            patch.remove(row);
            return Ok(patch.finish());
        }
        let heir = index.checked_sub(1).unwrap_or(1);
        patch.alter(row, |tokens| {
            tokens.remove_item("lines", index);
            grid.bays.get(index).inspect(|&&bay| step(tokens, index, bay));
            tokens.remove_item("bays", index.min(grid.bays.len() - 1));
        });
        patch.follow_in_links(grid.axis, name, line.at(index), false)?;
        let (gap, units) = (line.at(index) - line.at(heir), self.project().units);
        patch
            .redirect(name, |offset| format!("{}{}", grid.lines[heir], written_offset(gap + offset_of(offset), units)));
        Ok(patch.finish())
    }

    /// Each grid that can be read, even one whose lines cross, since a grid edit may repair that.
    fn grids(&self) -> impl Iterator<Item = (usize, &Grid)> + Clone {
        self.rows.iter().enumerate().filter_map(|(index, row)| match row.statement.entity.as_deref()? {
            Entity::Grid(grid) => Some((index, &**grid)),
            _ => None,
        })
    }

    pub(super) fn declared_line(&self, name: &str) -> Result<Declared<'_>, EditError> {
        let find = |(row, grid): (usize, &Grid)| Some((row, grid.lines.iter().position(|line| *line == name.trim())?));
        let found = self.grids().find_map(|(row, grid)| Some(Declared { row, grid, index: find((row, grid))?.1 }));
        found.ok_or_else(|| {
            match self.rows.iter().find(|row| row.statement.kind == Some("grid") && row.statement.entity.is_none()) {
                Some(row) => faulty_grid(row.number),
                None => EditError::unknown(
                    "grid line",
                    name,
                    self.grids().flat_map(|(_, grid)| &grid.lines).map(Id::as_str),
                ),
            }
        })
    }

    pub(super) fn free_line_name(&self, name: &str) -> Result<Id, EditError> {
        let name = LineName::check(&name.into())?;
        match self.grids().any(|(_, grid)| grid.lines.contains(&name)) {
            true => {
                Err(EditError::bad(format!("there is a line `{name}` already"), "names are unique across both axes"))
            }
            false => Ok(name),
        }
    }
}

impl Patch<'_> {
    /// Records a new line in each link, or forgets one. Only where the lines round it have moved
    /// together does that leave the linked elements as they are.
    fn follow_in_links(&mut self, axis: Axis, name: &Id, at: f64, is_added: bool) -> Result<(), EditError> {
        for (index, row) in self.document.rows.iter().enumerate() {
            let Some(Entity::Link(link)) = row.statement.entity.as_deref() else { continue };
            let found = if axis == Axis::X { &link.x } else { &link.y };
            let now = |(name, was): &(Id, f64)| self.document.lines().get(name).map(|(_, now)| (now, now - was));
            let lines: Vec<(f64, f64)> = found.iter().filter_map(now).collect();
            let is_own = |line: &&(f64, f64)| (line.0 - at).abs() < limits::SMALLEST / 2.0;
            let others = || lines.iter().filter(|line| !is_own(line));
            let before = others().filter(|line| line.0 < at).max_by(|a, b| a.0.total_cmp(&b.0));
            let after = others().filter(|line| line.0 > at).min_by(|a, b| a.0.total_cmp(&b.0));
            let own = lines.iter().find(is_own);
            if !is_added && own.is_none() {
                continue;
            }
            let moves: Vec<f64> = [before, own, after].into_iter().flatten().map(|line| line.1).collect();
            if moves.windows(2).any(|pair| (pair[0] - pair[1]).abs() > tolerance::LINEAR) {
                let message = format!("the linked building is stretched at {}, where `{name}` stands", metres(at));
                return Err(EditError::bad(
                    message,
                    "add and remove lines in a linked building before moving their neighbours",
                ));
            }
            let was = is_added.then(|| number(at - moves.first().unwrap_or(&0.0)));
            self.alter(index, |tokens| {
                let found = tokens.object().get(axis.name()).and_then(Value::as_object).cloned().unwrap_or_default();
                let found = crate::document::with_field(found, name, was.into());
                tokens.set(axis.name(), &Value::from(found).to_string(), None);
            });
        }
        Ok(())
    }
}

fn faulty_grid(line: u32) -> EditError {
    EditError::unreadable(format!("the grid on line {line} has a fault"), "repair it first; `inspect` says how")
}

/// Lengthens what leads to a line: the origin for the first, and otherwise the bay before it.
fn step(tokens: &mut Tokens, line: usize, by: f64) {
    if by == 0.0 {
        return;
    }
    if let Some(bay) = line.checked_sub(1) {
        if let Some(token) = tokens.items("bays").get(bay).and_then(|token| lengthened(token, by)) {
            tokens.set_item("bays", bay, &token);
        }
        return;
    }
    // An origin that an edit added stands straight after the lines, and goes again when it is 0.
    match tokens.raw("origin").and_then(|token| lengthened(token, by)).or_else(|| lengthened("0", by)) {
        Some(token) if token == "0" && tokens.after("lines") == Some("origin") => tokens.remove("origin"),
        Some(token) => tokens.set("origin", &token, Some("lines")),
        None => {}
    }
}

/// Inserts a bay, in the unit of its neighbour.
pub(super) fn insert_bay(tokens: &mut Tokens, grid: &Grid, index: usize, width: f64) {
    let like = index.min(grid.bays.len().saturating_sub(1));
    let token = tokens.items("bays").get(like).and_then(|token| lengthened(token, width - grid.bays[like]));
    tokens.insert_item("bays", index, &token.unwrap_or_else(|| number(width).to_string()));
}
