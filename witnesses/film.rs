//! The film judge counts what the camera really faces.

use serde_json::json;

use crate::Program;
use crate::support::buildings::HALL;

pub fn witness(program: Program) {
    let judge = |text: &str| {
        let folder = program.folder().with("a.ndjson", text);
        let printed = folder.call("film-vis", json!({"file": "a.ndjson"}));
        assert_eq!(folder.text("a.ndjson"), text, "judging changed the file");
        let band = printed.reply["bands"][0].clone();
        assert!(band["closest"].as_f64().unwrap() <= 0.013, "the flight misses its band: {band}");
        (json!([printed.reply["verdict"], printed.exit, printed.reply["seen_by_bands"], printed.reply["items"]]), band)
    };
    let (verdict, band) = judge(HALL);
    assert!(verdict == json!(["SEES", 0, 3, 3]) && band["seen_moving"] == 3, "a forward band gave {verdict}");

    let reversed = HALL.replace(r#""direction":"east""#, r#""direction":"west""#);
    let (verdict, _) = judge(&reversed);
    assert_eq!(verdict, json!(["BLIND", 1, 0, 3]), "a reversed band must see nothing");

    let (verdict, band) = judge(&reversed.replace(r#""spin":0"#, r#""spin":360"#));
    assert_eq!(
        json!([verdict[0], band["seen_still"], band["seen_moving"]]),
        json!(["SEES", 3, 0]),
        "a spin sees from still samples"
    );

    let bare: Vec<&str> =
        HALL.lines().filter(|line| !line.contains(r#""duct""#) && !line.contains(r#""marker""#)).collect();
    assert_eq!(judge(&bare.join("\n")).0, json!(["INCONCLUSIVE", 3, 0, 0]), "with no items there is no verdict");
}
