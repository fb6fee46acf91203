//! Serves one scripted job on loopback, to try `draft` or the studio panel with no model and no key.
//! Whatever the brief says, the replies are the same, and so are the tokens and costs that they claim.

#[path = "../tests/script/mod.rs"]
mod script;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use script::{Asked, Said};
use serde_json::json;

fn main() {
    let (replies, next) = (script::studio(), AtomicUsize::new(0));
    let url = script::serve(move |Asked { head, body }| {
        if !head.starts_with("POST") {
            return Said::new(404, json!({}));
        }
        let last = body["messages"].as_array().and_then(|messages| messages.last()).map(ToString::to_string);
        if last.is_some_and(|last| last.contains("State your scheme.") || last.contains("State it again.")) {
            next.store(0, Ordering::Relaxed);
        }
        // Long enough to watch.
        std::thread::sleep(Duration::from_millis(700));
        Said::calls(&replies[next.fetch_add(1, Ordering::Relaxed) % replies.len()])
    });
    println!("{url}");
    loop {
        std::thread::park();
    }
}
