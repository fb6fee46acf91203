//! Scripts, and a job that runs against one.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy_app::App;
use modeller_drafter::{Board, Brief, DrafterPlugin, Ending, Event, Hosts, Job, Session, Settings};
use modeller_editor::{Editor, EditorPlugin, Picture, Refusal};
use serde_json::{Value, json};

use crate::script::{self, Asked, Said};

pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins((EditorPlugin, DrafterPlugin));
    app
}

pub fn call(name: &str, arguments: Value) -> Said {
    Said::calls(&json!([[name, arguments]]))
}

/// One reply of the studio's script.
pub fn studio(place: usize) -> Said {
    Said::calls(&script::studio()[place])
}

pub fn whole_studio() -> Vec<Said> {
    script::studio().iter().map(Said::calls).collect()
}

pub fn scheme() -> Said {
    studio(0)
}

pub fn entities() -> Vec<Value> {
    script::studio()[1][0][1]["entities"].as_array().unwrap().clone()
}

pub fn write() -> Said {
    call("write", json!({"entities": entities()}))
}

pub fn look() -> Said {
    call("look", json!({}))
}

pub fn verdict(satisfied: bool) -> Value {
    json!({"satisfied": satisfied, "answers": script::studio()[5][0][1]["answers"]})
}

pub fn evaluate(satisfied: bool) -> Said {
    call("evaluate", verdict(satisfied))
}

/// The north window at another width. Its wall is 5 m long.
pub fn window(width: f64) -> Said {
    call("edit", json!({"put": [{"t": "window", "id": "north", "room": "studio", "side": "north", "width": width}]}))
}

fn marks(likeness: u8) -> Value {
    let names = ["Size", "Light", "Form", "Entry", "Storage"];
    let mark = |(place, name)| json!({"dimension": name, "because": "Seen.", "score": likeness.saturating_sub(2 * place).min(2)});
    (0u8..).zip(names).map(mark).collect()
}

pub fn report(likeness: u8, findings: usize) -> Said {
    let finding = |n| json!({"view": "plan-ground", "fault": format!("Fault {n}."), "remedy": "Mend it."});
    call("report", json!({"marks": marks(likeness), "findings": (1..=findings).map(finding).collect::<Vec<_>>()}))
}

/// The scheme and a first round.
pub fn first_round(likeness: u8, findings: usize) -> Vec<Said> {
    vec![scheme(), studio(1), evaluate(true), report(likeness, findings)]
}

/// A round that sets the window's width, after which these findings still stand.
pub fn round(width: f64, likeness: u8, standing: &[u32]) -> Vec<Said> {
    let recheck = |n: u32| json!({"finding": n, "because": "Looked again.", "stands": standing.contains(&n)});
    let rechecks: Vec<_> = (1..=5).map(recheck).collect();
    vec![
        window(width),
        look(),
        evaluate(false),
        call("report", json!({"marks": marks(likeness), "rechecks": rechecks})),
    ]
}

pub fn no_credit() -> Said {
    Said::new(402, json!({"error": {"code": 402, "message": "Insufficient credits"}}))
}

pub struct Endpoint {
    pub url: String,
    asked: Arc<Mutex<Vec<Asked>>>,
}

impl Endpoint {
    /// Once the script has run out, so has the credit.
    pub fn new(script: Vec<Said>) -> Self {
        Self::with_prices(script, Said::new(404, json!({})))
    }

    pub fn with_prices(script: Vec<Said>, prices: Said) -> Self {
        let asked = Arc::<Mutex<Vec<Asked>>>::default();
        let record = asked.clone();
        let url = script::serve(move |asked| {
            if asked.head.starts_with("GET /v1/models ") {
                return prices.clone();
            }
            let mut record = record.lock().unwrap();
            record.push(asked);
            script.get(record.len() - 1).cloned().unwrap_or_else(no_credit)
        });
        Self { url, asked }
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.asked.lock().unwrap().clone()
    }
}

/// Hosts that draw nothing, for tests that are not about the pictures.
pub fn quick_hosts() -> Hosts {
    let rasterize = |draft: &modeller_editor::Scratch, view: &str| {
        Ok(vec![Picture { name: view.into(), png: draft.snapshot()?.revision().into() }])
    };
    Hosts { rasterize: Some(Box::new(rasterize)), render_shots: None }
}

pub struct Rig {
    pub endpoint: Endpoint,
    pub hosts: Hosts,
    pub brief: Brief,
    pub settings: Settings,
}

impl Rig {
    pub fn new(script: Vec<Said>) -> Self {
        Self::at(Endpoint::new(script))
    }

    pub fn at(endpoint: Endpoint) -> Self {
        let settings = Settings { base_url: endpoint.url.clone(), backoff: Duration::ZERO, ..Settings::default() };
        Self {
            endpoint,
            hosts: quick_hosts(),
            brief: Brief { words: "A garden studio.".into(), ..Brief::default() },
            settings,
        }
    }

    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub fn start(self, app: &App) -> (Result<Job, Refusal>, Endpoint) {
        let session = Session::new(&app.world().resource::<Editor>().client());
        (Job::start(session, self.hosts, self.brief, self.settings, || {}), self.endpoint)
    }

    pub fn run(self) -> Ran {
        self.steer(|_, _| {})
    }

    pub fn steer(self, mut each: impl FnMut(&Job, &Event)) -> Ran {
        let (mut app, mut events) = (app(), Vec::new());
        let (job, endpoint) = self.start(&app);
        let job = job.unwrap();
        let board = job.follow(&mut app, |event| {
            events.push(event.clone());
            each(&job, event);
        });
        Ran { ending: board.ending.clone().unwrap(), board, events, asked: endpoint.asked() }
    }
}

pub fn run(script: Vec<Said>) -> Ran {
    Rig::new(script).run()
}

pub struct Ran {
    pub board: Board,
    pub ending: Ending,
    pub events: Vec<Event>,
    pub asked: Vec<Asked>,
}

impl Ran {
    pub fn messages(&self, request: usize) -> &[Value] {
        self.asked[request].body["messages"].as_array().unwrap()
    }

    /// What the tools have answered, as the last request holds it.
    pub fn answers(&self) -> Vec<&str> {
        let tools = self.messages(self.asked.len() - 1).iter().filter(|message| message["role"] == "tool");
        tools.map(|message| message["content"].as_str().unwrap()).collect()
    }

    pub fn refused(&self) -> Vec<(&str, &str)> {
        let mut refused = Vec::new();
        for event in &self.events {
            if let Event::Tool { name, refused: Some(why) } = event {
                refused.push((name.as_str(), why.as_str()));
            }
        }
        refused
    }

    /// Exactly these calls were refused, each in words that hold these.
    #[track_caller]
    pub fn assert_refused(&self, expected: &[(&str, &str)]) {
        let refused = self.refused();
        let is_met =
            |(found, wanted): (&(&str, &str), &(&str, &str))| found.0 == wanted.0 && found.1.contains(wanted.1);
        assert!(refused.len() == expected.len() && refused.iter().zip(expected).all(is_met), "{refused:#?}");
    }

    /// The labels of the pictures in one message.
    pub fn pictures(message: &Value) -> Vec<&str> {
        let pairs = message["content"].as_array().into_iter().flat_map(|parts| parts.windows(2));
        let labels = pairs.filter(|pair| pair[1]["type"] == "image_url").map(|pair| pair[0]["text"].as_str().unwrap());
        labels.map(|label| label.lines().last().unwrap().trim_end_matches(':')).collect()
    }
}
