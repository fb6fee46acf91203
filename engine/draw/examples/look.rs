use std::sync::Arc;
use std::time::Instant;

use modeller_draw::*;
use modeller_language::Document;

#[global_allocator]
static A: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let (out, format, view) = (&args[1], args[2].as_str(), Some(args[3].as_str()).filter(|v| *v != "all"));
    for path in &args[4..] {
        let name = std::path::Path::new(path).file_stem().unwrap().to_str().unwrap();
        let (bytes, t) = (Arc::new(std::fs::read(path).unwrap()), Instant::now());
        let (building, name) = if path.contains(".ifc") {
            let mut linker = modeller_exchange::Linker::default();
            let text = linker.import(bytes.clone(), name, None, &()).unwrap().text;
            let document = Document::parse(text.as_str());
            let building = modeller_compile::Compiler::default().compile(&document);
            (linker.link(building, &document, &|_| Ok(bytes.clone()), &()), format!("ifc-{name}"))
        } else {
            (modeller_compile::compile(std::str::from_utf8(&bytes).unwrap()), name.to_owned())
        };
        let (load, t) = (t.elapsed(), Instant::now());
        std::fs::create_dir_all(format!("{out}/{name}")).unwrap();
        if format == "review" || format == "split" {
            for picture in review(&building, &building.findings, view, format == "split").unwrap().pictures {
                std::fs::write(format!("{out}/{name}/{}.png", picture.name), picture.png).unwrap();
            }
            println!("{name}: {:?}", t.elapsed());
            continue;
        }
        if format == "time" {
            let cpu = || {
                std::fs::read_dir("/proc/self/task")
                    .unwrap()
                    .map(|t| {
                        std::fs::read_to_string(t.unwrap().path().join("schedstat"))
                            .unwrap()
                            .split(' ')
                            .next()
                            .unwrap()
                            .parse::<f64>()
                            .unwrap()
                    })
                    .sum::<f64>()
                    / 1e6
            };
            print!(
                "{name} {} tris:",
                building
                    .elements()
                    .map(|e| e.solids().filter(|s| s.is_mesh()).map(|s| s.triangles().len()).sum::<usize>())
                    .sum::<usize>()
            );
            for view in ["site", "plan", "roof", "elevation", "section", "axon", "schedules"] {
                let t = cpu();
                sheets(&building, &[], Some(view), &()).unwrap();
                print!(" {view} {:.0}", cpu() - t);
            }
            println!();
            continue;
        }
        let set = sheets(&building, &building.findings, view, &()).unwrap();
        let (drawn, t) = (t.elapsed(), Instant::now());
        let made = files(&set, serde_json::from_value(format.into()).unwrap()).unwrap();
        let size: usize = made.iter().map(|file| file.bytes.len()).sum();
        println!(
            "{name}: {} elements, load {load:.0?}, {} sheets {drawn:.0?}, write {:.0?}, {} kB",
            building.elements().count(),
            set.len(),
            t.elapsed(),
            size / 1000
        );
        set.iter().flat_map(|sheet| &sheet.advisories).take(6).for_each(|advisory| println!("  {}", advisory.message));
        made.iter().for_each(|file| std::fs::write(format!("{out}/{name}/{}", file.name), &file.bytes).unwrap());
    }
}
