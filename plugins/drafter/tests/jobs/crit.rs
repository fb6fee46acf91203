//! What the crit is given, and what is taken from it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use modeller_drafter::{Event, Hosts, Reason, Reference};
use modeller_editor::Refusal;
use modeller_language::Document;
use serde_json::json;

use crate::rig::*;
use crate::script::{self, Said};

#[test]
fn the_crit_sees_the_building_and_none_of_its_history() {
    let folder = tempfile::tempdir().unwrap();
    let photograph = folder.path().join("my-address.png");
    image::RgbImage::new(8, 8).save(&photograph).unwrap();
    let rig = Rig::new(whole_studio()).with(|rig| {
        rig.hosts = Hosts::verbs();
        rig.settings.crit_model = "other/eyes".into();
        rig.brief.references.push(Reference::read(&photograph).unwrap());
        rig.brief.site = "-5,-5 15,-5 15,15 -5,15".parse().ok();
    });
    let ran = rig.run();
    assert!(ran.ending.passed, "{:#?}", ran.board.feed);
    for request in [3, 6] {
        let [system, material] = ran.messages(request) else { panic!("the crit has a history") };
        assert_eq!(ran.asked[request].body["model"], "other/eyes");
        assert_eq!(
            Ran::pictures(material),
            ["Reference photograph 1", "south-east", "north-west", "site", "plan-ground"]
        );
        let parts = material["content"].as_array().unwrap().iter().filter_map(|part| part["text"].as_str());
        let words = system.to_string() + &parts.collect::<String>();
        assert!(
            ["A garden studio.", "Wide windows face north.", "26.40 m²", "The lot"].iter().all(|it| words.contains(it))
        );
        assert!(
            !["One working room", "one window so far", "my-address", "\"t\""].iter().any(|it| words.contains(it)),
            "{words}"
        );
    }
    let looked =
        ["plan-ground", "elevation-north", "south-east", "north-west"].map(|view| format!("{view}, revision 1"));
    assert_eq!(Ran::pictures(ran.messages(2).last().unwrap()), looked);
}

#[test]
fn no_request_depends_on_the_pass_bar() {
    let [easy, hard] = [3, 10].map(|bar| Rig::new(whole_studio()).with(|rig| rig.settings.bar = bar).run());
    assert_eq!([easy.ending.passed, hard.ending.passed], [true, false]);
    assert!(easy.asked.iter().map(|asked| &asked.body).eq(hard.asked.iter().map(|asked| &asked.body)));
    assert!(hard.asked.iter().all(|asked| !asked.body.to_string().to_lowercase().contains("likeness")));
}

#[test]
fn without_perspectives_the_flat_sheets_go_on() {
    let broken =
        |rig: &mut Rig| rig.hosts.render_shots = Some(Box::new(|_, _| Err(Refusal::new("none", "no renderer", ""))));
    let ran = Rig::new(first_round(9, 0)).with(broken).run();
    assert!(ran.ending.passed && ran.board.feed.iter().any(|line| line.contains("south-east: no renderer")));
    assert_eq!(Ran::pictures(&ran.messages(3)[1]), ["plan", "elevation"]);
}

#[test]
fn five_findings_are_taken_and_later_crits_only_recheck() {
    let mut script = [first_round(4, 7), round(2.0, 9, &[])].concat();
    let arguments = &mut script[7].body["choices"][0]["message"]["tool_calls"][0]["function"]["arguments"];
    *arguments = arguments
        .as_str()
        .unwrap()
        .replacen('{', r#"{"findings":[{"view":"a","fault":"New.","remedy":"b"}],"#, 1)
        .into();
    let ran = run(script);
    assert_eq!((ran.ending.reason, ran.board.findings.len()), (Reason::Closed, 5));
}

#[test]
fn a_report_that_cannot_be_used_is_asked_for_again() {
    let sound = script::studio()[3][0][1].clone();
    let mut generous = sound.clone();
    generous["marks"][0]["score"] = 9.into();
    let written = Said::new(200, json!({"choices": [{"message": {"content": format!("```json\n{sound}\n```")}}]}));
    let drawn = vec![scheme(), studio(1), evaluate(true)];
    let ran = run([drawn.clone(), vec![call("report", generous.clone()), written]].concat());
    ran.assert_refused(&[("report", "not 0, 1 or 2")]);
    assert_eq!(ran.ending.likeness, Some(7));
    let ran = run([drawn, vec![call("report", generous); 9]].concat());
    assert_eq!((ran.ending.reason, ran.asked.len(), ran.ending.text.is_empty()), (Reason::Failed, 6, false));
}

#[test]
fn a_finding_is_not_closed_by_silence() {
    let mut script = [first_round(4, 1), round(2.0, 9, &[])].concat();
    script[7] = report(9, 0);
    run(script).assert_refused(&[("report", "finding 1 has no recheck")]);
}

#[test]
fn each_crit_sees_the_revision_that_it_judges() {
    let ran = run(whole_studio());
    for (request, round) in [(3, 0), (6, 1)] {
        let text = |event: &Event| if let Event::Drafted { text, .. } = event { Some(text.clone()) } else { None };
        let revision = Document::parse(ran.events.iter().filter_map(text).nth(round).unwrap()).revision();
        // These hosts give the revision in place of a picture.
        let url = format!("data:image/png;base64,{}", STANDARD.encode(revision));
        assert_eq!(ran.messages(request)[1]["content"][1]["image_url"]["url"], url);
    }
}
