use super::*;

#[test]
fn a_frame_is_whole_and_the_walls_give_way() {
    let framed = sound(&[TWO_STOREYS, r#"{"t":"frame","id":"f","rect":["A/1","C/2"]}"#]);
    assert_eq!([Kind::Column, Kind::Beam].map(|kind| framed.of_kind(kind).count()), [12, 14]);
    near(one(&framed, "f/ground/B/1").volume(), 0.3 * 0.3 * 2.8);
    let beam = one(&framed, "f/ground/A/1-B/1");
    near(beam.volume(), 3.7 * 0.3 * 0.5);
    near(beam.bounds.max.z, 2.8);
    near(one(&framed, "f/upper/A/1-B/1").bounds.max.z, 5.7);
}

#[test]
fn frames_that_touch_share_their_members() {
    let wings = sound(&[COTTAGE, r#"{"t":"frame","rect":["A/1","B/2"]}"#, r#"{"t":"frame","rect":["B/1","C/2"]}"#]);
    assert_eq!([Kind::Column, Kind::Beam].map(|kind| wings.of_kind(kind).count()), [6, 7]);
}

#[test]
fn a_beam_that_gives_its_z_stays_whole_inside_a_floor() {
    let house = sound(&[TWO_STOREYS, r#"{"t":"beam","id":"b","storey":"ground","from":[1,1],"to":[3,1],"z":2.95}"#]);
    near(one(&house, "b").volume(), 2.0 * 0.3 * 0.5);
    near(one(&house, "house/upper/floor").volume(), 9.3 * 8.3 * 0.2 - 2.0 * 0.3 * 0.15);
}

#[test]
fn omit_leaves_out_one_derived_element() {
    let house = [
        COTTAGE,
        r#"{"t":"frame","id":"f","rect":["A/1","C/2"]}"#,
        r#"{"t":"window","id":"w","room":"bed","side":"east","count":2}"#,
    ]
    .join("\n");
    let omit = |id: &str| format!(r#"{{"t":"omit","element":"{id}"}}"#);
    let whole = sound(&[&house]);
    let less = sound(&[&house, &omit("f/ground/B/1"), &omit("w/2"), &omit("living/ground/east")]);
    assert_eq!(whole.elements().count() - less.elements().count(), 3);
    near(one(&less, "f/ground/A/1-B/1").bounds.max.x, 4.2);
    near(one(&less, "house/ground/east").volume() - one(&whole, "house/ground/east").volume(), 1.2 * 1.2 * 0.3);
    assert_eq!(codes(&[&house, &omit("w/3")]), [Code::UnknownReference]);
    assert_eq!(codes(&[&house, &omit("house/ground/east")]), [Code::OpeningOutsideWall]);
    sound(&[&house, &omit("house/ground/east"), r#"{"t":"wall","id":"house/ground/east","from":"C/1","to":"C/2"}"#]);
}

#[test]
fn profiles_have_their_areas() {
    let area = |profile: &str| {
        let beam = format!(
            r#"{{"t":"beam","id":"b","from":[2,0],"to":[6,0],"rise":3,"size":[0.28,0.28],"profile":"{profile}"}}"#
        );
        let column = format!(r#"{{"t":"column","id":"c","at":[0,0],"size":[0.28,0.28],"profile":"{profile}"}}"#);
        let building = sound(&[GROUND, &beam, &column]);
        near(one(&building, "b").volume() / 5.0, one(&building, "c").volume() / 3.0);
        one(&building, "c").volume() / 3.0
    };
    near(area("rectangle"), 0.28 * 0.28);
    near(area("round"), 8.0 * 0.14 * 0.14 * 22.5f64.to_radians().sin());
    near(area("i"), 2.0 * 0.28 * 0.014 + 0.02 * 0.252);
}

#[test]
fn a_portal_has_outer_columns_and_rafters_under_the_roof() {
    let roof = r#"{"t":"roof","on":"house","pitch":45,"ridge":"y"}"#;
    let barn = sound(&[COTTAGE, roof, r#"{"t":"frame","id":"f","rect":["A/1","C/2"],"portal":"x","profile":"i"}"#]);
    assert_eq!([Kind::Column, Kind::Beam].map(|kind| barn.of_kind(kind).count()), [4, 6]);
    near(one(&barn, "f/ground/A/1-C/1/1").bounds.max.z, 3.0 + 4.05);
}

#[test]
fn foundations_lie_under_the_floor() {
    let text = COTTAGE.replace(r#""id":"house""#, r#""id":"house","foundation":0.5"#);
    let house = sound(&[&text, r#"{"t":"column","id":"c","at":[2,3],"foundation":0.4}"#]);
    near(one(&house, "house/ground/foundation").volume(), (8.4 * 6.6 - 7.2 * 5.4) * 0.5);
    near(one(&house, "c/pad").volume(), 0.4);
    near(one(&house, "c/pad").bounds.max.z, -0.2);
}
