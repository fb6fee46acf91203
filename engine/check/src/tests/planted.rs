//! One fault at a time, planted in a sound building. Each gives exactly one finding, or is of a kind
//! that `not_checked` names.

use modeller_model::Code::{self, *};

use super::{COTTAGE, FRAME, GROUND, TWO_STOREYS, Text, text};

const LOT: &str = r#"{"t":"site","id":"lot","rect":[[-4,-4],[12,10]],"setback":2}"#;

fn cottage() -> Text {
    text(COTTAGE)
}

fn house() -> Text {
    text(TWO_STOREYS)
}

fn frame() -> Text {
    text(FRAME)
}

/// The house, sunk by a storey.
fn cellar() -> Text {
    house().set("ground", r#""elevation":-3"#).set("front", r#""room":"landing""#)
}

fn corridor() -> Text {
    cottage().set("bed", r#""use":"corridor""#).remove("east").set("inner", r#""into":"living""#)
}

#[rustfmt::skip]
fn faults_of_the_text() -> Vec<(&'static str, Text, Code)> {
    vec![
        ("cut-off line", cottage().add(r#"{"t":"window","room":"bed""#), Syntax),
        ("misspelt entity", cottage().add(r#"{"t":"windw","room":"bed","side":"north"}"#), UnknownEntity),
        ("misspelt field", cottage().set("east", r#""widht":2"#), UnknownField),
        ("box with no size", cottage().add(r#"{"t":"box","at":[2,2]}"#), MissingField),
        ("ambiguous point", cottage().add(r#"{"t":"marker","at":["B",2]}"#), BadValue),
        ("a billion windows", cottage().set("east", r#""count":1000000000"#), TooLarge),
        ("id used twice", cottage().add(r#"{"t":"marker","id":"east","at":"A/1"}"#), DuplicateId),
        ("misspelt room", cottage().set("east", r#""room":"bedd""#), UnknownReference),
        ("unknown grid line", cottage().set("bed", r#""rect":["B/1","Z/2"]"#), UnknownReference),
        ("negative bay", cottage().set("x", r#""bays":[4.2,-1]"#), GridOrder),
        ("bow-tie outline", text(GROUND).add(r#"{"t":"footprint","ring":[[0,0],[4,4],[4,0],[0,4]]}"#), BadOutline),
        ("footprints overlap", cottage().add(r#"{"t":"footprint","rect":[[6,5],[12,10]]}"#), FootprintsOverlap),
        ("rooms overlap", cottage().add(r#"{"t":"room","rect":["A+1/1+2","A+3/1+4"]}"#), RoomsOverlap),
        ("seed in the open", cottage().add(r#"{"t":"room","at":[20,20]}"#), RoomUnbounded),
        ("door between distant rooms", cottage().add(r#"{"t":"room","id":"shed","rect":[[20,0],[23,3]]}
            {"t":"door","between":["shed","bed"]}"#), RoomsNotAdjacent),
        ("window past the corner", cottage().set("east", r#""at":5.6"#), OpeningOutsideWall),
        ("window above the wall", cottage().set("north", r#""sill":2.5"#), OpeningOutsideWall),
        ("millimetres read as metres", cottage().set("front", r#""width":900"#), OpeningOutsideWall),
        ("window over the door", cottage().add(r#"{"t":"window","room":"living","side":"south"}"#), OpeningOverlap),
        ("partition into a window", cottage().add(r#"{"t":"window","footprint":"house","side":"south","at":"B"}"#), OpeningObstructed),
        ("column in a doorway", cottage().add(r#"{"t":"column","at":"A+2.1/1"}"#), OpeningObstructed),
        ("stair too long", house().set("stair", r#""going":0.6"#), StairDoesNotFit),
    ]
}

#[rustfmt::skip]
fn clashes() -> Vec<(&'static str, Text, Code)> {
    let wall = r#"{"t":"wall","id":"a","from":[0,0],"to":[4,0]}"#;
    let beam = r#"{"t":"beam","id":"a","from":[0,0],"to":[4,0],"z":0.5}"#;
    let cases = vec![
        ("duplicate wall", text(GROUND).add(wall).add(r#"{"t":"wall","id":"b","from":[4,0],"to":[0,0]}"#)),
        ("walls side by side", text(GROUND).add(wall).add(r#"{"t":"wall","from":[1,0.05],"to":[6,0.05]}"#)),
        ("beams side by side", text(GROUND).add(beam).add(r#"{"t":"beam","from":[1,0.1],"to":[6,0.1],"z":0.5}"#)),
        ("duplicate column", frame().add(r#"{"t":"column","id":"c","at":[3,3]}
            {"t":"column","id":"d","at":[3,3]}"#)),
        ("columns side by side", frame().add(r#"{"t":"column","at":[3,3]}
            {"t":"column","at":[3.1,3]}"#)),
        ("buried box", text(GROUND).add(r#"{"t":"box","at":[0,0],"size":[3,3,3]}
            {"t":"box","at":[0,0],"size":[1,1,1],"z":1}"#)),
        ("box in a wall", cottage().add(r#"{"t":"box","at":"A+0.55/1+3","size":[1,1,1]}"#)),
        ("box sunk in the floor", cottage().add(r#"{"t":"box","at":"A+2/1+3","size":[1,1,1],"z":-0.1}"#)),
        ("box through the roof", cottage().add(r#"{"t":"box","at":"A+2/1+3","size":[0.5,0.5,9]}"#)),
        ("box in the stair", house().add(r#"{"t":"box","storey":"ground","at":"C-0.6/1+3","size":[0.4,0.4,1.5]}"#)),
        ("rod through a partition", cottage().add(r#"{"t":"box","at":"B/1+1","size":[1,0.01,0.01],"z":1}"#)),
        ("duct through a beam", frame().add(r#"{"t":"duct","id":"d","path":["A+1/1+3","C-1/1+3"],"z":2.75}"#)),
        ("thin pipe through a column", frame().add(r#"{"t":"pipe","path":["B-1/1","B+1/1"],"z":1,"diameter":0.012}"#)),
        ("duct through a window", cottage().add(r#"{"t":"duct","path":["C-0.3/1+2.6","C+1/1+2.6"],"z":1.5}"#)),
        ("two systems cross", frame().add(r#"{"t":"duct","path":[[1,3],[5,3]],"system":"supply"}
            {"t":"duct","path":[[3,1],[3,5]],"system":"extract"}"#)),
        ("ducts side by side", frame().add(r#"{"t":"duct","path":[[1,3],[5,3]]}
            {"t":"duct","path":[[2,3.2],[5.5,3.2]]}"#)),
        ("column through the stair", house().add(r#"{"t":"column","storey":"ground","at":"C-0.6/1+3"}"#)),
        ("beam through a window", cottage().add(r#"{"t":"beam","from":"C/1+0.5","to":"C/2-0.5","z":2.3}"#)),
    ];
    cases.into_iter().map(|(name, text)| (name, text, Clash)).collect()
}

#[rustfmt::skip]
fn advisories() -> Vec<(&'static str, Text, Code)> {
    let posts = r#"{"t":"column","at":[0,0]}
        {"t":"column","at":[9,0]}"#;
    vec![
        ("timber over a long span", text(GROUND).add(posts).add(r#"{"t":"beam","from":[0,0],"to":[9,0],"material":"timber"}"#), SpanOverLimit),
        ("long cantilever", text(GROUND).add(posts).add(r#"{"t":"beam","from":[0,0],"to":[16,0]}"#), SpanOverLimit),
        ("room with no door", cottage().remove("inner"), RoomUnreachable),
        ("house with no door", cottage().remove("front"), RoomUnreachable),
        ("storey with no stair", house().remove("stair"), RoomUnreachable),
        ("far from the door", cottage().set("x", r#""bays":[4.2,70]"#), TravelDistance),
        ("bedroom with no window", cottage().remove("east"), NoDaylight),
        ("window onto another room", cottage().remove("east").add(r#"{"t":"window","between":["living","bed"],"at":1.2}"#), NoDaylight),
        ("duct over the stair", house().add(r#"{"t":"duct","storey":"ground","path":["C-1.4/1+3","C/1+3"],"z":2.5}"#), Headroom),
        ("duct at head height", cottage().add(r#"{"t":"duct","path":["A/1+4.5","B/1+4.5"],"z":1.8}"#), Headroom),
        ("low ceiling", cottage().set("bed", r#""ceiling":1.9"#).set("east", r#""sill":0.5"#).set("inner", r#""height":1.85"#), Headroom),
        ("chest behind a door", cottage().add(r#"{"t":"box","at":"B-0.4/1+3","size":[0.5,1,1]}"#), DoorBlocked),
        ("door under the stair", house().add(r#"{"t":"door","id":"side","room":"hall","side":"east"}"#), DoorBlocked),
        ("column in a swing", cottage().add(r#"{"t":"column","at":"B+0.65/1+3"}"#), DoorBlocked),
        ("door onto a drop", house().add(r#"{"t":"door","room":"bed","side":"west"}"#), DoorBlocked),
        ("box in mid air", cottage().add(r#"{"t":"box","id":"b","at":"A+2/1+3","size":[1,1,1],"z":0.7}"#), Floating),
        ("stack in mid air", cottage().add(r#"{"t":"box","at":"A+2/1+3","size":[1,1,0.5],"z":0.7}
            {"t":"box","at":"A+2/1+3","size":[1,1,0.4],"z":1.2}"#), Floating),
        ("box in mid air in a cellar", cellar().add(r#"{"t":"box","storey":"ground","at":"A+2/1+3","size":[1,1,1],"z":0.7}"#), Floating),
        ("balcony off the wall", house().add(r#"{"t":"slab","storey":"upper","rect":["A-3/1+1","A-1/1+4"]}"#), Floating),
        ("beam on nothing", text(GROUND).add(r#"{"t":"beam","from":[0,0],"to":[4,0]}"#), Floating),
        ("house over the boundary", cottage().add(LOT).set("lot", r#""rect":[[1,-4],[12,10]]"#), OutsideSite),
        ("house in the setback", cottage().add(LOT).set("lot", r#""setback":3.9"#), OutsideSite),
        ("tall risers", house().set("stair", r#""risers":12"#), StairProportion),
        ("short goings", house().set("stair", r#""going":0.18"#), StairProportion),
        ("narrow stair", house().set("stair", r#""width":0.65"#), StairProportion),
        ("steep ramp", cottage().add(r#"{"t":"ramp","from":[-5,0],"to":[-5,3],"rise":1}"#), StairProportion),
        ("narrow door", cottage().set("inner", r#""width":0.55"#), DoorWidth),
        ("narrow corridor", corridor().set("x", r#""bays":[4.2,0.9]"#), CorridorWidth),
        ("`type` for `t`", cottage().add(r#"{"type":"marker","at":"A/1"}"#), Spelling),
    ]
}

/// Each with a word of the sentence that owns up to it.
#[rustfmt::skip]
fn faults_not_checked() -> Vec<(&'static str, Text, &'static str)> {
    vec![
        ("no roof", cottage().remove("top"), "missing roofs"),
        ("matchstick columns", frame().set("frame", r#""column":[0.03,0.03]"#), "member sizes"),
        ("floor spanning 20 m", house().set("x", r#""bays":[20,3]"#), "floor and roof spans"),
        ("balcony with no railing", house().add(r#"{"t":"slab","storey":"upper","rect":["A-2/1+1","A/1+4"]}"#), "guarding"),
        ("window the size of a letter box", cottage().set("east", r#""width":0.3,"height":0.2"#), "how much daylight"),
        ("duct that leads nowhere", frame().add(r#"{"t":"duct","path":[[1,3],[5,3]]}"#), "whether runs connect"),
    ]
}

/// How many kinds are caught, and how many are only named.
pub fn tally() -> (usize, usize) {
    (faults_of_the_text().len() + clashes().len() + advisories().len(), faults_not_checked().len())
}

fn described(text: &Text) -> Vec<(Code, String)> {
    text.report().findings.into_iter().map(|finding| (finding.code, finding.message)).collect()
}

#[test]
fn the_sound_buildings_have_no_finding_at_all() {
    let stairs = ["l", "u", "spiral"]
        .map(|form| house().set("x", r#""bays":[4,5]"#).set("stair", &format!(r#""form":"{form}""#)));
    let open_plan = cottage().set("living", r#""open_to":["bed"]"#).remove("inner").remove("east");
    let top_lit = cottage().remove("east").add(r#"{"t":"skylight","on":"top","at":"B+2/1+1.5"}"#);
    let framed = house().add(r#"{"t":"frame","rect":["A/1","C/2"]}"#);
    let ducted =
        cottage().add(r#"{"t":"duct","path":["A-1/1+1","C+1/1+1"]}"#).add(r#"{"t":"duct","path":[[2,1],[2,5]]}"#);
    let fenced = cottage().add(LOT).add(r#"{"t":"wall","from":[-4,-4],"to":[12,-4],"height":1.2}"#);
    let others = [
        cottage(),
        cellar(),
        fenced,
        house(),
        frame(),
        corridor(),
        cottage().add(LOT),
        open_plan,
        top_lit,
        framed,
        ducted,
    ];
    let noisy: Vec<_> =
        others.iter().chain(&stairs).map(described).enumerate().filter(|(_, found)| !found.is_empty()).collect();
    assert!(noisy.is_empty(), "{noisy:#?}");
}

#[test]
fn each_planted_fault_gives_exactly_one_finding() {
    let mut wrong = Vec::new();
    for (name, text, code) in [faults_of_the_text(), clashes(), advisories()].concat() {
        match &text.report().findings[..] {
            [only] if only.code == code && only.line > 0 && !only.hint.is_empty() => {}
            _ => wrong.push(format!("{name}: {:?}", described(&text))),
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn what_is_not_caught_is_named() {
    for (name, text, words) in faults_not_checked() {
        assert_eq!(described(&text), [], "{name}");
        assert!(text.report().not_checked.iter().any(|sentence| sentence.contains(words)), "{name}");
    }
}

#[test]
fn the_fixes_on_offer_leave_no_finding() {
    let mut fixed = Vec::new();
    for (name, planted, _) in [clashes(), advisories()].concat() {
        let Some(fix) =
            planted.report().findings.into_iter().find(|finding| finding.code != Spelling).and_then(|f| f.fix)
        else {
            continue;
        };
        assert_eq!(described(&text(&planted.document().edit(&fix.put, &fix.remove).unwrap())), [], "{name}");
        fixed.push(name);
    }
    for name in [
        "duplicate wall",
        "duplicate column",
        "duct through a beam",
        "column in a swing",
        "box in mid air",
        "chest behind a door",
        "door under the stair",
    ] {
        assert!(fixed.contains(&name), "{name} has no fix");
    }
}

#[test]
fn advisories_give_their_measurements() {
    let measured = |wanted: &str| {
        advisories().into_iter().find(|case| case.0 == wanted).map(|(_, text, code)| text.measured(code)).unwrap()
    };
    assert_eq!(measured("duct at head height"), [1.7]);
    assert_eq!(measured("box in mid air"), [0.7]);
    assert_eq!(measured("house in the setback"), [0.05]);
    assert_eq!(measured("tall risers"), [0.25]);
    assert_eq!(measured("narrow corridor"), [0.7]);
}
