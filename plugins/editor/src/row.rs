//! One row of the action table: what an action is called, how it is reached and what it can do.

use serde::{Deserialize, Serialize};

/// A fact about what an action does. The harm rules turn these into a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    /// Reads a building, or changes only what the window shows.
    Looks,
    /// Changes a building's text.
    Edits,
    /// Creates or replaces a file.
    WritesFiles,
    /// Closes a building or the window, or hands over to a dialog of the system's.
    Leaves,
    /// Talks to another program or machine.
    Connects,
    /// Keeps the graphics adapter drawing until it is stopped.
    Animates,
}

/// The window's menus, from left to right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Menu {
    File,
    Edit,
    Draw,
    Grid,
    View,
    Film,
    Panels,
    Help,
}

/// One way for a person to start an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "by", content = "name", rename_all = "lowercase")]
pub enum Entry {
    /// A chord such as `Ctrl+Shift+Z`, `F` or `Delete`. `Ctrl` is the Command key on a Mac.
    Key(&'static str),
    /// A key held during a gesture: `Shift while dragging a grid line`.
    Modifier(&'static str),
    Toolbar,
    Menu(Menu),
    Palette,
    /// `Drag a grid line`.
    Gesture(&'static str),
    /// A control in a panel: `Fix, in the findings`.
    Button(&'static str),
}

/// An entry point that is declared apart from its action's row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Binding {
    #[serde(flatten)]
    pub entry: Entry,
    pub action: &'static str,
}

/// Where the code that performs an action is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Handler {
    /// From the root of the checkout.
    pub file: &'static str,
    /// A function in that file, or the type whose `run` it is.
    pub item: &'static str,
}

/// Who may ask for an action besides a person at the window. Each reason says why it is no tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    /// A subcommand and a connector tool.
    Verb,
    /// A connector tool only, because it needs a building that stays open.
    Tool,
    Command(&'static str),
    Desk(&'static str),
}

/// What an action is given to work on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Nothing,
    /// The path in `file`, which is not opened as a building.
    Path,
    /// A building to read: a `file` or a `text`.
    Reading,
    /// A building to change. Such an action also takes `dry_run` and `revision`.
    Editing,
    /// A building to open, save or reconcile.
    Keeping,
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Noun and verb, joined by `-`.
    pub id: &'static str,
    pub label: &'static str,
    /// What it does, for tooltips, help and agents.
    pub about: &'static str,
    /// What follows the verb in a typical command.
    pub example: &'static str,
    /// A Phosphor icon's name, such as `floppy-disk`; may be empty.
    pub icon: &'static str,
    pub entries: &'static [Entry],
    pub effects: &'static [Effect],
    pub subject: Subject,
    pub offer: Offer,
    /// Whether agents get it without `out`, so that a client may call it without asking.
    pub is_read_only_tool: bool,
    pub handler: Handler,
}

impl Row {
    /// A verb that only reads a building, until the other methods say otherwise.
    pub const fn new(id: &'static str, label: &'static str, about: &'static str) -> Self {
        Self {
            id,
            label,
            about,
            example: "",
            icon: "",
            entries: &[],
            effects: &[Effect::Looks],
            subject: Subject::Reading,
            offer: Offer::Verb,
            is_read_only_tool: false,
            handler: Handler { file: "", item: "" },
        }
    }

    pub const fn example(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    pub const fn icon(self, icon: &'static str) -> Self {
        Self { icon, ..self }
    }

    pub const fn entries(self, entries: &'static [Entry]) -> Self {
        Self { entries, ..self }
    }

    pub const fn effects(self, effects: &'static [Effect]) -> Self {
        Self { effects, ..self }
    }

    pub const fn subject(self, subject: Subject) -> Self {
        Self { subject, ..self }
    }

    pub const fn edits(self) -> Self {
        self.subject(Subject::Editing).effects(&[Effect::Edits])
    }

    pub const fn offer(self, offer: Offer) -> Self {
        Self { offer, ..self }
    }

    pub const fn read_only_tool(self) -> Self {
        Self { is_read_only_tool: true, ..self }
    }

    /// Only for a person at the window, for this reason.
    pub const fn withheld(self, reason: &'static str) -> Self {
        self.offer(Offer::Desk(reason))
    }

    pub const fn handler(self, file: &'static str, item: &'static str) -> Self {
        Self { handler: Handler { file, item }, ..self }
    }

    /// Its name as a connector tool, or the reason why it is not one.
    pub fn tool(&self) -> Result<String, &'static str> {
        match self.offer {
            Offer::Verb | Offer::Tool => Ok(self.id.replace('-', "_")),
            Offer::Command(reason) | Offer::Desk(reason) => Err(reason),
        }
    }

    pub fn is_command(&self) -> bool {
        matches!(self.offer, Offer::Verb | Offer::Command(_))
    }

    /// Whether it changes something on every successful call, and so has no use when read-only.
    pub fn always_writes(&self) -> bool {
        self.effects.iter().all(|effect| matches!(effect, Effect::Edits | Effect::WritesFiles))
    }
}
