//! Small IFC files written by hand, and the pipeline that the tests run.

use std::fmt::Write;
use std::sync::Arc;

use modeller_compile::Compiler;
use modeller_exchange::{Bytes, Linker};
use modeller_language::Document;
use modeller_model::{Building, Element};

/// An IFC2x3 file in millimetres, with one storey (#20). Sizes are given in metres.
#[derive(Clone)]
pub struct Sample {
    data: String,
    next: u32,
    contained: Vec<String>,
}

pub fn guid(name: &str) -> String {
    format!("{name:0>22}")
}

impl Sample {
    /// Its site is at `x`, `y`, turned by `degrees`.
    pub fn at(x: f64, y: f64, degrees: f64) -> Self {
        let ((sin, cos), [x, y]) = (degrees.to_radians().sin_cos(), [x * 1e3, y * 1e3]);
        let [project, site, building, storey, a, b, c] = ["P", "S", "B", "L", "R1", "R2", "R3"].map(guid);
        let data = format!(
            "#1=IFCCARTESIANPOINT((0.,0.,0.));\n#2=IFCAXIS2PLACEMENT3D(#1,$,$);\n#3=IFCDIRECTION((0.,0.,1.));\n\
             #4=IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,0.01,#2,$);\n#5=IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.);\n\
             #6=IFCUNITASSIGNMENT((#5));\n#7=IFCPROJECT('{project}',$,'Shed',$,$,$,$,(#4),#6);\n\
             #8=IFCCARTESIANPOINT(({x:.3},{y:.3},0.));\n#9=IFCDIRECTION(({cos:.15},{sin:.15},0.));\n\
             #10=IFCAXIS2PLACEMENT3D(#8,#3,#9);\n#11=IFCLOCALPLACEMENT($,#10);\n\
             #12=IFCSITE('{site}',$,'Lot',$,$,#11,$,$,.ELEMENT.,$,$,$,$,$);\n#13=IFCLOCALPLACEMENT(#11,#2);\n\
             #14=IFCBUILDING('{building}',$,$,$,$,#13,$,$,.ELEMENT.,$,$,$);\n#19=IFCLOCALPLACEMENT(#13,#2);\n\
             #20=IFCBUILDINGSTOREY('{storey}',$,'Ground floor',$,$,#19,$,$,.ELEMENT.,0.);\n\
             #21=IFCRELAGGREGATES('{a}',$,$,$,#7,(#12));\n#22=IFCRELAGGREGATES('{b}',$,$,$,#12,(#14));\n\
             #23=IFCRELAGGREGATES('{c}',$,$,$,#14,(#20));\n"
        );
        Self { data, next: 100, contained: Vec::new() }
    }

    pub fn add(&mut self, record: &str) -> String {
        self.next += 1;
        writeln!(self.data, "#{}={record};", self.next).unwrap();
        format!("#{}", self.next)
    }

    pub fn relate(&mut self, class: &str, rest: &str) {
        self.add(&format!("{class}('{}',$,$,$,{rest})", guid(&format!("R{}", self.next))));
    }

    pub fn point(&mut self, point: &[f64]) -> String {
        let numbers: Vec<String> = point.iter().map(|metres| format!("{:.3}", metres * 1e3)).collect();
        self.add(&format!("IFCCARTESIANPOINT(({}))", numbers.join(",")))
    }

    pub fn axes(&mut self, origin: [f64; 3]) -> String {
        let origin = self.point(&origin);
        self.add(&format!("IFCAXIS2PLACEMENT3D({origin},$,$)"))
    }

    /// A box, as an item.
    pub fn block(&mut self, min: [f64; 3], size: [f64; 3]) -> String {
        let [width, depth, height] = size.map(|m| m * 1e3);
        let middle = self.point(&[size[0] / 2.0, size[1] / 2.0]);
        let axes = self.add(&format!("IFCAXIS2PLACEMENT2D({middle},$)"));
        let profile = self.add(&format!("IFCRECTANGLEPROFILEDEF(.AREA.,$,{axes},{width:.3},{depth:.3})"));
        let position = self.axes(min);
        self.add(&format!("IFCEXTRUDEDAREASOLID({profile},{position},#3,{height:.3})"))
    }

    /// A plan outline raised from `z`, as an item.
    pub fn raised(&mut self, ring: &[[f64; 2]], z: f64, height: f64) -> String {
        let points: Vec<String> = ring.iter().chain(&ring[..1]).map(|point| self.point(point)).collect();
        let line = self.add(&format!("IFCPOLYLINE(({}))", points.join(",")));
        let profile = self.add(&format!("IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,{line})"));
        let position = self.axes([0.0, 0.0, z]);
        self.add(&format!("IFCEXTRUDEDAREASOLID({profile},{position},#3,{:.3})", height * 1e3))
    }

    /// A product with an item for each named representation. `rest` is its attributes after the shape.
    pub fn product(&mut self, class: &str, name: &str, at: [f64; 3], items: &[(&str, &str)], rest: &str) -> String {
        let shown =
            |(purpose, item): &(&str, &str)| format!("IFCSHAPEREPRESENTATION(#4,'{purpose}','SweptSolid',({item}))");
        let representations: Vec<String> = items.iter().map(|item| self.add(&shown(item))).collect();
        let shape = self.add(&format!("IFCPRODUCTDEFINITIONSHAPE($,$,({}))", representations.join(",")));
        let axes = self.axes(at);
        let placement = self.add(&format!("IFCLOCALPLACEMENT(#19,{axes})"));
        let id = guid(&name.replace(' ', "_"));
        let product = self.add(&format!("{class}('{id}',$,'{name}',$,$,{placement},{shape},{rest})"));
        self.contained.extend((class != "IFCOPENINGELEMENT").then(|| product.clone()));
        product
    }

    /// A product whose body is a box.
    pub fn cuboid(&mut self, class: &str, name: &str, min: [f64; 3], size: [f64; 3], rest: &str) -> String {
        let block = self.block([0.0; 3], size);
        self.product(class, name, min, &[("Body", &block)], rest)
    }

    /// A door or window, and its void in `host`.
    pub fn filling(&mut self, class: &str, name: &str, host: &str, min: [f64; 3], size: [f64; 3]) {
        let void = self.cuboid("IFCOPENINGELEMENT", &format!("{name}Void"), min, size, "$");
        let filling = self.cuboid(class, name, min, size, "$,$,$");
        self.relate("IFCRELVOIDSELEMENT", &format!("{host},{void}"));
        self.relate("IFCRELFILLSELEMENT", &format!("{void},{filling}"));
    }

    /// One room, 6 by 4 m between its walls' centre lines, with a door, a window and a table.
    pub fn shed(mut self) -> Self {
        let south = self.cuboid("IFCWALLSTANDARDCASE", "south", [-0.1, -0.1, 0.0], [6.2, 0.2, 3.0], "$");
        let north = self.cuboid("IFCWALL", "north", [-0.1, 3.9, 0.0], [6.2, 0.2, 3.0], "$");
        self.cuboid("IFCWALL", "west", [-0.1, 0.1, 0.0], [0.2, 3.8, 3.0], "$");
        self.cuboid("IFCWALL", "east", [5.9, 0.1, 0.0], [0.2, 3.8, 3.0], "$");
        self.cuboid("IFCSLAB", "floor", [-0.1, -0.1, -0.2], [6.2, 4.2, 0.2], "$,.FLOOR.");
        self.cuboid("IFCSLAB", "roof", [-0.1, -0.1, 3.0], [6.2, 4.2, 0.2], "$,.ROOF.");
        self.cuboid(
            "IFCSPACE",
            "G1",
            [0.1, 0.1, 0.0],
            [5.8, 3.8, 3.0],
            "'K\\X2\\00FC\\X0\\che',.ELEMENT.,.INTERNAL.,$",
        );
        self.cuboid("IFCFURNISHINGELEMENT", "table", [3.4, 1.0, 0.0], [2.5, 1.0, 0.8], "$");
        self.filling("IFCDOOR", "door", &south, [2.2, -0.1, 0.0], [1.0, 0.2, 2.0]);
        self.filling("IFCWINDOW", "window", &north, [0.8, 3.9, 1.0], [2.0, 0.2, 1.0]);
        let rating = self.add("IFCPROPERTYSINGLEVALUE('FireRating',$,IFCLABEL('REI ''60'''),$)");
        let cover = self.add("IFCPROPERTYSINGLEVALUE('Cover',$,IFCLENGTHMEASURE(25.),$)");
        let set = self.add(&format!("IFCPROPERTYSET('{}',$,'Pset_WallCommon',$,({rating},{cover}))", guid("Set")));
        self.relate("IFCRELDEFINESBYPROPERTIES", &format!("({south}),{set}"));
        let length = self.add("IFCQUANTITYLENGTH('Length',$,$,6200.)");
        let set = self.add(&format!("IFCELEMENTQUANTITY('{}',$,'BaseQuantities',$,$,({length}))", guid("Qto")));
        self.relate("IFCRELDEFINESBYPROPERTIES", &format!("({south},{north}),{set}"));
        self
    }

    pub fn text(mut self) -> String {
        self.relate("IFCRELCONTAINEDINSPATIALSTRUCTURE", &format!("({}),#20", self.contained.join(",")));
        format!(
            "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','',(''),(''),'','','');\n\
             FILE_SCHEMA(('IFC2X3'));\nENDSEC;\nDATA;\n{}ENDSEC;\nEND-ISO-10303-21;\n",
            self.data
        )
    }
}

pub fn shed() -> String {
    Sample::at(0.0, 0.0, 0.0).shed().text()
}

/// An imported file and the building file that links it.
pub struct Opened {
    pub linker: Linker,
    pub document: Document,
    pub files: Vec<(String, Bytes)>,
}

impl Opened {
    pub fn new(ifc: impl Into<Vec<u8>>) -> Self {
        let (mut linker, bytes) = (Linker::default(), Arc::new(ifc.into()));
        let imported = linker.import(bytes.clone(), "a.ifc", None, &()).unwrap();
        Self { linker, document: Document::parse(imported.text), files: vec![("a.ifc".into(), bytes)] }
    }

    pub fn add(&mut self, file: &str, ifc: impl Into<Vec<u8>>) {
        self.building();
        let bytes = Arc::new(ifc.into());
        let imported = self.linker.import(bytes.clone(), file, Some(&self.document), &()).unwrap();
        self.document = Document::parse(format!("{}{}", self.document.text(), imported.text));
        self.files.push((file.into(), bytes));
    }

    pub fn building(&mut self) -> Building {
        let read = |name: &str| {
            self.files.iter().find(|file| file.0 == name).map(|file| file.1.clone()).ok_or("it is gone".into())
        };
        self.linker.link(Compiler::default().compile(&self.document), &self.document, &read, &())
    }

    pub fn shift(&mut self, line: &str, by: f64) -> Building {
        self.document = Document::parse(self.document.shift_line(line, by).unwrap());
        self.building()
    }
}

pub fn named<'a>(building: &'a Building, name: &str) -> &'a Arc<Element> {
    building.element(&guid(name)).unwrap_or_else(|| panic!("there is no `{name}`"))
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
}

pub const HOUSE: &str = concat!(
    r#"{"t":"project","name":"Küche's 居間"}"#,
    "\n",
    include_str!("../../../../tests/fixtures/two-storeys.ndjson"),
    r#"{"t":"stair","id":"stair","room":"hall","side":"east","up":"north"}
{"t":"door","id":"front","room":"hall","side":"south","at":"B+1","hinge":"right"}
{"t":"door","id":"inner","between":["hall","living"],"into":"living"}
{"t":"window","id":"south","room":"living","side":"south","width":1.8}
{"t":"window","id":"north","room":"bed","side":"north","width":1.8}
{"t":"roof","id":"top","on":"house","form":"gable","pitch":35}
"#
);

/// [`HOUSE`], compiled, and as this crate exports it.
pub fn house() -> (Building, Vec<u8>) {
    let building = modeller_compile::compile(HOUSE);
    let ifc = Linker::default().export_ifc(&building);
    (building, ifc)
}
