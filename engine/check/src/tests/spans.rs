use modeller_model::Code::SpanOverLimit;

use super::{FRAME, GROUND, Text, text};

fn posts(at: &[[f64; 2]]) -> Text {
    at.iter()
        .fold(text(GROUND), |text, [x, y]| text.add(&format!(r#"{{"t":"column","id":"c{x}_{y}","at":[{x},{y}]}}"#)))
}

fn beam(from: [f64; 2], to: [f64; 2]) -> String {
    format!(r#"{{"t":"beam","from":{from:?},"to":{to:?}}}"#)
}

fn long_beam_on(text: Text) -> Vec<f64> {
    text.add(&beam([0.0, 0.0], [16.0, 0.0])).measured(SpanOverLimit)
}

#[test]
fn each_material_has_its_limit() {
    for (material, limit) in [("concrete", 12.0), ("steel", 18.0), ("timber", 8.0)] {
        let frame = |bay: f64| {
            text(FRAME).set("frame", &format!(r#""material":"{material}""#)).set("x", &format!(r#""bays":[{bay},6]"#))
        };
        assert!(frame(limit).measured(SpanOverLimit).is_empty());
        assert_eq!(frame(limit + 0.25).measured(SpanOverLimit), [limit + 0.25; 2]);
    }
}

#[test]
fn an_unsupported_beam_counts_its_length_and_a_cantilever_double() {
    assert_eq!(long_beam_on(posts(&[])), [16.0]);
    assert_eq!(long_beam_on(posts(&[[0.0, 0.0]])), [32.0]);
    assert_eq!(long_beam_on(posts(&[[0.0, 0.0], [9.0, 0.0]])), [14.0]);
    assert_eq!(long_beam_on(posts(&[[7.0, 0.0]])), [14.0, 18.0]);
    assert!(long_beam_on(posts(&[[0.0, 0.0], [8.0, 0.0], [16.0, 0.0]])).is_empty());
}

#[test]
fn only_what_reaches_the_beam_supports_it() {
    let ends = || posts(&[[0.0, 0.0], [16.0, 0.0]]);
    assert!(long_beam_on(ends().add(r#"{"t":"wall","from":[8,-2],"to":[8,2]}"#)).is_empty());
    assert_eq!(long_beam_on(ends().add(r#"{"t":"wall","from":[8,-2],"to":[8,2],"height":2}"#)), [16.0]);
    assert_eq!(long_beam_on(ends().add(r#"{"t":"column","at":[8,1]}"#)), [16.0]);
    assert_eq!(long_beam_on(ends().add(r#"{"t":"wall","from":[0,0],"to":[3,0]}"#)), [13.0]);
}

#[test]
fn a_beam_is_held_by_a_shorter_one_that_it_crosses() {
    let crossed = posts(&[[0.0, 0.0], [16.0, 0.0], [8.0, -3.0], [8.0, 3.0]]).add(&beam([8.0, -3.0], [8.0, 3.0]));
    assert!(long_beam_on(crossed).is_empty());
}

#[test]
fn like_beams_do_not_hold_each_other_up() {
    let crossed = posts(&[[0.0, 0.0], [16.0, 0.0], [8.0, -8.0], [8.0, 8.0]]).add(&beam([8.0, -8.0], [8.0, 8.0]));
    assert_eq!(long_beam_on(crossed), [16.0; 2]);
}

#[test]
fn a_girder_carries_its_joists_and_not_the_other_way() {
    let girders = posts(&[[0.0, 0.0], [16.0, 0.0], [0.0, 11.0], [16.0, 11.0]]).add(&beam([0.0, 11.0], [16.0, 11.0]));
    assert_eq!(long_beam_on(girders.add(&beam([8.0, 0.0], [8.0, 11.0]))), [16.0; 2]);
    assert_eq!(long_beam_on(posts(&[[0.0, 0.0], [16.0, 0.0], [8.0, 4.0]]).add(&beam([8.0, 0.0], [8.0, 4.0]))), [16.0]);
}

#[test]
fn dividing_a_span_is_no_new_finding() {
    let long = |supports: &[[f64; 2]]| posts(supports).add(r#"{"t":"beam","id":"b","from":[0,0],"to":[30,0]}"#);
    let (whole, halved) = (long(&[[0.0, 0.0], [30.0, 0.0]]), long(&[[0.0, 0.0], [15.0, 0.0], [30.0, 0.0]]));
    assert_eq!(whole.edited(&halved).stopped, None);
    assert!(halved.edited(&whole).stopped.is_some());
    let (left, right) = (long(&[[0.0, 0.0], [19.0, 0.0], [30.0, 0.0]]), long(&[[0.0, 0.0], [11.0, 0.0], [30.0, 0.0]]));
    assert_eq!(left.edited(&right).new.len(), 1);
}

#[test]
fn beams_spliced_in_mid_air_span_as_one() {
    let ends = || posts(&[[0.0, 0.0], [20.0, 0.0]]);
    let pieces =
        [beam([0.0, 0.0], [5.0, 0.0]), beam([15.0, 0.0], [5.0, 0.0]), beam([15.0, 0.0], [20.0, 0.0])].join("\n");
    let spliced = ends().add(&pieces);
    assert_eq!(spliced.measured(SpanOverLimit), [20.0]);
    let propped = spliced.clone().add(r#"{"t":"column","at":[5,0]}"#);
    assert_eq!(propped.measured(SpanOverLimit), [15.0]);
    assert_eq!(spliced.edited(&propped).stopped, None);
    assert!(propped.edited(&spliced).stopped.is_some());
}

#[test]
fn a_portal_is_one_span_between_its_columns() {
    let shed = text(FRAME).set("y", r#""bays":[9]"#).set("frame", r#""portal":"y","material":"timber""#);
    let found = shed
        .add(
            r#"{"t":"slab","id":"s","rect":["A/1","C/2"]}
        {"t":"roof","on":"s","ridge":"x","pitch":20}"#,
        )
        .findings(SpanOverLimit);
    assert_eq!(Vec::from_iter(found.iter().map(|f| (f.measured, f.ids.len()))), [(Some(9.0), 2); 3]);
    assert!(found[0].message.contains("between `frame/ground/A/1` and `frame/ground/A/2`"), "{}", found[0].message);
}

#[test]
fn a_span_is_the_same_on_other_supports() {
    let (bare, ends) = (posts(&[]), posts(&[[0.0, 0.0], [30.0, 0.0]]));
    let inset = posts(&[[5.0, 0.0], [25.0, 0.0]]);
    let [bare, ends, inset] = [bare, ends, inset].map(|text| text.add(&beam([0.0, 0.0], [30.0, 0.0])));
    assert_eq!([bare.edited(&ends).stopped, ends.edited(&inset).stopped], [None, None]);
    assert!(inset.edited(&ends).stopped.is_some());
}

#[test]
fn a_wall_does_not_hold_a_beam_over_an_opening() {
    let wall = posts(&[]).add(r#"{"t":"wall","id":"w","from":[0,0],"to":[16,0],"thickness":0.3}"#);
    assert!(long_beam_on(wall.clone()).is_empty());
    assert_eq!(long_beam_on(wall.add(r#"{"t":"opening","wall":"w","width":14,"height":2.4}"#)), [14.0]);
}
