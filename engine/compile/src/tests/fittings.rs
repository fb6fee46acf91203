use modeller_language::Item;

use super::*;

#[test]
fn every_catalogue_piece_stands_with_its_back_to_the_wall() {
    for item in Item::ALL {
        let line = format!(
            r#"{{"t":"furniture","id":"it","item":"{}","room":"living","side":"north","width":1,"depth":2}}"#,
            item.name()
        );
        let bounds = one(&sound(&[COTTAGE, &line]), "it").bounds;
        assert!(bounds.min.abs_diff_eq([1.65, 3.85, 0.0].into(), 1e-6), "{line}: {bounds:?}");
        assert!(bounds.max.truncate().abs_diff_eq([2.65, 5.85].into(), 1e-6), "{line}: {bounds:?}");
    }
}

#[test]
fn a_counter_gives_way_to_a_sink_and_at_a_corner() {
    let piece = |id: &str, item: &str, side: &str, width: f64| {
        format!(r#"{{"t":"furniture","id":"{id}","item":"{item}","room":"living","side":"{side}","width":{width}}}"#)
    };
    let kitchen = sound(&[
        COTTAGE,
        &piece("a", "counter", "north", 4.0),
        &piece("b", "counter", "west", 5.7),
        &piece("c", "sink", "north", 1.0),
    ]);
    let worktop = |id: &str| one(&kitchen, id).parts[0].solid.shadow().area() / 0.6;
    near(worktop("a"), 3.0);
    near(worktop("b"), 5.1);
}

#[test]
fn a_duct_keeps_its_section_round_bends_and_up_risers() {
    let duct =
        |fields: &str| one(&sound(&[GROUND, &format!(r#"{{"t":"duct","id":"it",{fields}}}"#)]), "it").volume() / 0.06;
    near(duct(r#""path":[[0,0],[4,0],[4,2],[7,6]]"#), 11.0);
    near(duct(r#""path":[[0,0],[4,0],[4,0],[6,0]],"z":[1,1,3,3]"#), 8.0);
    near(duct(r#""path":[[0,0],[0,0]],"z":[3,1]"#), 2.0);
    assert_eq!(codes(&[GROUND, r#"{"t":"pipe","path":[[0,0],[0,0]]}"#]), [Code::BadValue]);
}

#[test]
fn a_ceiling_lowers_its_room() {
    let house = sound(&[&COTTAGE.replace(r#""id":"bed""#, r#""id":"bed","ceiling":2.4"#)]);
    near(one(&house, "bed").volume(), 3.4 * 5.7 * 2.4);
    near(one(&house, "bed/ceiling").bounds.min.z, 2.4);
}

#[test]
fn a_lawn_gives_way_to_the_house_and_to_a_path() {
    let garden = sound(&[
        COTTAGE,
        r#"{"t":"paving","id":"lawn","rect":[[-6,-6],[14,14]],"material":"grass"}"#,
        r#"{"t":"paving","rect":[[2,-6],[3,0]]}"#,
        r#"{"t":"planting","id":"tree","at":[20,0],"height":9}"#,
        r#"{"t":"site","rect":[[-6,-6],[24,14]],"setback":5}"#,
    ]);
    near(one(&garden, "lawn").parts[0].solid.shadow().area(), 400.0 - 8.1 * 6.3 - 5.85);
    near(one(&garden, "tree").bounds.max.z, 9.0);
    near(garden.site.unwrap().buildable.area(), 200.0);
}

#[test]
fn bands_join_their_films_in_order() {
    let band = |id: &str, film: &str| {
        format!(r#"{{"t":"band","id":"{id}","film":"{film}","centre":[1,2],"direction":"east","length":2}}"#)
    };
    let building =
        sound(&[GROUND, r#"{"t":"film","id":"a"}"#, r#"{"t":"film","id":"b"}"#, &band("y", "b"), &band("x", "b")]);
    let bands = Vec::from_iter(
        building.films.iter().map(|film| Vec::from_iter(film.bands.iter().map(|band| band.id.as_str()))),
    );
    assert_eq!(bands, [vec![], vec!["y", "x"]]);
    assert_eq!(building.films[1].bands[0].end(), [2.0, 2.0, 1.7].into());
}
