use modeller_geometry::*;
use modeller_model::*;
use modeller_render::*;
use std::sync::Arc;
use std::time::Instant;

fn load(path: &str) -> Building {
    let mut elements = Vec::new();
    for (n, line) in std::fs::read_to_string(path).unwrap().lines().enumerate() {
        let (class, rest) = line.split_once(' ').unwrap();
        let v: Vec<f64> = rest.split(' ').map(|x| x.parse().unwrap()).collect();
        let mesh = Mesh::welded(v[4..].chunks(9).map(|t| [0, 3, 6].map(|i| dvec3(t[i], t[i + 1], t[i + 2]))));
        let kind = if class.contains("Wall") {
            Kind::Wall
        } else if class.contains("Slab") {
            Kind::Slab
        } else if class.contains("Door") {
            Kind::Door
        } else {
            Kind::Other
        };
        let colour = [0, 1, 2, 3].map(|i| v[i] as u8);
        let pattern = if kind == Kind::Wall && colour[0] > colour[2].saturating_add(30) {
            Pattern::Brick
        } else {
            Pattern::Plain
        };
        let material = Arc::new(Material { name: "m".into(), colour, pattern });
        elements.push(Arc::new(Element::new(
            format!("{n}").into(),
            "e".into(),
            kind,
            "g".into(),
            vec![Part::body(Solid::from_mesh(mesh), material)],
        )));
    }
    Building {
        storeys: vec![Storey {
            id: "g".into(),
            name: "g".into(),
            elevation: 0.0,
            height: 3.0,
            elements: elements.into(),
        }],
        ..Default::default()
    }
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let b = load(&args[1]);
    for (n, name) in args[2..].iter().enumerate() {
        let t = Instant::now();
        let size = Size::new(1280, 720).unwrap();
        let v: Vec<f64> = name.split(',').filter_map(|x| x.parse().ok()).collect();
        if name.starts_with("bake") || name.starts_with("draw") {
            let scene = Scene::new(&b);
            let r = Renderer::new(&scene, Quality::Film);
            println!("setup {:?}", t.elapsed());
            let c = b.built_bounds();
            let cam = |i: u32| {
                let d = Degrees(i as f64 * 6.0).direction();
                if i < 30 {
                    Camera::new((c.centre().truncate() + d * c.size().length()).extend(9.0), c.centre(), Degrees(60.0))
                } else {
                    let e = (c.centre().truncate() + d * c.size().truncate() * 0.2).extend(1.7);
                    Camera::new(e, e + d.perp().extend(0.0), Degrees(60.0))
                }
            };
            if name.starts_with("bake") {
                println!(
                    "{:?}",
                    Bake { out: "/tmp/render/f.mp4".as_ref(), frames: 0..90, fps: 30, size }.run(&r, &cam, &())
                );
            }
        } else if v.len() == 6 {
            let cam = Camera::new(dvec3(v[0], v[1], v[2]), dvec3(v[3], v[4], v[5]), Degrees(60.0));
            std::fs::write(
                format!("/tmp/render/{n}.png"),
                Renderer::new(&Scene::new(&b), Quality::Film).draw(&cam, size).png(),
            )
            .unwrap();
        } else {
            std::fs::write(
                format!("/tmp/render/{n}.png"),
                render(&b, &View::named(name, &b).unwrap(), size, true).unwrap().png(),
            )
            .unwrap();
        }
        println!("{name} {:?}", t.elapsed());
    }
}
