//! Stacks the storeys, and works out which of them each entity stands on.

use std::ops::Range;
use std::sync::Arc;

use modeller_model::{Code, Id, metres};
use rustc_hash::FxHashMap;

use super::Level;
use super::references::Failure;
use super::resolve::{Resolver, State};
use crate::value::Fault;
use crate::{Entity, Host, Storey, Storeys, limits};

#[derive(Debug, Default)]
pub struct Stack {
    pub levels: Vec<Level>,
    /// The levels that each id stands for: one, or all that a `count` makes.
    pub named: FxHashMap<Id, Range<usize>>,
    /// Whether a storey is left out, or there is none and that has been reported.
    pub is_partial: bool,
    single: Vec<Arc<[usize]>>,
    all: Arc<[usize]>,
    none: Arc<[usize]>,
}

/// Where an entity stands when it names no storey.
pub enum Standing<'a> {
    /// It has no place on a storey.
    Nowhere,
    /// On the only one.
    Only,
    All,
    /// On the one nearest Z = 0.
    Ground,
    /// On those that its hosts share.
    With([Option<&'a Id>; 2]),
}

impl Entity {
    /// Its `storey` field, and what leaving that out means.
    pub(crate) fn standing(&self) -> (Option<&Storeys>, Standing<'_>) {
        macro_rules! standing {
            ($($($variant:ident)|+ => $default:expr,)+) => {
                match self {
                    $($(Self::$variant(it) => return (it.storey.as_ref(), $default),)+)+
                    _ => {}
                }
            };
        }
        let hosts = || match self.aperture().map(|aperture| aperture.host) {
            Some(Host::Between(a, b)) => [Some(a), Some(b)],
            Some(Host::Room(host, _) | Host::Footprint(host, _) | Host::Wall(host)) => [Some(host), None],
            None => [None, None],
        };
        standing! {
            Room | Wall | Curtain | Separator | Ramp | Slab | Void | Column | Beam | Block | Duct | Pipe | Marker | Band => Standing::Only,
            Footprint | Frame => Standing::All,
            Paving | Planting => Standing::Ground,
            Door | Window | Opening => Standing::With(hosts()),
            Repeat => Standing::Nowhere,
        }
        let (storey, host) = match self {
            Self::Stair(stair) => (stair.storey.as_ref(), &stair.room),
            Self::Furniture(piece) => (piece.storey.as_ref(), &piece.room),
            Self::Roof(roof) => (None, &roof.on),
            Self::Skylight(skylight) => (None, &skylight.on),
            Self::Dormer(dormer) => (None, &dormer.on),
            _ => return (None, Standing::Nowhere),
        };
        (storey, Standing::With([Some(host), None]))
    }
}

impl Resolver<'_> {
    pub fn settle_storeys(&mut self) {
        // The top of the storey before; unknown after one that is left out.
        let mut top = Some(0.0);
        for row in self.rows_of("storey") {
            let stacked = match self.entity(row).map(|entity| &**entity) {
                Some(Entity::Storey(storey)) => {
                    storey.elevation.or(top).map(|floor| self.stack_storey(row, storey, floor))
                }
                _ => None,
            };
            top = stacked.and_then(|stacked| stacked.map_err(|fault| self.reject(row, fault)).ok());
            if top.is_none() {
                (self.states[row], self.stack.is_partial) = (State::LeftOut, true);
            }
        }
        let count = self.stack.levels.len();
        self.stack.single = (0..count).map(|index| [index].into()).collect();
        self.stack.all = (0..count).collect();
    }

    /// Adds the levels that a storey makes, and gives the top of the last.
    fn stack_storey(&mut self, row: usize, storey: &Storey, floor: f64) -> Result<f64, Fault> {
        let (id, first) = (&self.rows[row].id, self.stack.levels.len());
        let count = storey.count.unwrap_or(1) as usize;
        let elevation = |index: usize| ((floor + storey.height * index as f64) * 1e9).round() / 1e9 + 0.0;
        if first + count > limits::STOREYS || elevation(count) > limits::LENGTH {
            let message =
                format!("a building may have {} storeys and be {} high", limits::STOREYS, metres(limits::LENGTH));
            return Err(Fault::new(Code::TooLarge, message, "check `count` and `height`; plain numbers are metres"));
        }
        let level = |index: usize| {
            let suffix = storey.count.map(|_| (index + 1).to_string()).unwrap_or_default();
            let name = storey.name.as_ref().map_or_else(|| format!("{id}{suffix}"), |name| format!("{name} {suffix}"));
            Level {
                id: format!("{id}{suffix}").into(),
                name: name.trim_end().into(),
                elevation: elevation(index),
                height: storey.height,
            }
        };
        let levels: Vec<Level> = (0..count).map(level).collect();
        let is_taken = |level: &&Level| {
            level.id != *id && (self.declared.contains_key(&level.id) || self.stack.named.contains_key(&level.id))
        };
        if let Some(level) = levels.iter().find(is_taken) {
            let message = format!("`count` makes a storey `{}`, and that id is taken", level.id);
            return Err(Fault::new(Code::DuplicateId, message, "give one of them another id").in_field("count"));
        }
        self.stack.named.extend(levels.iter().zip(first..).map(|(level, index)| (level.id.clone(), index..index + 1)));
        self.stack.named.insert(id.clone(), first..first + count);
        self.stack.levels.extend(levels);
        Ok(elevation(count))
    }

    /// The storeys of an entity whose references are all sound.
    pub fn storeys_of(&mut self, entity: &Entity) -> Result<Arc<[usize]>, Failure> {
        let (named, standing) = entity.standing();
        let named = named.map(|storeys| self.select(storeys));
        let levels = &self.stack.levels;
        match (named, standing) {
            (named, Standing::With(hosts)) => self.shared(hosts, named),
            (Some(named), _) => Ok(named),
            (None, Standing::Nowhere) => Ok(self.stack.none.clone()),
            (None, Standing::All) if !levels.is_empty() => Ok(self.stack.all.clone()),
            (None, _) if self.stack.is_partial => Err(Failure::Quiet),
            (None, _) if levels.is_empty() => {
                self.stack.is_partial = true;
                let hint = r#"add one, such as {"t":"storey","id":"ground","height":3}"#;
                Err(Fault::new(Code::MissingField, "there is no storey for it to stand on", hint).into())
            }
            (None, Standing::Only) if levels.len() > 1 => {
                let ids: Vec<&str> = levels.iter().take(8).map(|level| level.id.as_str()).collect();
                let hint = format!("add `storey`: one of {}, a list, or a range", ids.join(", "));
                Err(Fault::new(Code::MissingField, "there are several storeys, and `storey` is missing", hint)
                    .in_field("storey")
                    .into())
            }
            (None, _) => {
                let ground =
                    (0..levels.len()).min_by(|&a, &b| levels[a].elevation.abs().total_cmp(&levels[b].elevation.abs()));
                Ok(self.stack.single[ground.unwrap_or(0)].clone())
            }
        }
    }

    pub fn select(&self, storeys: &Storeys) -> Arc<[usize]> {
        let range = |[first, last]: &[Id; 2]| {
            let (first, last) = (&self.stack.named[first], &self.stack.named[last]);
            first.start.min(last.start)..first.end.max(last.end)
        };
        if let [only] = &storeys.0[..]
            && range(only).len() == 1
        {
            return self.stack.single[range(only).start].clone();
        }
        let mut indexes: Vec<usize> = storeys.0.iter().flat_map(range).collect();
        indexes.sort_unstable();
        indexes.dedup();
        indexes.into()
    }

    fn shared(&self, hosts: [Option<&Id>; 2], named: Option<Arc<[usize]>>) -> Result<Arc<[usize]>, Failure> {
        let storeys = |host: Option<&Id>| host.and_then(|host| self.storeys_of_sound(host));
        let first = storeys(hosts[0]).ok_or(Failure::Quiet)?;
        let shared: Arc<[usize]> = match storeys(hosts[1]) {
            Some(second) if second != first => first.iter().copied().filter(|index| second.contains(index)).collect(),
            _ => first.clone(),
        };
        if let (true, [Some(a), Some(b)]) = (shared.is_empty(), hosts) {
            let message = format!("`{a}` and `{b}` are on different storeys");
            return Err(Fault::new(Code::RoomsNotAdjacent, message, "name two rooms that share a wall")
                .in_field("between")
                .into());
        }
        let Some(named) = named else { return Ok(shared) };
        let narrowed: Arc<[usize]> = named.iter().copied().filter(|index| shared.contains(index)).collect();
        if narrowed.is_empty() {
            let message = format!("its host is not on `{}`", self.stack.levels[named[0]].id);
            return Err(Fault::bad(message, "remove `storey`: what is hosted follows its host")
                .in_field("storey")
                .into());
        }
        Ok(narrowed)
    }
}
