use modeller_geometry::Degrees;

use super::*;

const OBLONG: &str = "[[0,0],[10,0],[10,6],[0,6]]";
const L_SHAPE: &str = "[[0,0],[10,0],[10,4],[4,4],[4,10],[0,10]]";

fn roofed(ring: &str, fields: &str, more: &[&str]) -> Building {
    let footprint = format!(r#"{{"t":"footprint","id":"house","ring":{ring},"align":"inside"}}"#);
    sound(&[GROUND, &footprint, &format!(r#"{{"t":"roof","id":"top","on":"house",{fields}}}"#), &more.join("\n")])
}

#[track_caller]
fn measures(ring: &str, fields: &str, area: f64, rise: f64) {
    let building = roofed(ring, fields, &[]);
    let roof = one(&building, "top").roof().unwrap();
    near(roof.area, area);
    near(roof.rise, rise);
}

#[test]
fn each_form_has_its_area_and_rise() {
    let (root_two, thirty) = (2f64.sqrt(), Degrees(30.0));
    measures(OBLONG, r#""form":"flat""#, 60.0, 0.0);
    measures(OBLONG, r#""form":"shed","pitch":"5:12","overhang":0"#, 65.0, 2.5);
    measures(OBLONG, r#""form":"hip","pitch":45,"overhang":0.5"#, 77.0 * root_two, 3.5);
    measures(OBLONG, r#""form":"gable","pitch":45,"overhang":0,"ridge":"y""#, 60.0 * root_two, 5.0);
    measures(OBLONG, r#""form":"hip","pitch":45,"overhang":0,"pitches":{"east":90}"#, 60.0 * root_two, 3.0);
    for form in ["hip", "gable"] {
        measures(L_SHAPE, &format!(r#""form":"{form}","overhang":0"#), 64.0 / thirty.direction().x, 2.0 * thirty.tan());
    }
}

#[test]
fn gable_walls_rise_to_the_roof() {
    let (below_eaves, gables, wedges) = ((60.0 - 9.4 * 5.4) * 3.0, 2.0 * 9.0 * 0.3, 9.4 * 0.3 * 0.3);
    near(volume(&roofed(OBLONG, r#""pitch":45,"overhang":0"#, &[]), Kind::Wall), below_eaves + gables + wedges);
}

#[test]
fn a_gambrel_breaks_at_its_knee() {
    let barn = roofed(OBLONG, r#""form":"gambrel","lower_pitch":63.43494882,"knee":2,"pitch":"1:2""#, &[]);
    near(one(&barn, "house/ground/east").bounds.max.z, 3.0 + 2.0 + 1.0);
}

#[test]
fn a_set_back_stands_on_a_terrace_with_a_parapet() {
    let block = sound(&[
        GROUND,
        r#"{"t":"storey","id":"upper","height":3}"#,
        r#"{"t":"footprint","id":"base","storey":"ground","rect":[[0,0],[14,8]]}"#,
        r#"{"t":"footprint","id":"top","storey":"upper","rect":[[4,0],[10,8]]}"#,
        r#"{"t":"roof","id":"terrace","on":"base","form":"flat","parapet":1}"#,
        r#"{"t":"roof","on":"top","form":"hip"}"#,
    ]);
    near(one(&block, "terrace").roof().unwrap().area, 8.0 * 8.3);
    near(one(&block, "terrace/parapet").bounds.max.z, 4.0);
}

#[test]
fn a_second_roof_on_one_footprint_is_a_clash() {
    assert_eq!(
        codes(&[COTTAGE, r#"{"t":"roof","on":"house"}"#, r#"{"t":"roof","id":"b","on":"house","form":"hip"}"#]),
        [Code::Clash]
    );
}

#[test]
fn a_porch_post_runs_from_its_slab_to_its_roof() {
    let porch = [
        r#"{"t":"slab","id":"porch","rect":["A/1-2","B/1"],"z":-0.15}"#,
        r#"{"t":"roof","on":"porch","form":"flat"}"#,
        r#"{"t":"column","id":"post","at":"A+0.2/1-1.8"}"#,
    ];
    near(one(&sound(&[COTTAGE, &porch.join("\n")]), "post").volume(), 0.09 * (0.15 + 2.8));
}

#[test]
fn skylights_and_dormers_pierce_the_roof() {
    let lit = roofed(OBLONG, r#""pitch":45,"overhang":0"#, &[r#"{"t":"skylight","on":"top","at":[2,1.5]}"#]);
    near(one(&lit, "top").roof().unwrap().area, 59.0 * 2f64.sqrt());
    let dormered = roofed(OBLONG, r#""pitch":45"#, &[r#"{"t":"dormer","id":"d","on":"top","at":[5,0.5]}"#]);
    assert_eq!(one(&dormered, "d/window").kind, Kind::Window);
    let astray = [COTTAGE, r#"{"t":"roof","id":"top","on":"house"}"#, r#"{"t":"skylight","on":"top","at":[8.2,2]}"#];
    assert_eq!(codes(&astray), [Code::OpeningOutsideWall]);
}
