use modeller_exchange::*;
use modeller_language::Document;
use modeller_model::*;
use std::sync::Arc;
use std::time::Instant;

fn build(l: &mut Linker, text: &str, bytes: &Bytes) -> Building {
    let d = Document::parse(text);
    let storeys = d
        .storeys()
        .iter()
        .map(|s| Storey {
            id: s.id.clone(),
            name: s.name.clone(),
            elevation: s.elevation,
            height: s.height,
            elements: Arc::new([]),
        })
        .collect();
    let b = Building { grid: d.grid().clone(), storeys, findings: d.findings().to_vec(), ..Default::default() };
    l.link(b, &d, &|_| Ok(bytes.clone()), &())
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    for path in &args[2..] {
        let name = std::path::Path::new(path).file_stem().unwrap().to_str().unwrap();
        let bytes = Arc::new(std::fs::read(path).unwrap());
        let (t, mut l) = (Instant::now(), Linker::default());
        let i = l.import(bytes.clone(), name, None, &()).unwrap();
        let b = build(&mut l, &i.text, &bytes);
        println!("== {name} {:?} {} elements {:?}", t.elapsed(), i.elements, b.findings);
        if args[1].contains('t') {
            println!("{}{:?}", i.text, b.not_checked);
        }
        if args[1].contains('d') {
            let rows: Vec<_> = b.elements().map(|e| serde_json::json!({"id": e.id, "kind": e.kind, "name": e.name, "volume": e.volume(), "min": e.bounds.min, "max": e.bounds.max,
                "parts": e.parts.iter().map(|p| format!("{:?} {} {}", p.role, p.solid.is_closed(), p.solid.triangles().len())).collect::<Vec<_>>(), "detail": if e.room().is_some() { e.room().unwrap().usage.clone() } else { format!("{:.2?}", e.detail) }})).collect();
            std::fs::write(format!("/tmp/exchange/{name}.json"), serde_json::to_string(&rows).unwrap()).unwrap();
        }
        let d = Document::parse(i.text.as_str());
        if args[1].contains('x') {
            let b = build(&mut l, &d.shift_line(&d.grid().y.last().unwrap().name, 0.6).unwrap(), &bytes);
            let t = Instant::now();
            std::fs::write(format!("/tmp/exchange/{name}.out.ifc"), l.export_ifc(&b)).unwrap();
            println!("export {:?}", t.elapsed());
            let v: std::collections::BTreeMap<_, _> = b.elements().map(|e| (e.id.clone(), e.volume())).collect();
            std::fs::write(format!("/tmp/exchange/{name}.out.json"), serde_json::to_string(&v).unwrap()).unwrap();
        }
        if args[1].contains('w') {
            for line in d.grid().x[1..].iter().chain(&d.grid().y[1..]) {
                let t = Instant::now();
                build(&mut l, &d.shift_line(&line.name, 0.2).unwrap(), &bytes);
                let (first, t) = (t.elapsed(), Instant::now());
                let w = build(&mut l, &d.shift_line(&line.name, 0.3).unwrap(), &bytes);
                let second = t.elapsed();
                let pairs = || b.elements().zip(w.elements());
                let stretched = pairs().filter(|(a, b)| !a.bounds.size().abs_diff_eq(b.bounds.size(), 1e-4)).count();
                let opened: Vec<_> = pairs()
                    .filter(|(a, b)| a.solids().all(|s| s.is_closed()) && !b.solids().all(|s| s.is_closed()))
                    .map(|(a, _)| (a.kind, &a.id))
                    .collect();
                let odd: Vec<_> =
                    pairs().filter(|(a, b)| b.volume() < a.volume() - 1e-3).map(|(a, _)| (a.kind, &a.id)).collect();
                let n = build(&mut l, &d.shift_line(&line.name, -0.1).unwrap(), &bytes);
                println!(
                    "{} {first:.1?} {second:.1?} stretched {stretched} opened {opened:?} shrunk {odd:?} folds {}",
                    line.name,
                    n.findings.len()
                );
            }
        }
    }
}
