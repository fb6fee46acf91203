//! The tool list, made from the action table.

use modeller_editor::{Actions, Effect, Row, Subject};
use rmcp::model::{Tool, ToolAnnotations};

pub(crate) const INSTRUCTIONS: &str = "\
A building is a text file with one JSON entity a line, drawn against a named grid. Call `syntax` before you write \
entities. Every call names its `file`, relative to the root. X is east, Y north and Z up, in metres and degrees.

Only blocking findings are work. Advisories are for the architect to weigh: leave them. A pass never means safe: nothing \
here checks structural safety or code compliance, and `not_checked` says what else was skipped.

Every edit is checked. One that adds or deepens a blocking finding, or a span over its limit, is undone, and `stopped` \
says why. There is no override. An accepted edit is saved at once, and `undo` takes it back. A finding's `fix` holds the \
arguments of an `edit` that repairs it. A reply that is not whole says so in `cut`.";

pub(crate) fn list(actions: &Actions, read_only: bool) -> Vec<Tool> {
    let offered = actions.rows().filter(|row| !(read_only && row.always_writes()));
    offered.filter_map(|row| tool(row, actions, read_only)).collect()
}

fn tool(row: &Row, actions: &Actions, read_only: bool) -> Option<Tool> {
    let (name, mut schema) = (row.tool().ok()?, actions.schema(row.id)?);
    let read_only = read_only || row.is_read_only_tool;
    if read_only && let Some(properties) = schema["properties"].as_object_mut() {
        properties.shift_remove("out");
    }
    let writes = !read_only && row.effects.iter().any(|effect| matches!(effect, Effect::Edits | Effect::WritesFiles));
    let annotations = ToolAnnotations::new().read_only(!writes).open_world(row.effects.contains(&Effect::Connects));
    let is_edit = row.subject == Subject::Editing;
    // The other two hints have no meaning for a tool that only reads.
    let annotations =
        if writes { annotations.destructive(is_edit).idempotent(row.subject == Subject::Reading) } else { annotations };
    Some(Tool::new(name, row.about, schema).with_title(row.label).with_annotations(annotations))
}
