//! Decides which rows are sound. One cause gives one finding: a row that depends on a faulty one is
//! left out quietly.

use std::sync::Arc;

use modeller_model::{Code, Finding, Grid, Id, Material};
use rustc_hash::FxHashMap;

use super::storeys::Stack;
use super::{Entry, Level, Row, repair};
use crate::value::{Fault, Reader, Repair};
use crate::{Entity, Lines, Project, limits};

/// What the rows come to.
#[derive(Clone, Debug)]
pub struct Settled {
    pub project: Project,
    pub grid: Grid,
    pub lines: Lines,
    pub storeys: Vec<Level>,
    pub materials: FxHashMap<Id, Arc<Material>>,
    pub entries: Arc<Vec<Entry>>,
    pub entry_of_row: Vec<Option<u32>>,
    pub entry_of_copy: FxHashMap<Id, u32>,
    pub findings: Vec<Finding>,
    pub left_out: Vec<Id>,
    pub is_refused: bool,
}

/// How far a row has got.
#[derive(Clone, Debug)]
pub enum State {
    Waiting,
    /// It is being settled now, so whatever reaches it again has gone round in a circle.
    Open,
    Sound(Arc<[usize]>),
    LeftOut,
}

pub struct Resolver<'a> {
    pub text: &'a str,
    pub rows: &'a [Row],
    pub declared: &'a FxHashMap<Id, usize>,
    pub states: Vec<State>,
    pub findings: Vec<Finding>,
    pub grid: Grid,
    pub lines: Lines,
    /// Whether a grid is left out, so that an unknown line may well be one of its.
    pub grid_is_partial: bool,
    pub stack: Stack,
    pub film_count: usize,
    /// What the copies have made so far.
    pub copies: Vec<Entry>,
    pub copy_index: FxHashMap<Id, usize>,
}

pub fn resolve(text: &str, rows: &[Row], declared: &FxHashMap<Id, usize>) -> Settled {
    let mut resolver = Resolver {
        text,
        rows,
        declared,
        states: vec![State::Waiting; rows.len()],
        findings: Vec::new(),
        grid: Grid::default(),
        lines: Lines::default(),
        grid_is_partial: false,
        stack: Stack::default(),
        film_count: rows.iter().filter(|row| row.statement.kind == Some("film")).count(),
        copies: Vec::new(),
        copy_index: FxHashMap::default(),
    };
    if let Some((row, fault)) = reason_to_refuse(rows) {
        return resolver.refuse(row, fault);
    }
    resolver.report_lines();
    resolver.settle_grid();
    resolver.settle_storeys();
    // Copies go before the rest, which may refer to what they make.
    for row in resolver.rows_of("copy") {
        resolver.settle_copy(row);
    }
    for row in 0..rows.len() {
        resolver.settle(row);
    }
    resolver.finish()
}

fn reason_to_refuse(rows: &[Row]) -> Option<(usize, Fault)> {
    let mut faulty = rows.iter().enumerate().filter(|(_, row)| row.statement.entity.is_none());
    let is_newer = |fault: &&Fault| fault.hint == crate::line::UPGRADE;
    let newer =
        faulty.clone().find_map(|(index, row)| Some((index, row.statement.faults.iter().find(is_newer)?.clone())));
    newer.or_else(|| {
        let (first, row) = faulty.next().filter(|_| faulty.count() >= limits::FAULTY_LINES)?;
        let cause = row.statement.faults.first().map_or("", |fault| &fault.message);
        let message = format!("more than {} lines cannot be read; in the first, {cause}", limits::FAULTY_LINES);
        Some((
            first,
            Fault::new(Code::TooLarge, message, "check that this is a building file, with one JSON object a line"),
        ))
    })
}

impl<'a> Resolver<'a> {
    pub fn rows_of(&self, kind: &str) -> Vec<usize> {
        (0..self.rows.len()).filter(|&row| self.rows[row].statement.kind == Some(kind)).collect()
    }

    /// A row's entity, unless it is left out already.
    pub fn entity(&self, row: usize) -> Option<&'a Arc<Entity>> {
        self.rows[row].statement.entity.as_ref().filter(|_| !matches!(self.states[row], State::LeftOut))
    }

    /// Reports a fault, and leaves the row out.
    pub fn reject(&mut self, row: usize, fault: Fault) {
        let finding = self.finding(row, fault);
        self.findings.push(finding);
        self.states[row] = State::LeftOut;
    }

    pub fn finding(&self, row: usize, fault: Fault) -> Finding {
        let row = &self.rows[row];
        let subject = match (row.statement.kind, row.statement.is_named) {
            (Some(kind), true) if fault.code != Code::UnknownEntity => format!("{kind} `{}`: ", row.statement.id),
            (_, false) if fault.code == Code::UnknownReference => format!("`{}`: ", row.id),
            (Some(kind), false) if !matches!(fault.code, Code::UnknownEntity | Code::UnknownField) => {
                format!("{kind}: ")
            }
            _ => String::new(),
        };
        let fix = repair::fix(row, &self.text[row.span.clone()], &fault);
        let finding = Finding::new(fault.code, &row.id, subject + &fault.message, fault.hint).fix(fix);
        Finding { line: row.number, field: fault.field, ..finding }
    }

    /// Reports what is wrong with each line by itself, and ids that are used twice.
    fn report_lines(&mut self) {
        let mut only: FxHashMap<&str, u32> = FxHashMap::default();
        for (index, row) in self.rows.iter().enumerate() {
            let statement = &row.statement;
            for fault in &statement.faults {
                self.reject(index, fault.clone());
            }
            if statement.is_named && row.id != statement.id {
                let message = format!("line {} has this id already", self.rows[self.declared[&statement.id]].number);
                let repair = Repair::to(row.id.replace('~', "-"));
                let fault = Fault::new(Code::DuplicateId, message, "give one of them another id");
                self.reject(index, fault.in_field("id").repair(Some(repair)));
            } else if let Some(kind @ ("project" | "site")) = statement.kind
                && let Some(first) = only.insert(kind, row.number)
            {
                self.reject(
                    index,
                    Fault::new(Code::DuplicateId, format!("line {first} is the {kind} already"), "keep one"),
                );
            }
        }
        if let Some(row) = self.rows.iter().find(|row| row.statement.says_type) {
            let finding = Finding::new(
                Code::Spelling,
                &row.id,
                "the file says `type` for `t`, and is read as if it said `t`",
                "write `t`",
            );
            self.findings.push(Finding { line: row.number, ..finding }.field("t"));
        }
    }

    fn refuse(mut self, row: usize, fault: Fault) -> Settled {
        self.findings = vec![self.finding(row, fault)];
        self.states.fill(State::LeftOut);
        (self.grid, self.lines, self.stack, self.copies) = Default::default();
        Settled { is_refused: true, ..self.finish() }
    }

    fn finish(mut self) -> Settled {
        let mut copies = std::mem::take(&mut self.copies).into_iter().peekable();
        let mut entries: Vec<Entry> = Vec::with_capacity(self.rows.len());
        let (mut entry_of_row, mut entry_of_copy) = (vec![None; self.rows.len()], FxHashMap::default());
        let (mut left_out, mut placed) = (Vec::new(), 0);
        let (mut project, mut materials) = (None, FxHashMap::default());
        for (index, row) in self.rows.iter().enumerate() {
            let (State::Sound(storeys), Some(entity)) = (&self.states[index], &row.statement.entity) else {
                left_out.push(row.id.clone());
                continue;
            };
            let first = entries.len();
            match &**entity {
                Entity::Project(settings) => project = Some(settings.as_ref().clone()),
                Entity::Material(material) => {
                    drop(materials.insert(row.id.clone(), declared_material(&row.id, material)))
                }
                _ => {}
            }
            if !matches!(**entity, Entity::Repeat(_)) {
                entry_of_row[index] = Some(entries.len() as u32);
                entries.push(Entry {
                    id: row.id.clone(),
                    line: row.number,
                    entity: entity.clone(),
                    storeys: storeys.clone(),
                });
            }
            while let Some(copy) = copies.next_if(|copy| copy.line == row.number) {
                entry_of_copy.insert(copy.id.clone(), entries.len() as u32);
                entries.push(copy);
            }
            placed += entries[first..].iter().map(|entry| entry.storeys.len().max(1)).sum::<usize>();
            if placed > limits::ENTITIES {
                return self.refuse(index, too_many_entities());
            }
        }
        self.findings.sort_by_key(|finding| finding.line);
        let project = project.unwrap_or_else(default_project);
        let Self { grid, lines, stack, findings, .. } = self;
        let storeys = stack.levels;
        Settled {
            project,
            grid,
            lines,
            storeys,
            materials,
            entries: entries.into(),
            entry_of_row,
            entry_of_copy,
            findings,
            left_out,
            is_refused: false,
        }
    }
}

pub fn too_many_entities() -> Fault {
    let message = format!("with its repeats and copies, the file has more than {} entities", limits::ENTITIES);
    Fault::new(Code::TooLarge, message, "split the building between several files")
}

fn default_project() -> Project {
    match Entity::read("project", &mut Reader::new(&[])) {
        Some(Entity::Project(project)) => *project,
        _ => unreachable!("a project needs no field"),
    }
}

fn declared_material(id: &Id, material: &crate::Material) -> Arc<Material> {
    let [red, green, blue] = material.colour;
    let pattern = material.like.as_deref().and_then(Material::named).map(|like| like.pattern).unwrap_or_default();
    Arc::new(Material {
        name: id.clone(),
        colour: [red, green, blue, (material.opacity * 255.0).round() as u8],
        pattern,
    })
}
