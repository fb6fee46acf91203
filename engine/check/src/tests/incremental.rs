use fastrand::Rng;
use modeller_compile::Compiler;

use super::{TWO_STOREYS, Text, text};
use crate::Checker;

fn block() -> Text {
    let storeys = (3..7).map(|i| format!(r#"{{"t":"storey","id":"l{i}","height":3}}"#));
    storeys.fold(text(TWO_STOREYS), |text, line| text.add(&line)).add(
        r#"{"t":"frame","id":"frame","rect":["A/1","C/2"]}
        {"t":"beam","id":"left","storey":"l5","from":"A/1+4","to":"B/1+4","material":"timber"}
        {"t":"beam","id":"right","storey":"l5","from":"B/1+4","to":"C+2/1+4","material":"timber"}
        {"t":"box","id":"plinth","storey":"ground","at":"A+2/1+5","size":[3,3,1]}
        {"t":"box","id":"chest","storey":"ground","at":"A+2/1+3","size":[1,1,1]}
        {"t":"duct","id":"duct","storey":"upper","path":["A+1/1+1","C-1/1+1"]}"#,
    )
}

fn nudged(text: Text, rng: &mut Rng) -> Text {
    let storey = rng.choice(["ground", "upper", "l3", "l5", "l6"]).unwrap();
    let mut length = |least: u32, most: u32| f64::from(rng.u32(least..most)) / 10.0;
    let (id, fields) = match length(0, 10) {
        0.0 => ("x", format!(r#""bays":[{},3]"#, length(30, 140))),
        0.1 => ("to-bed", format!(r#""at":{}"#, length(10, 70))),
        0.2 => ("duct", format!(r#""storey":"{storey}","z":{}"#, length(10, 40))),
        0.3 => ("l3", format!(r#""height":{}"#, length(20, 40))),
        0.4 => ("plinth", format!(r#""size":[3,3,{}]"#, length(5, 28))),
        0.5 => ("right", format!(r#""to":"C+{}/1+4""#, length(0, 70))),
        0.6 => ("bed-window", format!(r#""room":"{}""#, if length(0, 2) == 0.0 { "bed" } else { "landing" })),
        _ => (
            "chest",
            format!(r#""storey":"{storey}","at":"A+{}/1+{}","z":{}"#, length(0, 70), length(0, 80), length(0, 70)),
        ),
    };
    text.set(id, &fields)
}

#[test]
fn an_incremental_check_equals_a_fresh_one_and_memory_stays_level() {
    let (mut rng, mut compiler, mut checker) = (Rng::with_seed(11), Compiler::default(), Checker::default());
    let (mut text, mut findings, mut remembered) = (block(), 0, Vec::new());
    let mut document = text.document();
    for _ in 0..150 {
        let tried = nudged(text.clone(), &mut rng);
        document = document.reparse(tried.0.join("\n"));
        let building = compiler.compile(&document);
        let report = checker.check(&building);
        assert_eq!(report, Checker::default().check(&building), "{}", document.text());
        findings += report.findings.len();
        remembered.push(checker.remembered());
        if rng.bool() {
            text = tried;
        }
    }
    let most = |counts: &[usize]| *counts.iter().max().unwrap();
    assert!(findings > 150 && most(&remembered[75..]) <= 2 * most(&remembered[..25]), "{findings} {remembered:?}");
}

#[test]
fn the_number_of_threads_makes_no_difference() {
    let mut rng = Rng::with_seed(5);
    let text = (0..12).fold(block(), |text, _| nudged(text, &mut rng));
    let with = |threads: usize| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| text.report())
    };
    assert_eq!(with(1), with(4));
}
