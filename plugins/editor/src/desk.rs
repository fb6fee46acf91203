//! What a person does at the window, as rows of the action table.
//!
//! Keys, menus, the toolbar, the palette, the shortcut sheet and the inventory are all made from
//! this list. It is plain data, so that a program with no window knows it too. An action marked
//! `Sent` is an entry point to the editor's row of that id; the others are rows of their own.

use std::sync::LazyLock;

use crate::row::Entry::{Button, Gesture, Key, Menu as In, Modifier, Palette, Toolbar};
use crate::row::{Binding, Effect, Handler, Menu, Row};

const fn at(file: &'static str, item: &'static str) -> Handler {
    Handler { file, item }
}

// Where the window performs each row. The inventory reports one that is no longer there.
const WINDOW: Handler = at("plugins/panels/src/acts.rs", "perform");
const STAGE: Handler = at("plugins/viewport/src/stage/actions.rs", "perform");
const VIEW: Handler = at("plugins/viewport/src/stage/actions.rs", "change_view");
const POINTER: Handler = at("plugins/viewport/src/gesture/mod.rs", "touch");
const PANE: Handler = at("plugins/viewport/src/stage/panes.rs", "listen");
const WHEEL: Handler = at("plugins/viewport/src/pointer.rs", "zoom");
const TYPING: Handler = at("plugins/viewport/src/input.rs", "pressed");
const DROP: Handler = at("plugins/panels/src/files.rs", "take_dropped_files");
const START: Handler = at("plugins/panels/src/start.rs", "contents");
const BANNER: Handler = at("plugins/panels/src/bars/banners.rs", "banners");
const CHOOSER: Handler = at("plugins/panels/src/dialogs/chooser.rs", "show");
const JOBS: Handler = at("plugins/panels/src/bars/status.rs", "jobs");
const HISTORY: Handler = at("plugins/panels/src/side/history.rs", "history");
const FIELD: Handler = at("plugins/panels/src/side/properties.rs", "field");
const FINDING: Handler = at("plugins/panels/src/dock/findings.rs", "finding");
const SOURCE: Handler = at("plugins/panels/src/dock/source.rs", "edit_line");
const STOREYS: Handler = at("plugins/panels/src/bars/views.rs", "storey_menu");
const OPTION: Handler = at("plugins/panels/src/dialogs/export.rs", "show");
const TIMELINE: Handler = at("plugins/panels/src/bars/timeline.rs", "track");
const FILM: Handler = at("plugins/panels/src/side/film.rs", "candidates");
const STUDIO: Handler = at("plugins/panels/src/side/studio.rs", "studio");

/// The rows that only the window performs.
pub static ROWS: LazyLock<Vec<Row>> =
    LazyLock::new(|| Desk::ALL.iter().filter(|desk| !desk.is_sent()).map(|desk| *desk.row()).collect());

/// The window's entry points to the editor's own rows.
pub static BINDINGS: LazyLock<Vec<Binding>> = LazyLock::new(|| {
    let rows = Desk::ALL.iter().filter(|desk| desk.is_sent()).map(|desk| desk.row());
    rows.flat_map(|row| row.entries.iter().map(|&entry| Binding { entry, action: row.id })).collect()
});

impl Desk {
    fn is_sent(self) -> bool {
        self.row().handler.file.is_empty()
    }
}

/// Why an action with this effect is not offered to agents.
const fn reason(effect: Effect) -> &'static str {
    match effect {
        Effect::Looks | Effect::Animates => "it changes what the window shows, not the building",
        Effect::Edits => "it turns the pointer or the selection into an edit, which agents send directly",
        Effect::WritesFiles | Effect::Leaves => {
            "which files the window opens, keeps or gives up is the person's choice"
        }
        Effect::Connects => "it sends the brief to a paid service, which only a person may choose to do",
    }
}

macro_rules! desk {
    (@entries [$($shared:expr),*] [$($own:expr),*]) => { &[$($own,)* $($shared,)*] };
    (@performed $row:expr, Sent) => { $row };
    (@performed $row:expr, $effect:ident $handler:ident) => {
        $row.effects(&[Effect::$effect]).withheld(reason(Effect::$effect)).handler($handler.file, $handler.item)
    };
    ($($shared:tt { $(
        $name:ident $id:literal $label:literal $icon:literal $own:tt => $effect:ident $(($handler:ident))? $about:literal;
    )* })*) => {
        /// Something that a person does at the window.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Desk {
            $($(#[doc = $about] $name,)*)*
        }

        impl Desk {
            /// In the order of the menus.
            pub const ALL: &[Self] = &[$($(Self::$name,)*)*];

            pub fn row(self) -> &'static Row {
                static ALL: &[Row] = &[$($(desk!(
                    @performed Row::new($id, $label, $about).icon($icon).entries(desk!(@entries $shared $own)),
                    $effect $($handler)?
                ),)*)*];
                &ALL[self as usize]
            }
        }
    };
}

desk! {
    [In(Menu::File), Palette] {
        New "file-new" "New building" "file-plus" [Key("Ctrl+N")] => Leaves(WINDOW)
            "Start from an empty file.";
        Open "file-open" "Open…" "folder-open" [Key("Ctrl+O")] => Leaves(WINDOW)
            "Open a building or an IFC file.";
        Save "save" "Save" "floppy-disk" [Key("Ctrl+S"), Toolbar] => Sent
            "Write the building to its file.";
        SaveAs "file-save-as" "Save as…" "floppy-disk-back" [Key("Ctrl+Shift+S")] => WritesFiles(WINDOW)
            "Write the building to another file.";
        Export "file-export" "Export…" "export" [Key("Ctrl+E"), Toolbar] => Looks(WINDOW)
            "Choose drawings, models, schedules, pictures or a film to write.";
        Trace "trace-open" "Trace over an image…" "image" [] => Looks(WINDOW)
            "Lay a scan or sketch under the plan.";
        TraceScale "trace-scale" "Scale the image" "arrows-horizontal" [] => Looks(POINTER)
            "Click two points on the image, then type how far apart they are.";
        TraceMove "trace-move" "Place the image" "arrows-out-cardinal" [] => Looks(POINTER)
            "Click a point on the image, then where it belongs.";
        TraceRemove "trace-remove" "Remove the image" "image-broken" [] => Looks(STAGE)
            "Take the image from under the plan.";
        Close "file-close" "Close" "x" [Key("Ctrl+W")] => Leaves(WINDOW)
            "Go back to the start screen.";
        Quit "quit" "Quit" "sign-out" [Key("Ctrl+Q")] => Leaves(WINDOW)
            "Close the window.";
    }
    [In(Menu::Edit), Palette] {
        Undo "undo" "Undo" "arrow-u-up-left" [Key("Ctrl+Z"), Toolbar] => Sent
            "Take back the last change.";
        Redo "redo" "Redo" "arrow-u-up-right" [Key("Ctrl+Shift+Z"), Key("Ctrl+Y"), Toolbar] => Sent
            "Make the change again.";
        Cut "selection-cut" "Cut" "scissors" [Key("Ctrl+X")] => Edits(STAGE)
            "Copy the selection and delete it.";
        Copy "selection-copy" "Copy" "copy" [Key("Ctrl+C")] => Looks(STAGE)
            "Copy the selection, also as text.";
        Paste "selection-paste" "Paste" "clipboard" [Key("Ctrl+V")] => Edits(STAGE)
            "Place what was copied on this storey.";
        Duplicate "selection-duplicate" "Duplicate" "copy-simple" [Key("Ctrl+D")] => Edits(STAGE)
            "Place a copy of the selection.";
        Mirror "selection-mirror" "Mirror" "flip-horizontal" [Key("Ctrl+M")] => Edits(STAGE)
            "Copy the selection across a grid line that you click.";
        Turn "selection-turn" "Turn" "arrow-clockwise" [Key("T")] => Edits(STAGE)
            "Turn furniture, a column, stair, ridge, section or band.";
        FlipSwing "door-flip" "Flip the swing" "flip-vertical" [Key("E")] => Edits(STAGE)
            "Open the selected door to its other side.";
        FlipHinge "door-hinge" "Flip the hinge" "arrows-left-right" [Key("H")] => Edits(STAGE)
            "Hang the selected door on its other jamb.";
        Delete "selection-delete" "Delete" "trash" [Key("Delete"), Key("Backspace")] => Edits(STAGE)
            "Remove the selection and what it hosts.";
        SelectAll "selection-all" "Select this storey" "selection-all" [Key("Ctrl+A")] => Looks(STAGE)
            "Select everything on this storey.";
    }
    [In(Menu::Draw), Palette] {
        ToolSelect "tool-select" "Select" "cursor" [Key("V"), Toolbar] => Looks(POINTER)
            "Click to select; drag grid lines, walls, openings and furniture.";
        ToolFootprint "tool-footprint" "Footprint" "polygon" [Key("F"), Toolbar] => Edits(POINTER)
            "Drag a rectangle, or click each corner and then the first again.";
        ToolRoom "tool-room" "Room" "square-half" [Key("R"), Toolbar] => Edits(POINTER)
            "Drag a rectangle, or click each corner. Double-click fills an enclosed space.";
        ToolWall "tool-wall" "Wall" "wall" [Key("W"), Toolbar] => Edits(POINTER)
            "Click each end. Type a length for an exact one.";
        ToolDoor "tool-door" "Door" "door" [Key("D"), Toolbar] => Edits(POINTER)
            "Click a wall, on the side that the door opens to.";
        ToolWindow "tool-window" "Window" "square-split-horizontal" [Key("N"), Toolbar] => Edits(POINTER)
            "Click a wall.";
        ToolOpening "tool-opening" "Opening" "brackets-square" [Key("Shift+D"), Toolbar] => Edits(POINTER)
            "Click a wall for a gap with no door.";
        ToolStair "tool-stair" "Stair" "steps" [Key("S"), Toolbar] => Edits(POINTER)
            "Drag beside a room's wall, the way that the stair climbs.";
        ToolColumn "tool-column" "Column" "cylinder" [Key("C"), Toolbar] => Edits(POINTER)
            "Click where it stands.";
        ToolBeam "tool-beam" "Beam" "line-segment" [Key("B"), Toolbar] => Edits(POINTER)
            "Click each end.";
        ToolSlab "tool-slab" "Slab" "parallelogram" [Key("L"), Toolbar] => Edits(POINTER)
            "Drag a porch or balcony, or click each corner.";
        ToolRoof "tool-roof" "Roof" "house-line" [Key("O"), Toolbar] => Edits(POINTER)
            "Click the footprint or slab to cover.";
        ToolFurniture "tool-furniture" "Furniture" "armchair" [Key("I"), Toolbar] => Edits(POINTER)
            "Choose a piece, then click where it stands.";
        ToolDuct "tool-duct" "Duct" "pipe" [Key("U"), Toolbar] => Edits(POINTER)
            "Click each bend; Enter or a double click ends it.";
        ToolMarker "tool-marker" "Marker" "map-pin" [Key("K"), Toolbar] => Edits(POINTER)
            "Click where the equipment is.";
        ToolSection "tool-section" "Section" "split-vertical" [Key("X"), Toolbar] => Edits(POINTER)
            "Click each end. It looks to the left of the line.";
        ToolMeasure "tool-measure" "Measure" "ruler" [Key("M"), Toolbar] => Looks(POINTER)
            "Click two points.";
    }
    [In(Menu::Grid), Palette] {
        ToolGridLine "tool-grid-line" "Add a grid line" "hash" [Key("G"), Toolbar] => Edits(POINTER)
            "Click where it stands. T turns it the other way.";
        GridMode "grid-mode" "Drag shifts later lines" "arrow-line-right" [Key("Shift+G"), Toolbar] => Looks(STAGE)
            "Choose whether a drag moves one line or changes one bay. Shift does the other.";
        BayAdd "bay-add" "Repeat the bay" "columns-plus-right" [] => Sent
            "Repeat the bay that ends at the selected line.";
        LineRename "line-rename" "Rename the line" "textbox" [Key("F2")] => Sent
            "Rename the selected line, and every reference to it.";
        StoreyAdd "storey-new" "Add a storey" "stack-plus" [] => Edits(STAGE)
            "Add an empty storey on top.";
        StoreyDuplicate "storey-copy" "Duplicate this storey" "stack" [] => Edits(STAGE)
            "Add a storey on top with this one's rooms, walls and openings.";
        StoreyUp "storey-up" "Storey above" "caret-up" [Key("PageUp")] => Looks(VIEW)
            "Work on the storey above.";
        StoreyDown "storey-down" "Storey below" "caret-down" [Key("PageDown")] => Looks(VIEW)
            "Work on the storey below.";
    }
    [In(Menu::View), Palette] {
        LayoutFlat "layout-2d" "2D" "blueprint" [Key("1"), Toolbar] => Looks(WINDOW)
            "Show the drawing alone.";
        LayoutBoth "layout-both" "Side by side" "columns" [Key("2"), Toolbar] => Looks(WINDOW)
            "Show the drawing beside the 3D view.";
        LayoutSolid "layout-3d" "3D" "cube" [Key("3"), Toolbar] => Looks(WINDOW)
            "Show the 3D view alone.";
        ShowPlan "show-plan" "Plan" "map-trifold" [Key("4")] => Looks(VIEW)
            "Draw this storey's plan.";
        ShowElevation "show-elevation" "Next elevation" "house" [Key("5")] => Looks(VIEW)
            "Draw each elevation in turn.";
        ShowSection "show-section" "Next section" "split-vertical" [Key("6")] => Looks(VIEW)
            "Draw each section in turn.";
        Fit "view-fit" "Fit" "corners-out" [Key("Z"), Key("Home"), Toolbar] => Looks(VIEW)
            "Bring the whole building into view.";
        FitSelection "view-selection" "Zoom to the selection" "crosshair" [Key("Shift+Z")] => Looks(VIEW)
            "Bring the selection into view.";
        LookCorner "look-corner" "From the next corner" "cube-focus" [Key("7")] => Looks(VIEW)
            "Look from each corner in turn.";
        LookFront "look-front" "From the next side" "square" [Key("8")] => Looks(VIEW)
            "Look square on at each side in turn.";
        LookDown "look-down" "From above" "arrow-line-down" [Key("9")] => Looks(VIEW)
            "Look straight down.";
        Walk "view-walk" "Walk" "person-simple-walk" [Key("0"), Toolbar] => Looks(VIEW)
            "Stand on this storey: the arrow keys walk and a drag looks round.";
        Cutaway "view-cutaway" "Cutaway" "stack-simple" [Key("Q"), Toolbar] => Looks(STAGE)
            "Cut the 3D view at this storey, or along the section that is drawn.";
        Xray "view-xray" "X-ray" "cube-transparent" [Key("Y"), Toolbar] => Looks(STAGE)
            "See through walls, floors and roofs.";
        Ghost "view-ghost" "Storey below, ghosted" "ghost" [Key("Shift+B"), Toolbar] => Looks(STAGE)
            "Show the walls of the storey below in the plan.";
        Theme "view-theme" "Dark theme" "moon" [Key("Ctrl+Shift+L")] => Looks(WINDOW)
            "Switch between light and dark.";
        Larger "view-larger" "Larger interface" "magnifying-glass-plus" [Key("Ctrl+Equals"), Key("Ctrl+Plus")] => Looks(WINDOW)
            "Enlarge text and controls.";
        Smaller "view-smaller" "Smaller interface" "magnifying-glass-minus" [Key("Ctrl+Minus")] => Looks(WINDOW)
            "Shrink text and controls.";
    }
    [In(Menu::Film), Palette] {
        ToolBand "tool-band" "Band" "video-camera" [Key("P"), Toolbar] => Edits(POINTER)
            "Drag the way that the camera travels.";
        Play "film-play" "Play or pause" "play" [Key("Space")] => Animates(STAGE)
            "Fly the film in the viewfinder.";
        Viewfinder "film-viewfinder" "Large viewfinder" "frame-corners" [Key("Shift+V")] => Looks(STAGE)
            "Let the film fill the 3D view.";
        BandEarlier "band-earlier" "Play the band earlier" "arrow-up" [] => Edits(STAGE)
            "Swap the selected band with the one before it.";
        BandLater "band-later" "Play the band later" "arrow-down" [] => Edits(STAGE)
            "Swap the selected band with the one after it.";
        Propose "film-propose" "Suggest bands" "sparkle" [] => Sent
            "Find the bands that would see most.";
        Bake "film-bake" "Bake…" "film-strip" [] => Sent
            "Write the film as an MP4, in the background.";
    }
    [In(Menu::Panels), Palette] {
        PanelProperties "panel-properties" "Properties" "sliders-horizontal" [Key("Ctrl+1"), Toolbar] => Looks(WINDOW)
            "The selection's fields.";
        PanelOutliner "panel-outliner" "Outliner" "tree-view" [Key("Ctrl+2"), Toolbar] => Looks(WINDOW)
            "Everything in the building, by storey.";
        PanelHistory "panel-history" "History" "clock-counter-clockwise" [Key("Ctrl+3"), Toolbar] => Looks(WINDOW)
            "Every change since the file was opened.";
        PanelFilm "panel-film" "Film" "film-slate" [Key("Ctrl+4"), Toolbar] => Looks(WINDOW)
            "Bands, the timeline and what the camera sees.";
        PanelStudio "panel-studio" "Studio" "magic-wand" [Key("Ctrl+5"), Toolbar] => Looks(WINDOW)
            "Have a model draft a building from a brief.";
        PanelFindings "panel-findings" "Findings" "warning" [Key("Ctrl+6"), Toolbar] => Looks(WINDOW)
            "What is wrong or unusual, and how to repair it.";
        PanelSource "panel-source" "Source" "code" [Key("Ctrl+7"), Toolbar] => Looks(WINDOW)
            "The building's text.";
    }
    [In(Menu::Help), Palette] {
        Palette "palette" "Command palette" "magnifying-glass" [Key("Ctrl+K"), Key("Ctrl+Shift+P"), Toolbar] => Looks(WINDOW)
            "Find any action or element by name.";
        Shortcuts "shortcuts" "Keys and gestures" "keyboard" [Key("F1")] => Looks(WINDOW)
            "List every key and gesture.";
    }
    [] {
        Select "select" "Select" "" [Gesture("Click an element"), Gesture("Drag over empty paper")] => Looks(POINTER)
            "Select what is under the pointer, or in a box. Shift adds to the selection.";
        GridMove "grid-move" "Move a grid line" "arrows-out-line-horizontal" [Gesture("Drag a grid line")] => Sent
            "The line moves alone, so the bays on both sides change.";
        GridShift "grid-shift" "Shift grid lines" "arrow-line-right" [Gesture("Shift+drag a grid line")] => Sent
            "The line and all later ones move, so one bay changes.";
        BayWidth "bay-width" "Set a bay's width" "" [Gesture("Click a bay's dimension")] => Sent
            "Type the width in any unit.";
        SlideOpening "opening-slide" "Slide an opening" "" [Gesture("Drag a door or window")] => Edits(POINTER)
            "It stays in its wall.";
        MoveWall "wall-move" "Move a wall" "" [Gesture("Drag a wall")] => Edits(POINTER)
            "The rooms on both sides follow.";
        MoveSelection "selection-move" "Move" "" [Gesture("Drag the selection")] => Edits(POINTER)
            "Furniture, columns, markers, bands and selected outlines move whole.";
        MoveCorner "corner-move" "Move a corner or end" "" [Gesture("Drag a handle")] => Edits(POINTER)
            "One point of the selection moves. A band's end turns it.";
        Orbit "view-orbit" "Orbit" "" [Gesture("Drag in 3D")] => Looks(POINTER)
            "Turn round the building.";
        Pan "view-pan" "Pan" "" [Gesture("Middle or right drag")] => Looks(POINTER)
            "Slide the view.";
        Zoom "view-zoom" "Zoom" "" [Gesture("Wheel or pinch")] => Looks(WHEEL)
            "Go nearer to what is under the pointer.";
        Unsnapped "snap-off" "Draw without snapping" "" [Modifier("Alt while drawing or dragging")] => Looks(PANE)
            "Place points to the millimetre.";
        TypeLength "length-type" "Type an exact length" "" [Gesture("Type while drawing")] => Looks(TYPING)
            "In any unit; a rectangle takes two, with a comma between.";
        StepUp "step-up" "Forward, or nudge north" "" [Key("Up")] => Edits(STAGE)
            "Walk forward, or move the selection a step.";
        StepDown "step-down" "Back, or nudge south" "" [Key("Down")] => Edits(STAGE)
            "Walk back, or move the selection a step.";
        StepLeft "step-left" "Turn left, or nudge west" "" [Key("Left")] => Edits(STAGE)
            "Turn on the spot, or move the selection a step.";
        StepRight "step-right" "Turn right, or nudge east" "" [Key("Right")] => Edits(STAGE)
            "Turn on the spot, or move the selection a step.";
        Confirm "confirm" "Finish" "check" [Key("Enter")] => Looks(STAGE)
            "Finish what is being drawn or typed.";
        Cancel "cancel" "Cancel" "" [Key("Escape")] => Looks(STAGE)
            "Give up the drag, tool, selection or dialog.";
        DropFile "file-drop" "Open a dropped file" "" [Gesture("Drop a file")] => Leaves(DROP)
            "A building or IFC file opens; an image goes under the plan.";
    }
    [] {
        OpenExample "file-example" "Open an example" "house" [Button("Open an example, in the start screen")] => Leaves(START)
            "Open a built-in building as a new file.";
        OpenRecent "file-recent" "Open a recent file" "file" [Button("Open a recent file, in the start screen")] => Leaves(START)
            "Open a file that was open before.";
        Recover "recover" "Recover" "lifebuoy" [Button("Recover, in the start screen")] => Leaves(BANNER)
            "Open work that was not saved when the program last stopped.";
        Discard "discard" "Discard" "" [Button("Discard, in a prompt")] => Leaves(BANNER)
            "Give up unsaved work.";
        Browse "file-browse" "Browse" "folder" [Button("Browse, in the file chooser")] => Looks(CHOOSER)
            "Look in another folder.";
        SystemDialog "file-system-dialog" "System dialog…" "" [Button("System dialog, in the file chooser")] => Leaves(CHOOSER)
            "Choose the file in the desktop's own dialog.";
        Replace "file-replace" "Replace" "" [Button("Replace, in the file chooser")] => WritesFiles(CHOOSER)
            "Write over the file that is there.";
        WriteDrawings "sheets" "Drawings" "blueprint" [Button("Drawings, in the export dialog")] => Sent
            "Write the sheets.";
        WriteModel "export" "Model" "cube" [Button("Model, in the export dialog")] => Sent
            "Write the model.";
        WriteSchedule "schedule" "Schedule" "table" [Button("Schedule, in the export dialog")] => Sent
            "Write a schedule.";
        WritePicture "render" "Picture" "image" [Button("Picture, in the export dialog")] => Sent
            "Write a perspective.";
        StopJob "job-stop" "Stop" "stop" [Button("Stop, in the status bar")] => Looks(JOBS)
            "Stop work that is running in the background.";
        KeepMine "conflict-resolve" "Keep mine" "" [Button("Keep mine, in the conflict banner")] => Sent
            "Keep your version of what was also changed outside.";
        TakeTheirs "conflict-resolve" "Take theirs" "" [Button("Take theirs, in the conflict banner")] => Sent
            "Take the file's version of what you also changed.";
        GoToStep "history-go" "Go to this step" "" [Button("Go to this step, in the history")] => Edits(HISTORY)
            "Undo or redo up to this step.";
        SetField "field-set" "Set a field" "" [Button("Set a field, in the properties")] => Edits(FIELD)
            "Change one of the selection's fields.";
        ResetField "field-reset" "Use the default" "arrow-counter-clockwise" [Button("Use the default, in the properties")] => Edits(FIELD)
            "Leave the field out of the text.";
        ShowFinding "finding-show" "Show the fault" "" [Button("Show the fault, in the findings")] => Looks(FINDING)
            "Select what is at fault and zoom to it.";
        ApplyFix "finding-fix" "Fix" "wrench" [Button("Fix, in the findings")] => Edits(FINDING)
            "Make the repair that the finding offers.";
        EditSource "source-edit" "Edit the line" "pencil-simple" [Button("Edit the line, in the source")] => Edits(SOURCE)
            "Change one line of the text.";
        ChooseStorey "storey-choose" "Choose a storey" "stack-simple" [Button("Choose a storey, in the drawing's header")] => Looks(STOREYS)
            "Work on another storey.";
        ChooseOption "option-choose" "Choose" "" [Button("Choose, in a panel")] => Looks(OPTION)
            "Set an option of the tool, export or panel.";
        Scrub "film-scrub" "Scrub" "" [Button("Scrub, in the timeline")] => Looks(TIMELINE)
            "Go to a moment of the film.";
        TakeCandidate "film-take" "Add" "plus" [Button("Add, in the film panel")] => Edits(FILM)
            "Add the suggested band to the film.";
        DraftStart "draft-start" "Start drafting" "magic-wand" [Button("Start drafting, in the studio")] => Connects(STUDIO)
            "Send the brief to the model's service.";
        DraftReference "draft-reference" "Add a photograph…" "image" [Button("Add a photograph, in the studio")] => Looks(WINDOW)
            "Give the model a picture to hold the draft to.";
        DraftReplay "draft-replay" "Replay a log…" "clock-counter-clockwise" [Button("Replay a log, in the studio")] => Looks(WINDOW)
            "Show a saved job, with no network.";
        DraftApprove "draft-approve" "Approve" "check" [Button("Approve, in the studio")] => Looks(STUDIO)
            "Let the model draw this scheme.";
        DraftAmend "draft-amend" "Amend" "pencil-simple" [Button("Amend, in the studio")] => Looks(STUDIO)
            "Send the scheme back with your words.";
        DraftAccept "draft-accept" "Accept the draft" "check" [Button("Accept the draft, in the studio")] => Edits(STUDIO)
            "Put the draft in the open building, in one step that can be undone.";
    }
}
