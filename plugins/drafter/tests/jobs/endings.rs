//! Each way in which a job stops, and the draft that it keeps.

use std::sync::mpsc;

use modeller_drafter::{Event, Hosts, Phase, PointState, Reason};
use serde_json::json;

use crate::rig::*;
use crate::script::{self, Said};

#[test]
fn it_ends_when_the_findings_are_closed() {
    let ran = run(whole_studio());
    assert_eq!((ran.ending.reason, ran.ending.passed), (Reason::Closed, true));
    let sentence =
        "Every finding of the crit's is closed; round 2 is kept, with nothing blocking and likeness 9 of 10.";
    assert_eq!(ran.ending.sentence, sentence);
    assert_eq!(ran.board.rounds.iter().map(|round| round.likeness).collect::<Vec<_>>(), [7, 9]);
    assert_eq!(ran.board.spent.to_string(), "7,700 tokens, $0.070");
}

#[test]
fn closed_findings_do_not_pass_a_poor_likeness() {
    let ran = run(first_round(7, 0));
    assert_eq!((ran.ending.reason, ran.ending.passed), (Reason::Closed, false));
}

#[test]
fn it_ends_on_a_round_that_closes_nothing() {
    let ran = run([first_round(4, 2), round(2.0, 6, &[1, 2])].concat());
    assert_eq!((ran.ending.reason, ran.ending.likeness), (Reason::NothingClosed, Some(6)));
}

#[test]
fn a_draft_that_has_not_changed_is_not_reviewed_again() {
    let ran = run([first_round(4, 2), vec![evaluate(true)]].concat());
    assert_eq!((ran.ending.reason, ran.asked.len()), (Reason::NothingClosed, 5));
}

#[test]
fn it_ends_when_likeness_is_flat_and_keeps_the_best_round() {
    let script = [first_round(6, 3), round(2.0, 5, &[2, 3]), round(3.0, 4, &[3])].concat();
    let ran = Rig::new(script.clone()).with(|rig| rig.settings.patience = 1).run();
    assert_eq!((ran.ending.reason, ran.board.rounds.len(), ran.ending.likeness), (Reason::Flat, 2, Some(6)));
    assert!(!ran.board.text.contains("width") && ran.ending.sentence.contains("3 findings of the crit's unmet"));
    assert_eq!(run(script).board.rounds.len(), 3);
}

#[test]
fn it_ends_at_the_ceiling() {
    let ran = Rig::new([first_round(4, 2), round(2.0, 6, &[2])].concat()).with(|rig| rig.settings.ceiling = 2).run();
    assert_eq!((ran.ending.reason, ran.board.rounds.len()), (Reason::Ceiling, 2));
}

#[test]
fn a_finding_that_stands_twice_is_stuck_and_not_tried_again() {
    let script = [first_round(4, 3), round(2.0, 5, &[2, 3]), round(3.0, 6, &[3]), round(4.0, 7, &[])].concat();
    let ran = Rig::new(script).with(|rig| rig.settings.ceiling = 9).run();
    assert_eq!((ran.ending.reason, ran.board.rounds.len()), (Reason::Stuck, 3));
    let states: Vec<_> = ran.board.findings.iter().map(|point| point.state).collect();
    assert_eq!(states, [PointState::Closed, PointState::Closed, PointState::Stuck]);
    let order = ran.messages(8).last().unwrap().to_string();
    assert!(order.contains("Fault 2.") && order.contains("Looked again.") && !order.contains("Fault 1."), "{order}");
}

#[test]
fn a_draft_that_can_be_built_beats_a_likelier_one_that_cannot() {
    let ran = Rig::new([first_round(4, 1), round(9.0, 10, &[])].concat()).with(|rig| rig.settings.ceiling = 2).run();
    assert_eq!((ran.ending.likeness, ran.ending.blocking), (Some(4), 0));
}

#[test]
fn it_ends_at_the_spending_cap() {
    let ran = Rig::new(whole_studio()).with(|rig| rig.settings.cap = Some(0.045)).run();
    assert_eq!((ran.ending.reason, ran.asked.len(), ran.ending.likeness), (Reason::Cap, 5, Some(7)));
}

#[test]
fn a_model_that_never_states_a_scheme_is_given_up() {
    let chatter = Said::new(200, json!({"choices": [{"message": {"content": "Gladly!"}}]}));
    let ran = run(vec![chatter; 50]);
    assert_eq!((ran.ending.reason, ran.asked.len()), (Reason::NoScheme, 6));
}

#[test]
fn a_drawing_turn_is_bounded() {
    let ran = run([vec![scheme()], vec![call("read", json!({})); 50]].concat());
    assert_eq!((ran.ending.reason, ran.asked.len()), (Reason::NoDraft, 1 + 24));
    let ran = run([vec![scheme(), write()], vec![evaluate(true); 6], vec![report(9, 0)]].concat());
    assert!(ran.ending.passed, "the crit sees a draft whose drafter has stalled");
}

#[test]
fn a_failure_keeps_the_best_draft() {
    let ran = run([first_round(6, 1), vec![window(2.0)]].concat());
    assert_eq!((ran.ending.reason, ran.ending.likeness), (Reason::NoCredit, Some(6)));
    assert!(ran.board.text.contains("footprint") && !ran.board.text.contains("width"));
}

#[test]
fn stopping_abandons_a_request_and_keeps_the_draft() {
    let ((arrived, arrivals), replies) = (mpsc::channel(), std::sync::Mutex::new(vec![write(), scheme()]));
    let url = script::serve(move |_| {
        let reply = replies.lock().unwrap().pop();
        reply.unwrap_or_else(|| {
            arrived.send(()).unwrap();
            loop {
                std::thread::park();
            }
        })
    });
    let ran = Rig::new(Vec::new()).with(|rig| rig.settings.base_url = url).steer(|job, event| {
        if matches!(event, Event::Drafted { .. }) {
            arrivals.recv().unwrap();
            job.stop();
        }
    });
    assert_eq!((ran.ending.reason, ran.ending.likeness), (Reason::Stopped, None));
    assert_eq!(ran.ending.text.lines().count(), entities().len());
}

#[test]
fn a_person_amends_and_approves_the_scheme_before_anything_is_drawn() {
    let eager = Said::calls(&json!([script::studio()[0][0], script::studio()[1][0]]));
    let mut times = 0;
    let rig = Rig::new([vec![eager], first_round(9, 0)].concat()).with(|rig| rig.settings.approve = true);
    let ran = rig.steer(|job, event| {
        if matches!(event, Event::Turn { phase: Phase::Approval, .. }) {
            times += 1;
            if times == 1 { job.amend("Make it of brick.") } else { job.approve() }
        }
    });
    ran.assert_refused(&[("write", "ended the turn")]);
    assert!(ran.ending.passed && times == 2);
    for request in [1, 4] {
        assert!(ran.messages(request).last().unwrap().to_string().contains("Make it of brick."));
    }
}

#[test]
fn without_a_way_to_rasterize_no_request_is_made() {
    let rig = Rig::new(whole_studio()).with(|rig| rig.hosts = Hosts { rasterize: None, ..Hosts::verbs() });
    let (job, endpoint) = rig.start(&app());
    assert_eq!((job.err().unwrap().code, endpoint.asked().len()), ("no-host", 0));
}

#[test]
fn two_jobs_at_once_stay_apart() {
    let mut app = app();
    let start = |words: &str, width: f64| {
        let script = vec![scheme(), write(), window(width), look(), evaluate(true), report(9, 0)];
        let (job, endpoint) = Rig::new(script).with(|rig| rig.brief.words = words.into()).start(&app);
        (job.unwrap(), endpoint)
    };
    let jobs = [start("A pottery.", 2.25), start("A smithy.", 3.75)];
    for ((job, endpoint), (own, other)) in
        jobs.iter().zip([(["pottery", "2.25"], ["smithy", "3.75"]), (["smithy", "3.75"], ["pottery", "2.25"])])
    {
        let board = job.follow(&mut app, |_| {});
        let everything = format!(
            "{board:?}{:?}",
            endpoint.asked().iter().map(|asked| &asked.body["messages"][1]).collect::<Vec<_>>()
        );
        assert!(board.ending.unwrap().passed);
        assert!(
            own.iter().all(|word| everything.contains(word)) && !other.iter().any(|word| everything.contains(word))
        );
    }
}
