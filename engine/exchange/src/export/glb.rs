//! Binary glTF: Y up, in metres, with a named node for each storey and element.

use std::sync::Arc;

use modeller_geometry::{DVec3, Shape, dvec3};
use modeller_model::{Building, Element, Id, Material, rounded};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

// glTF's numbers for types and for the uses of a buffer.
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

/// A JSON array that is written as it grows.
#[derive(Default)]
struct List {
    text: String,
    count: usize,
}

impl List {
    fn push(&mut self, item: Value) -> usize {
        self.text.push(if self.count == 0 { '[' } else { ',' });
        self.text.push_str(&item.to_string());
        self.count += 1;
        self.count - 1
    }
}

#[derive(Default)]
struct Scene {
    nodes: List,
    meshes: List,
    materials: List,
    accessors: List,
    points: Vec<u8>,
    indices: Vec<u8>,
    /// The accessor of each shape's points. That of its triangles is the next.
    shapes: FxHashMap<*const Shape, usize>,
    material_of: FxHashMap<(Id, [u8; 4]), usize>,
    mesh_of: FxHashMap<(usize, usize), usize>,
}

/// Rooms are left out. Elements of the same shape share a mesh.
pub fn export_glb(building: &Building) -> Vec<u8> {
    let mut scene = Scene::default();
    let mut roots = Vec::new();
    for storey in &building.storeys {
        let children: Vec<usize> = storey.elements.iter().filter_map(|element| scene.element(element)).collect();
        if !children.is_empty() {
            roots.push(scene.nodes.push(json!({"name": storey.name, "children": children})));
        }
    }
    let mut root = json!({"name": building.project.name});
    let mut views = List::default();
    let mut buffers = List::default();
    if !roots.is_empty() {
        root["nodes"] = roots.into();
        let (points, indices) = (scene.points.len(), scene.indices.len());
        views.push(json!({"buffer": 0, "byteLength": points, "byteStride": 12, "target": VERTICES}));
        views.push(json!({"buffer": 0, "byteOffset": points, "byteLength": indices, "target": INDICES}));
        buffers.push(json!({"byteLength": points + indices}));
    }
    let mut text = format!(r#"{{"asset":{{"version":"2.0","generator":"modeller"}},"scene":0,"scenes":[{root}]"#);
    let lists = [
        ("nodes", scene.nodes),
        ("meshes", scene.meshes),
        ("materials", scene.materials),
        ("accessors", scene.accessors),
        ("bufferViews", views),
        ("buffers", buffers),
    ];
    for (name, list) in lists.into_iter().filter(|(_, list)| list.count > 0) {
        text += &format!(r#","{name}":{}]"#, list.text);
    }
    container((text + "}").into_bytes(), [scene.points, scene.indices].concat())
}

fn container(mut text: Vec<u8>, binary: Vec<u8>) -> Vec<u8> {
    text.resize(text.len().next_multiple_of(4), b' ');
    let mut file = b"glTF\x02\0\0\0\0\0\0\0".to_vec();
    for (kind, chunk) in [(b"JSON", text), (b"BIN\0", binary)].into_iter().filter(|(_, chunk)| !chunk.is_empty()) {
        file.extend((chunk.len() as u32).to_le_bytes());
        file.extend(kind);
        file.extend(chunk);
    }
    let length = (file.len() as u32).to_le_bytes();
    file[8..12].copy_from_slice(&length);
    file
}

fn y_up(point: DVec3) -> DVec3 {
    dvec3(point.x, point.z, -point.y)
}

impl Scene {
    fn element(&mut self, element: &Element) -> Option<usize> {
        let parts = element.parts.iter().filter(|part| !part.solid.shape().mesh().triangles.is_empty());
        let mut nodes: Vec<Value> = parts
            .map(|part| {
                let place = y_up(part.solid.bounds().min).map(rounded);
                json!({"mesh": self.mesh(part.solid.shape(), &part.material), "translation": place})
            })
            .collect();
        let mut node = match nodes.len() {
            0 | 1 => nodes.pop()?,
            _ => json!({"children": nodes.into_iter().map(|node| self.nodes.push(node)).collect::<Vec<_>>()}),
        };
        node["name"] = element.name.as_deref().unwrap_or(&element.id).into();
        node["extras"] = json!({"id": element.id, "kind": element.kind});
        if let Some(linked) = &element.linked {
            node["extras"]["class"] = linked.class.as_str().into();
        }
        Some(self.nodes.push(node))
    }

    /// With no normals, which glTF defines as flat shading.
    fn mesh(&mut self, shape: &Arc<Shape>, material: &Material) -> usize {
        let (points, material) = (self.shape(shape), self.material(material));
        let mesh = || json!({"primitives": [{"attributes": {"POSITION": points}, "indices": points + 1, "material": material}]});
        *self.mesh_of.entry((points, material)).or_insert_with(|| self.meshes.push(mesh()))
    }

    fn shape(&mut self, shape: &Arc<Shape>) -> usize {
        *self.shapes.entry(Arc::as_ptr(shape)).or_insert_with(|| {
            let mesh = shape.mesh();
            let points = mesh.positions.iter().map(|&point| y_up(point - shape.bounds().min).as_vec3());
            let (min, max) = (points.clone().reduce(glam::Vec3::min), points.clone().reduce(glam::Vec3::max));
            let first = self.accessors.push(json!({
                "bufferView": 0, "byteOffset": self.points.len(), "componentType": FLOAT, "type": "VEC3",
                "count": mesh.positions.len(), "min": min, "max": max,
            }));
            self.accessors.push(json!({
                "bufferView": 1, "byteOffset": self.indices.len(), "componentType": UNSIGNED_INT, "type": "SCALAR",
                "count": mesh.triangles.len() * 3,
            }));
            self.points.extend(points.flat_map(|point| point.to_array()).flat_map(f32::to_le_bytes));
            self.indices.extend(mesh.triangles.iter().flatten().flat_map(|index| index.to_le_bytes()));
            first
        })
    }

    fn material(&mut self, material: &Material) -> usize {
        *self.material_of.entry((material.name.clone(), material.colour)).or_insert_with(|| {
            let [red, green, blue, alpha] = material.colour.map(|channel| f64::from(channel) / 255.0);
            let linear = |srgb: f64| if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) };
            let (mode, roughness) = if material.is_transparent() { ("BLEND", 0.1) } else { ("OPAQUE", 0.85) };
            let colour = [linear(red), linear(green), linear(blue), alpha].map(rounded);
            self.materials.push(json!({
                "name": material.name, "alphaMode": mode, "doubleSided": true,
                "pbrMetallicRoughness": {"baseColorFactor": colour, "metallicFactor": 0, "roughnessFactor": roughness},
            }))
        })
    }
}
