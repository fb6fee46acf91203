//! Times the built program as its users meet it: `cargo bench [-- duplex tower FILE.ifc …]`.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/program/support/mod.rs"]
mod support;

use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use support::buildings::{tower, tower_door};
use support::{Connector, Folder};

const FILE: &str = "a.ndjson";

/// Prints the median and the best of at least three runs, and of as many as fit in two seconds.
fn time(job: &str, mut run: impl FnMut(usize)) {
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || (times.len() < 51 && began.elapsed() < Duration::from_secs(2)) {
        let start = Instant::now();
        run(times.len());
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    println!("  {job:<36} {:>9.1} ms   best {:>9.1}   runs {:>2}", times[times.len() / 2], times[0], times.len());
}

fn on_file(mut arguments: Value) -> Value {
    arguments["file"] = FILE.into();
    arguments
}

/// A whole process for each run.
fn whole(folder: &Folder, verb: &str, arguments: impl Fn(usize) -> Value) {
    time(verb, |n| {
        let status = folder.command(verb, &on_file(arguments(n))).arg("--json").stdout(Stdio::null()).status().unwrap();
        assert!(matches!(status.code(), Some(0 | 1 | 3)), "`{verb}` could not run");
    });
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

fn towers() {
    for storeys in [8, 80] {
        let folder = Folder::new().with(FILE, tower(storeys));
        common(&format!("Tower of {storeys} storeys"), &folder);
        warm(&folder, "one door", "edit", |n| json!({"put": [tower_door([storeys / 2, 5, 5], 25 + n)]}));
    }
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
        jobs = vec!["duplex".into(), "tower".into()];
    }
    for job in jobs {
        match job.as_str() {
            "duplex" => duplex(),
            "tower" => towers(),
            file => linked(Path::new(file)),
        }
    }
}
