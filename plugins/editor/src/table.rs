//! The action table. Subcommands, tools, menus, keys and the inventory are all read from it.

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::resource::Resource;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::reply::AnyAnswer;
use crate::{Answer, Binding, Call, Entry, Origin, Refusal, Row, arguments};

/// An action's arguments, row and behaviour. The fields' doc comments are its help.
pub trait Action: DeserializeOwned + JsonSchema + Send + 'static {
    const ROW: Row;
    type Reply: Answer;

    fn run(self, call: &mut Call) -> Result<Self::Reply, Refusal>;
}

/// An action whose arguments have been read.
pub(crate) type Task = Box<dyn FnOnce(&mut Call) -> Result<Arc<dyn AnyAnswer>, Refusal> + Send>;

#[derive(Clone, Copy)]
struct Code {
    schema: fn() -> Value,
    read: fn(Map<String, Value>) -> Result<Task, Refusal>,
}

/// Cheap to clone.
#[derive(Resource, Clone, Default)]
pub struct Actions {
    /// A row with no code is one that the window performs itself.
    rows: Arc<Vec<(Row, Option<Code>)>>,
    bindings: Arc<Vec<Binding>>,
}

impl Actions {
    /// Adds an action, or replaces the one with its id.
    pub fn add<A: Action>(&mut self) -> &mut Self {
        let code = Code {
            schema: arguments::schema_of::<A>,
            read: |given| {
                let action: A = arguments::read(given)?;
                Ok(Box::new(|call| Ok(Arc::new(action.run(call)?) as Arc<dyn AnyAnswer>)))
            },
        };
        self.put(A::ROW, Some(code))
    }

    /// Adds a row that the window performs itself, or replaces the one with its id.
    pub fn declare(&mut self, row: Row) -> &mut Self {
        self.put(row, None)
    }

    pub fn bind(&mut self, binding: Binding) -> &mut Self {
        Arc::make_mut(&mut self.bindings).push(binding);
        self
    }

    pub fn unbind(&mut self, entry: Entry) -> &mut Self {
        Arc::make_mut(&mut self.bindings).retain(|binding| binding.entry != entry);
        self
    }

    fn put(&mut self, row: Row, code: Option<Code>) -> &mut Self {
        let rows = Arc::make_mut(&mut self.rows);
        match rows.iter_mut().find(|(old, _)| old.id == row.id) {
            Some(old) => *old = (row, code),
            None => rows.push((row, code)),
        }
        Arc::make_mut(&mut self.bindings).extend(row.entries.iter().map(|&entry| Binding { entry, action: row.id }));
        self
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().map(|(row, _)| row)
    }

    pub fn row(&self, id: &str) -> Option<&Row> {
        self.rows().find(|row| row.id == id)
    }

    /// Every entry point, those given in rows included.
    pub fn bindings(&self) -> &[Binding] {
        &self.bindings
    }

    pub fn keys(&self, id: &str) -> Vec<&'static str> {
        let chord = |binding: &Binding| if let Entry::Key(chord) = binding.entry { Some(chord) } else { None };
        self.bindings.iter().filter(|binding| binding.action == id).filter_map(chord).collect()
    }

    /// Whether the editor performs it, rather than the window.
    pub fn runs(&self, id: &str) -> bool {
        self.code(id).is_some()
    }

    /// The JSON Schema of all its arguments, in the subset that every client accepts.
    pub fn schema(&self, id: &str) -> Option<Map<String, Value>> {
        self.code(id).map(|(row, code)| arguments::whole_schema(row.subject, (code.schema)()))
    }

    fn code(&self, id: &str) -> Option<(Row, Code)> {
        self.rows.iter().find(|(row, _)| row.id == id).and_then(|(row, code)| Some((*row, (*code)?)))
    }

    /// Reads a request's arguments.
    pub(crate) fn prepare(
        &self,
        id: &str,
        mut given: Map<String, Value>,
        origin: &Origin,
    ) -> Result<Prepared, Refusal> {
        let runnable = || self.rows().map(|row| row.id).filter(|id| self.runs(id));
        let (row, code) = self.code(id).ok_or_else(|| Refusal::unknown("action", id, runnable()))?;
        given.retain(|_, value| !value.is_null());
        if matches!(origin, Origin::Agent { .. }) {
            row.tool().map_err(|reason| Refusal::new("withheld", format!("`{id}` is withheld"), reason))?;
            if row.is_read_only_tool && given.contains_key("out") {
                let message = format!("as a tool, `{id}` writes no file");
                return Err(Refusal::new("read-only", message, "leave out `out`, and the reply holds the pictures"));
            }
        }
        let common = arguments::Common::take(row.subject, &mut given)?;
        let names: Vec<String> = given.keys().cloned().collect();
        let task = (code.read)(given).map_err(|refusal| {
            // The action itself knows nothing of the arguments that its subject brings.
            let schema = arguments::whole_schema(row.subject, (code.schema)());
            let known = || schema["properties"].as_object().into_iter().flat_map(Map::keys);
            let stray = names.iter().find(|&name| !known().contains(&name));
            stray
                .map_or(refusal, |name| Refusal { code: "bad-argument", ..Refusal::unknown("argument", name, known()) })
        })?;
        Ok(Prepared { row, common, task })
    }
}

pub(crate) struct Prepared {
    pub row: Row,
    pub common: arguments::Common,
    pub task: Task,
}

/// How a plugin adds its own row.
pub trait AddAction {
    fn add_action<A: Action>(&mut self) -> &mut Self;
}

impl AddAction for App {
    fn add_action<A: Action>(&mut self) -> &mut Self {
        self.world_mut().get_resource_or_init::<Actions>().add::<A>();
        self
    }
}
