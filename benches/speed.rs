//! Times the built program as its users meet it: `cargo bench [-- duplex tower films extremes FILE.ifc …]`.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/program/support/mod.rs"]
mod support;

use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use support::buildings::{HALL, block, tower, tower_door};
use support::{Connector, Folder};

const FILE: &str = "a.ndjson";

/// Milliseconds: the median and the best of at least three runs, and of as many as fit in two seconds.
fn measure(mut run: impl FnMut(usize)) -> [f64; 2] {
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || (times.len() < 51 && began.elapsed() < Duration::from_secs(2)) {
        let start = Instant::now();
        run(times.len());
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    [times[times.len() / 2], times[0]]
}

fn time(job: &str, run: impl FnMut(usize)) {
    let [median, best] = measure(run);
    println!("  {job:<36} {median:>9.1} ms   best {best:>9.1}");
}

fn on_file(mut arguments: Value) -> Value {
    arguments["file"] = FILE.into();
    arguments
}

fn run(folder: &Folder, verb: &str, arguments: Value) {
    let status = folder.command(verb, &on_file(arguments)).arg("--json").stdout(Stdio::null()).status().unwrap();
    assert!(matches!(status.code(), Some(0 | 1 | 3)), "`{verb}` could not run");
}

/// A whole process for each run.
fn whole(folder: &Folder, verb: &str, arguments: impl Fn(usize) -> Value) {
    time(verb, |n| run(folder, verb, arguments(n)));
}

/// A checked and saved edit through a connector that already has the building open.
fn warm(folder: &Folder, job: &str, verb: &str, arguments: impl Fn(usize) -> Value) {
    let (mut connector, mut stopped) = (Connector::open(folder, json!({})), 0);
    connector.call("inspect", on_file(json!({})));
    time(&format!("{job}, connector open"), |n| {
        let told = connector.call(verb, on_file(arguments(n)));
        assert!(!told.is_error, "{}", told.text);
        stopped += usize::from(told.reply["applied"] == false);
    });
    if stopped > 0 {
        println!("    {stopped} of those edits were stopped, and so not saved");
    }
    connector.kilobytes().inspect(|kilobytes| println!("    the connector holds {} MB", kilobytes / 1024));
}

/// The jobs that every building gets.
fn common(name: &str, folder: &Folder) {
    let grid = folder.call("grid", on_file(json!({}))).reply;
    let lines = grid["x"].as_array().unwrap();
    // No two edits lead to the same text.
    let shift = |n: usize| json!({"line": lines[lines.len() / 2]["name"], "by": (n + 1) as f64 / 10_000.0});
    println!("{name}: {} elements", folder.call("query", on_file(json!({"limit": 1}))).reply["total"]);
    whole(folder, "inspect", |_| json!({}));
    whole(folder, "query", |_| json!({"limit": 0}));
    whole(folder, "film-vis", |_| json!({}));
    whole(folder, "export", |_| json!({"out": "out.ifc"}));
    whole(folder, "sheets", |_| json!({"out": "sheets"}));
    whole(folder, "grid-shift", shift);
    warm(folder, "grid-shift", "grid-shift", shift);
}

fn pictures(folder: &Folder) {
    whole(folder, "render", |_| json!({"out": "view.png"}));
    if cfg!(feature = "mp4") {
        let fps =
            (120.0 / folder.call("film-plan", on_file(json!({"fps": 1}))).reply["duration"].as_f64().unwrap()).ceil();
        let began = Instant::now();
        let frames = folder.call("film-bake", on_file(json!({"out": "film.mp4", "fps": fps as u32}))).reply["frames"]
            .as_f64()
            .unwrap();
        let each = began.elapsed().as_secs_f64() * 1e3 / frames;
        println!("  {:<36} {each:>9.1} ms   mean of {frames} along the whole film", "film-bake, a 720p frame");
    }
}

fn duplex() {
    let folder = Folder::new();
    folder.call("new", on_file(json!({"example": "duplex"})));
    time("starting, with --version", |_| drop(folder.program().arg("--version").output()));
    common("Duplex", &folder);
    pictures(&folder);
}

/// The same whole verbs on a building and on one ten times its size.
fn growth(name: &str, building: impl Fn(usize) -> String, verbs: &[&str]) {
    let folders = [1, 10].map(|scale| Folder::new().with(FILE, building(scale)));
    let [few, many] = folders.each_ref().map(|it| it.call("query", on_file(json!({"limit": 1}))).reply["total"].take());
    println!("{name}: {few} and {many} elements");
    for &verb in verbs {
        let arguments = match verb {
            "query" => json!({"limit": 0}),
            "export" => json!({"out": "out.ifc"}),
            "sheets" => json!({"out": "sheets"}),
            _ => json!({}),
        };
        let [small, large] = folders.each_ref().map(|folder| measure(|_| run(folder, verb, arguments.clone()))[0]);
        println!("  {verb:<36} {small:>9.1} ms {large:>9.1} ms   {:>4.1} times", large / small);
    }
}

fn lines(entities: impl Iterator<Item = Value>) -> String {
    entities.map(|entity| format!("{entity}\n")).collect()
}

fn towers() {
    growth("Tower", |scale| tower(8 * scale), &["inspect", "query", "export", "sheets"]);
    let folder = Folder::new().with(FILE, tower(80));
    warm(&folder, "one door", "edit", |n| json!({"put": [tower_door([40, 5, 5], 25 + n)]}));
}

fn films() {
    let marker = |n: usize| json!({"t": "marker", "storey": format!("l{}", n / 125), "at": [3 + n % 125 % 16 * 6, 3 + n % 125 / 16 * 6]});
    let marked = |scale: usize| tower(8 * scale) + &lines((0..1000 * scale).map(marker));
    growth("Tower with 1,000 and 10,000 markers", marked, &["film-vis", "film-propose"]);
    let unbanded = |scale| marked(scale).split_inclusive('\n').filter(|line| !line.contains("\"band\"")).collect();
    growth("The same on its derived tour", unbanded, &["film-vis"]);
}

fn extremes() {
    let verbs = ["inspect", "query", "export", "sheets"];
    growth("One storey", |scale| block(1, if scale == 1 { [40, 30] } else { [125, 96] }), &verbs);
    let gallery = |scale: usize| {
        let windows =
            (0..500 * scale).map(|n| json!({"t": "window", "room": "inside", "side": "south", "at": 2 * n + 1}));
        HALL.replace("[30]", &format!("[{}]", 1000 * scale)) + &lines(windows)
    };
    growth("One room with 500 and 5,000 windows", gallery, &verbs);
}

fn linked(ifc: &Path) {
    let name = ifc.file_name().unwrap().to_string_lossy();
    let folder = Folder::new().with(&name, std::fs::read(ifc).unwrap());
    let imported = folder.call("import", json!({"file": name, "out": FILE}));
    assert_eq!(imported.exit, 0, "{}", imported.text);
    common(&name, &folder);
    pictures(&folder);
}

fn main() {
    let mut jobs: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if jobs.is_empty() {
        jobs = ["duplex", "tower", "films", "extremes"].map(String::from).into();
    }
    for job in jobs {
        match job.as_str() {
            "duplex" => duplex(),
            "tower" => towers(),
            "films" => films(),
            "extremes" => extremes(),
            file => linked(Path::new(file)),
        }
    }
}
