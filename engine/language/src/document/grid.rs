//! Adds up the bays.

use modeller_geometry::tolerance;
use modeller_model::{Axis, Code, GridLine, Id, metres};
use rustc_hash::FxHashSet;

use super::resolve::Resolver;
use crate::value::Fault;
use crate::{Entity, Grid, Lines, limits};

impl Resolver<'_> {
    pub fn settle_grid(&mut self) {
        let mut names: FxHashSet<Id> = FxHashSet::default();
        for row in self.rows_of("grid") {
            let Some(Entity::Grid(grid)) = self.entity(row).map(|entity| &**entity) else {
                self.grid_is_partial = true;
                continue;
            };
            match self.grid_lines(grid, &mut names) {
                Ok(lines) if grid.axis == Axis::X => self.grid.x = lines,
                Ok(lines) => self.grid.y = lines,
                Err(fault) => {
                    self.reject(row, fault);
                    self.grid_is_partial = true;
                }
            }
        }
        self.lines = Lines::new(&self.grid);
        let link = self.rows_of("link").into_iter().find_map(|row| self.entity(row));
        if let Some(Entity::Link(link)) = link.map(|entity| &**entity) {
            (self.grid.rotation, self.grid.source) = (link.rotation, link.source);
        }
    }

    fn grid_lines(&self, grid: &Grid, names: &mut FxHashSet<Id>) -> Result<Vec<GridLine>, Fault> {
        if !self.grid.lines(grid.axis).is_empty() {
            let message = format!("the `{}` axis has a grid already", grid.axis.name());
            return Err(Fault::new(Code::DuplicateId, message, "give each axis one `grid` line").in_field("axis"));
        }
        if let Some(name) = grid.lines.iter().find(|name| !names.insert((*name).clone())) {
            let hint = "names are unique across both axes: use letters on one and numbers on the other";
            return Err(Fault::new(Code::DuplicateId, format!("two lines are named `{name}`"), hint).in_field("lines"));
        }
        if let Some(index) = grid.bays.iter().position(|&bay| bay < limits::SMALLEST - tolerance::SNAP) {
            let [before, after] = [&grid.lines[index], &grid.lines[index + 1]];
            let message = format!(
                "the bay from `{before}` to `{after}` is {}, so the lines meet or cross",
                metres(grid.bays[index])
            );
            return Err(Fault::new(Code::GridOrder, message, "make every bay wider than zero").in_field("bays"));
        }
        let mut at = 0.0;
        let line = |(name, step): (&Id, &f64)| {
            // Rounding each sum makes a position independent of which bays came before it.
            at = ((at + step) * 1e9_f64).round() / 1e9 + 0.0;
            GridLine { name: name.clone(), at }
        };
        let lines = grid.lines.iter().zip([&grid.origin].into_iter().chain(&grid.bays)).map(line).collect();
        if at > limits::LENGTH {
            let message = format!("the last line is more than {} from the origin", metres(limits::LENGTH));
            return Err(Fault::new(
                Code::TooLarge,
                message,
                "plain numbers are metres; write millimetres as `\"4200mm\"`",
            )
            .in_field("bays"));
        }
        Ok(lines)
    }
}
