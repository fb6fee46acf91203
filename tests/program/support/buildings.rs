//! Small buildings whose numbers can be worked out by hand, and a large one.

use serde_json::{Value, json};

pub const COTTAGE: &str = concat!(
    r#"// kept as typed"#,
    "\n",
    include_str!("../../fixtures/two-rooms.ndjson"),
    r#"{"t":"door","id":"front","room":"living","side":"south"}
{"t":"door","id":"inner","between":["living","bed"]}
{"t":"window","id":"east","room":"bed","side":"east","width":1.8}
{"t":"window","id":"north","room":"living","side":"north","width":1.8}
"#
);

/// Its second bay is 0.824 m short of the longest concrete span.
pub const GARAGE: &str = r#"{"t":"grid","axis":"x","lines":["A","B","C"],"bays":[7,11.176]}
{"t":"grid","axis":"y","lines":["1","2"],"bays":[6]}
{"t":"storey","id":"ground","height":3}
{"t":"frame","id":"frame","rect":["A/1","C/2"]}
"#;

/// A hall 30 m long, with three items at its east end and one band in the middle that looks at them.
pub const HALL: &str = r#"{"t":"grid","axis":"x","lines":["A","B"],"bays":[30]}
{"t":"grid","axis":"y","lines":["1","2"],"bays":[6]}
{"t":"storey","id":"ground","height":3}
{"t":"footprint","id":"hall","rect":["A/1","B/2"]}
{"t":"room","id":"inside","rect":["A/1","B/2"]}
{"t":"door","id":"west-door","room":"inside","side":"west","width":1.8}
{"t":"door","id":"east-door","room":"inside","side":"east","width":1.8}
{"t":"roof","id":"top","on":"hall","form":"flat"}
{"t":"duct","id":"supply","path":["A+22/1+2","A+26/1+2","A+26/1+4"],"z":2.4}
{"t":"marker","id":"fan","at":"A+25/1+3","z":2,"kind":"fan"}
{"t":"film","id":"tour","spin":0}
{"t":"band","id":"walk","centre":"A+10/1+3","direction":"east","length":6}
"#;

/// A framed block of 16 × 12 rooms a storey. Eighty storeys make about 100,000 elements.
pub fn tower(storeys: usize) -> String {
    block(storeys, [16, 12])
}

/// A framed block with each room and opening on a line of its own, and no two storeys alike.
pub fn block(storeys: usize, rooms: [usize; 2]) -> String {
    let xs: Vec<String> =
        ('A'..='Z').map(String::from).chain((26..).map(|n| format!("X{n}"))).take(rooms[0] + 1).collect();
    let ys: Vec<String> = (1..=rooms[1] + 1).map(|n| n.to_string()).collect();
    let whole = ["A/1".to_owned(), format!("{}/{}", xs[rooms[0]], ys[rooms[1]])];
    let bays: Vec<f64> = (0..rooms[0]).map(|i| [6.0, 6.6, 7.2][i % 3]).collect();
    let mut lines = vec![
        json!({"t": "grid", "axis": "x", "lines": xs, "bays": bays}),
        json!({"t": "grid", "axis": "y", "lines": ys, "bays": vec![6; rooms[1]]}),
        json!({"t": "footprint", "id": "block", "rect": whole}),
        json!({"t": "frame", "id": "frame", "rect": whole}),
        json!({"t": "roof", "id": "top", "on": "block", "form": "flat"}),
        json!({"t": "door", "id": "front", "room": "r0_0_0", "side": "west"}),
        json!({"t": "band", "id": "walk", "storey": "l0", "centre": "A+3/1+3", "direction": "east", "length": 3}),
    ];
    for s in 0..storeys {
        let storey = format!("l{s}");
        lines.push(json!({"t": "storey", "id": storey, "height": (3400 + s) as f64 / 1000.0}));
        let path = ["A+1/1+1.5".to_owned(), format!("{}-1/1+1.5", xs[rooms[0]])];
        lines.push(json!({"t": "duct", "id": format!("main{s}"), "storey": storey, "z": 2.45, "path": path}));
        for (j, i) in (0..rooms[1]).flat_map(|j| (0..rooms[0]).map(move |i| (j, i))) {
            let room = format!("r{s}_{i}_{j}");
            let rect = [format!("{}/{}", xs[i], ys[j]), format!("{}/{}", xs[i + 1], ys[j + 1])];
            lines.push(json!({"t": "room", "id": room, "storey": storey, "use": "office", "rect": rect}));
            lines.extend((i + j > 0).then(|| tower_door([s, i, j], 40 + (s * 7 + i * 3 + j) % 20)));
            let sides = [("south", j == 0), ("north", j == rooms[1] - 1)].into_iter().filter(|(_, is_outer)| *is_outer);
            lines.extend(sides.map(|(side, _)| json!({"t": "window", "room": room, "side": side, "count": 2})));
        }
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// The door of the tower's room on storey `s`, in column `i` and row `j`.
pub fn tower_door([s, i, j]: [usize; 3], percent: usize) -> Value {
    let neighbour = if i > 0 { format!("r{s}_{}_{j}", i - 1) } else { format!("r{s}_0_{}", j - 1) };
    let room = format!("r{s}_{i}_{j}");
    json!({"t": "door", "id": format!("d{room}"), "between": [room, neighbour], "at": format!("{percent}%")})
}
