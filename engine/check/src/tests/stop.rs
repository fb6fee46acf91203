use super::{COTTAGE, FRAME, GROUND, Text, text};

fn bays(bays: &str) -> Text {
    text(FRAME).set("x", &format!(r#""bays":{bays}"#))
}

fn boxes(x: f64) -> Text {
    text(GROUND)
        .add(r#"{"t":"box","id":"a","at":[0,0],"size":[1,1,1]}"#)
        .add(&format!(r#"{{"t":"box","id":"b","at":[{x},0],"size":[1,1,1]}}"#))
}

#[test]
fn the_reason_has_the_numbers() {
    let verdict = bays("[7,11]").edited(&bays("[7,13]"));
    let reason = verdict.stopped.unwrap();
    assert!(
        reason.contains("spans 13 m") && reason.contains("is 12 m") && reason.contains("1 more finding"),
        "{reason}"
    );
    assert_eq!((verdict.new.len(), verdict.deeper.len()), (2, 0));
}

#[test]
fn an_old_finding_may_stay_or_improve_but_not_deepen() {
    assert_eq!(bays("[13,6]").edited(&bays("[13,7]")), Default::default());
    assert_eq!(bays("[13,6]").edited(&bays("[12.5,6]")), Default::default());
    let verdict = bays("[13,6]").edited(&bays("[13.5,6]"));
    assert!(verdict.new.is_empty() && verdict.deeper.len() == 2 && verdict.stopped.unwrap().contains("it was 13 m"));
}

#[test]
fn curing_one_does_not_pay_for_another() {
    let verdict = bays("[13,11]").edited(&bays("[11,13]"));
    assert!(verdict.stopped.is_some() && verdict.new.len() == 2 && verdict.resolved.len() == 2);
}

#[test]
fn depth_is_compared_at_a_tenth_of_a_millimetre() {
    assert_eq!(boxes(0.9).edited(&boxes(0.8999)).deeper.len(), 1);
    assert_eq!(boxes(0.9).edited(&boxes(0.89996)).stopped, None);
    assert_eq!(boxes(0.89996).edited(&boxes(0.89992)).deeper.len(), 1, "small steps add up");
    assert_eq!(boxes(1.0).edited(&boxes(0.98)).stopped, None);
    assert_eq!(boxes(1.0).edited(&boxes(0.9799)).new.len(), 1);
}

#[test]
fn advisories_stop_nothing() {
    assert_eq!(text(COTTAGE).edited(&text(COTTAGE).remove("inner")), Default::default());
}

#[test]
fn only_a_repair_passes_while_a_line_is_left_out() {
    let broken = bays("[13,6]").set("frame", r#""matrial":"timber""#);
    assert!(broken.edited(&broken.clone().set("x", r#""bays":[23,6]"#)).stopped.unwrap().contains("blind"));
    assert!(broken.edited(&broken.clone().set("frame", r#""beam":[1,1]"#)).stopped.is_some());
    assert_eq!(broken.edited(&broken.clone().remove("frame")).stopped, None);

    let repair = broken.edited(&bays("[13,6]"));
    assert_eq!((repair.stopped, repair.new.len(), repair.revealed.len(), repair.resolved.len()), (None, 0, 2, 1));
    assert_eq!(broken.edited(&bays("[14,6]")).new.len(), 2, "a repair does not cover another change");
    assert_eq!(broken.edited(&bays("[9,6]")).stopped, None);
}

#[test]
fn broken_lines_can_be_repaired_one_at_a_time() {
    let with = |first: &str| text(COTTAGE).add(first).add(r#"{"t":"markr","at":"B/1"}"#);
    assert_eq!(with(r#"{"t":"markr","at":"A/1"}"#).edited(&with(r#"{"t":"marker","at":"A/1"}"#)).stopped, None);

    let homeless = with(r#"{"t":"window","wall":"screen"}"#);
    let housed = homeless.clone().add(r#"{"t":"wall","id":"screen","from":[20,0],"to":[24,0]}"#);
    assert_eq!(homeless.edited(&housed).stopped, None);
    assert!(homeless.edited(&housed.add(r#"{"t":"box","at":[30,0],"size":[1,1,1]}"#)).stopped.is_some());
}

#[test]
fn a_repair_that_changes_a_sound_field_is_not_pure() {
    let broken = bays("[10,6]").set("x", r#""orign":0"#);
    let verdict = broken.edited(&bays("[20,6]"));
    assert!(verdict.stopped.is_some() && verdict.new.len() == 2 && verdict.revealed.is_empty());
    assert_eq!(broken.edited(&bays("[10.0,6]").set("x", r#""origin":0"#)).stopped, None);

    let with = |id: &str, at: &str, more: &str| {
        text(COTTAGE).add(&format!(r#"{{"t":"box","id":"{id}","at":"{at}","size":[1,1,1]{more}}}"#))
    };
    let broken = with("x", "A+2/1+3", r#","zz":1"#);
    for after in [with("x", "A/1+3", ""), with("x", "Q/1", ""), with("y", "A/1+3", "")] {
        assert!(broken.edited(&after).stopped.is_some());
    }
    assert_eq!(with("x", "A/1+3", r#","zz":1"#).edited(&with("x", "A/1+3", "")).revealed.len(), 1);
}

#[test]
fn an_old_finding_survives_new_names_for_its_grid_lines() {
    let lines = |names: &str, bays: &str| text(FRAME).set("x", &format!(r#""lines":{names},"bays":{bays}"#));
    let before = bays("[6,13]");
    assert_eq!(before.edited(&lines(r#"["A","N","C"]"#, "[6,13]")), Default::default());
    assert_eq!(before.edited(&lines(r#"["A","B","N","C"]"#, "[6,6,13]")), Default::default());
    assert_eq!(before.edited(&lines(r#"["A","B","N","C"]"#, "[6,13,13]")).new.len(), 2);
}
