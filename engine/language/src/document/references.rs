//! Checks that each name in a row refers to something sound of the right kind.

use std::sync::Arc;

use itertools::Itertools;
use modeller_model::{Axis, Code, Id, Material};

use super::rename_in;
use super::resolve::{Resolver, State};
use crate::tokens::Tokens;
use crate::value::{Fault, Mention, Repair, Wanted};
use crate::{Entity, nearest};

/// Searches for a near miss are made for this many findings, since each reads every id.
const SUGGESTIONS: usize = 100;

/// Why a row is left out.
pub enum Failure {
    Fault(Box<Fault>),
    /// It depends on something that has its own finding.
    Quiet,
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}

impl Resolver<'_> {
    /// Settles a row after its hosts, and says whether it is sound.
    pub fn settle(&mut self, row: usize) -> bool {
        if let (State::Waiting, Some(entity)) = (&self.states[row], self.entity(row)) {
            self.states[row] = State::Open;
            match self.check_mentions(row).and_then(|()| self.check_film(entity)).and_then(|()| self.storeys_of(entity))
            {
                Ok(storeys) => self.states[row] = State::Sound(storeys),
                Err(failure) => self.fail(row, failure),
            }
        }
        !matches!(self.states[row], State::LeftOut)
    }

    pub fn fail(&mut self, row: usize, failure: Failure) {
        match failure {
            Failure::Fault(fault) => self.reject(row, *fault),
            Failure::Quiet => self.states[row] = State::LeftOut,
        }
    }

    /// The storeys of a settled row or copy.
    pub fn storeys_of_sound(&self, id: &Id) -> Option<&Arc<[usize]>> {
        match self.declared.get(id).map(|&row| &self.states[row]) {
            Some(State::Sound(storeys)) => Some(storeys),
            Some(_) => None,
            None => Some(&self.copies[*self.copy_index.get(id)?].storeys),
        }
    }

    fn check_film(&self, entity: &Entity) -> Result<(), Failure> {
        if self.film_count > 1 && matches!(entity, Entity::Band(band) if band.film.is_none()) {
            let fault = Fault::new(
                Code::MissingField,
                "there are several films, and `film` is missing",
                "add `film`: a film's id",
            );
            return Err(fault.in_field("film").into());
        }
        Ok(())
    }

    /// A fault of the row's own is reported even if it also depends on a faulty row.
    fn check_mentions(&mut self, row: usize) -> Result<(), Failure> {
        let (mut outcome, mut last_axis) = (Ok(()), None);
        for mention in &self.rows[row].statement.mentions {
            let checked = match mention.wanted {
                Wanted::Line => self.check_line(row, mention).map(|axis| last_axis = Some(axis)),
                Wanted::CrossingLine => {
                    self.check_line(row, mention).and_then(|axis| crosses(mention, axis, last_axis.take()))
                }
                Wanted::Entity(["storey"]) => self.check_storey(row, mention),
                Wanted::Entity(kinds) => self.check_entity(row, mention, kinds),
                Wanted::Material => self.check_entity(row, mention, &["material"]),
            };
            match checked {
                Err(Failure::Quiet) => (outcome, last_axis) = (Err(Failure::Quiet), None),
                other => other?,
            }
        }
        outcome
    }

    fn check_line(&self, row: usize, mention: &Mention) -> Result<Axis, Failure> {
        match self.lines.get(&mention.name) {
            Some((axis, _)) => Ok(axis),
            None if self.grid_is_partial => Err(Failure::Quiet),
            None => {
                let names = self.grid.x.iter().chain(&self.grid.y).map(|line| line.name.as_str());
                let mut fault = self.unknown(row, mention, "grid line", names);
                if mention.field == "at" && mention.name.parse::<f64>().is_ok() && fault.repair.is_none() {
                    fault.hint += "; for metres along a wall, write the number without quotes";
                }
                Err(fault.into())
            }
        }
    }

    fn check_storey(&self, row: usize, mention: &Mention) -> Result<(), Failure> {
        let is_left_out =
            |id: &str| self.declared.get(id).is_some_and(|&row| matches!(self.states[row], State::LeftOut));
        if self.stack.named.contains_key(&mention.name) {
            Ok(())
        } else if is_left_out(&mention.name) || is_left_out(mention.name.trim_end_matches(|c: char| c.is_ascii_digit()))
        {
            Err(Failure::Quiet)
        } else {
            Err(self.unknown(row, mention, "storey", self.stack.levels.iter().map(|level| level.id.as_str())).into())
        }
    }

    fn check_entity(&mut self, row: usize, mention: &Mention, kinds: &[&str]) -> Result<(), Failure> {
        let name = &mention.name;
        let target = self.declared.get(name).copied();
        if target.is_some_and(|target| matches!(self.states[target], State::LeftOut)) {
            // A room does not fall with the neighbour that it is open to.
            return if mention.field == "open_to" { Ok(()) } else { Err(Failure::Quiet) };
        }
        let kind = match target {
            Some(target) => self.rows[target].statement.kind,
            None => self.copy_index.get(name).map(|&copy| self.copies[copy].entity.name()),
        };
        match kind {
            Some(kind) if !kinds.is_empty() && !kinds.contains(&kind) => {
                let (message, wanted) = (format!("`{name}` is a {kind}"), kinds.join(" or "));
                Err(Fault::new(Code::UnknownReference, message, format!("name a {wanted}"))
                    .in_field(mention.field)
                    .into())
            }
            // Neighbours may name each other, and a copy settles its originals itself.
            Some(_) if matches!(mention.field, "open_to" | "of") => Ok(()),
            Some(_) if target.is_none_or(|target| self.settle(target)) => Ok(()),
            Some(_) => Err(Failure::Quiet),
            None => match self.unfinished_copy_of(name) {
                Some(_) if mention.field == "open_to" => Ok(()),
                Some(State::LeftOut) => Err(Failure::Quiet),
                _ => {
                    let is_wanted = |kind: &str| kinds.is_empty() || kinds.contains(&kind);
                    let rows =
                        self.rows.iter().filter(|row| row.statement.kind.is_some_and(is_wanted)).map(|row| &row.id);
                    let copies = self.copies.iter().filter(|copy| is_wanted(copy.entity.name())).map(|copy| &copy.id);
                    let stock = Material::catalogue().iter().filter(|_| mention.wanted == Wanted::Material);
                    let names = rows.chain(copies).chain(stock.map(|material| &material.name)).map(Id::as_str);
                    let what = if kinds.is_empty() { "entity".into() } else { kinds.join(" or ") };
                    Err(self.unknown(row, mention, &what, names).into())
                }
            },
        }
    }

    /// The state of a copy that would make `name`, but has not.
    fn unfinished_copy_of(&self, name: &str) -> Option<&State> {
        let prefix = name.split_once('/')?.0;
        let row = [prefix, prefix.trim_end_matches(|c: char| c.is_ascii_digit())]
            .iter()
            .find_map(|id| self.declared.get(*id))?;
        let is_made = self.copies.last().is_some_and(|copy| copy.line >= self.rows[*row].number);
        let state = &self.states[*row];
        (self.rows[*row].statement.kind == Some("copy") && (!is_made || matches!(state, State::LeftOut)))
            .then_some(state)
    }

    fn unknown<'n>(
        &self,
        row: usize,
        mention: &Mention,
        what: &str,
        names: impl Iterator<Item = &'n str> + Clone,
    ) -> Fault {
        const LISTED: usize = 30;
        let is_worth_searching = self.findings.len() < SUGGESTIONS;
        let names = names.take(if is_worth_searching { usize::MAX } else { 0 });
        let near = nearest(&mention.name, names.clone());
        let hint = match (near, names.take(LISTED).join(", ")) {
            (Some(near), _) => format!("did you mean `{near}`?"),
            (None, listed) if listed.is_empty() => format!("declare the {what}, or correct the name"),
            (None, listed) => format!("name one that the file has: {listed}"),
        };
        let repaired = |near: &str| {
            let mut object = Tokens::of(&self.text[self.rows[row].span.clone()])?.object();
            let value = rename_in(&object.remove(mention.field)?, mention, near);
            Some(Repair::to(value))
        };
        let fault = Fault::new(Code::UnknownReference, format!("there is no {what} `{}`", mention.name), hint);
        fault.in_field(mention.field).repair(near.and_then(repaired))
    }
}

fn crosses(mention: &Mention, axis: Axis, other: Option<Axis>) -> Result<(), Failure> {
    if other != Some(axis) {
        return Ok(());
    }
    let message =
        format!("`{}` and the line before it are both `{}` lines, so they never cross", mention.name, axis.name());
    Err(Fault::bad(message, "a point names one line of each axis, as in `B/2`").in_field(mention.field).into())
}
