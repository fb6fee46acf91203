use modeller_language::Document;

use super::*;
use crate::Compiler;

#[test]
fn a_stair_counts_its_risers_and_cuts_its_void() {
    let house = sound(&[TWO_STOREYS, r#"{"t":"stair","id":"it","room":"hall","side":"east"}"#]);
    let stair = one(&house, "it").stair().unwrap();
    assert_eq!((stair.risers, stair.treads.len()), (17, 16));
    near(stair.riser, 3.0 / 17.0);
    let plan = one(&house, "it").bounds.plan();
    assert!(
        plan.min.abs_diff_eq([7.95, 1.92].into(), 1e-6) && plan.max.abs_diff_eq([8.85, 6.08].into(), 1e-6),
        "{plan:?}"
    );
    assert_eq!(one(&house, "it/railing").storey, "upper");
    near(one(&house, "house/upper/floor").volume(), (9.3 * 8.3 - 0.9 * 16.0 * 0.26) * 0.2);
}

#[test]
fn every_form_fits_every_way_and_arrives() {
    for form in ["straight", "l", "u", "spiral"] {
        for (side, up) in
            [("east", "north"), ("east", "south"), ("west", "north"), ("north", "west"), ("north", "south")]
        {
            let line =
                format!(r#"{{"t":"stair","id":"it","room":"hall","form":"{form}","side":"{side}","up":"{up}"}}"#);
            let house = sound(&[TWO_STOREYS, &line]);
            let walk = &one(&house, "it").stair().unwrap().walk;
            assert!(walk[0].z == 0.0 && (walk[walk.len() - 1].z - 3.0).abs() < 1e-9, "{line}");
        }
    }
}

#[test]
fn a_repeated_stair_skips_the_last_storey_and_keeps_its_going() {
    for form in ["u", "spiral"] {
        let block = sound(&[
            r#"{"t":"storey","id":"l","height":3,"count":4}"#,
            r#"{"t":"footprint","rect":[[0,0],[5,6]]}"#,
            r#"{"t":"room","id":"core","storey":"l","at":[1,1]}"#,
            &format!(r#"{{"t":"stair","id":"it","room":"core","side":"west","form":"{form}"}}"#),
        ]);
        assert_eq!(
            Vec::from_iter(block.of_kind(Kind::Stair).map(|stair| stair.id.as_str())),
            ["it@l1", "it@l2", "it@l3"]
        );
        near(one(&block, "it@l2").stair().unwrap().going, 0.26);
    }
}

#[test]
fn a_stair_that_does_not_fit_says_so() {
    assert_eq!(
        codes(&[TWO_STOREYS, r#"{"t":"stair","room":"hall","side":"east","going":0.6}"#]),
        [Code::StairDoesNotFit]
    );
    assert_eq!(codes(&[TWO_STOREYS, r#"{"t":"stair","room":"landing","side":"east"}"#]), [Code::StairDoesNotFit]);
    let document = Document::parse([TWO_STOREYS, r#"{"t":"stair","room":"hall","side":"east","at":1}"#].join("\n"));
    let fix = Compiler::default().compile(&document).findings[0].fix.clone().unwrap();
    sound(&[&document.edit(&fix.put, &fix.remove).unwrap()]);
}

#[test]
fn a_ramp_climbs_by_its_rise() {
    let ramp = sound(&[GROUND, r#"{"t":"ramp","id":"it","from":[0,0],"to":[6,0],"rise":0.5,"railing":false}"#]);
    near(one(&ramp, "it").volume(), 6.0 * 1.2 * 0.5 / 2.0);
}

#[test]
fn a_balcony_is_railed_on_its_free_edges_only() {
    let house =
        sound(&[TWO_STOREYS, r#"{"t":"slab","id":"it","storey":"upper","rect":["C/1+1","C+2/1+4"],"railing":true}"#]);
    let railing = one(&house, "it/railing");
    assert!(railing.bounds.min.x > 9.15);
    assert!(!railing.solids().flat_map(Solid::prisms).any(|piece| piece.contains([9.2, 2.5, 3.93].into())));
    assert!(railing.solids().flat_map(Solid::prisms).any(|piece| piece.contains([10.97, 2.5, 3.93].into())));
}
