//! Witnesses: each proves one public claim against the real program.
//!
//! A witness is accepted only if it passes as built and fails with each of its falsifiers on. A
//! falsifier is a plugin in this test program, which then stands in for `modeller`, so none of them
//! can be in the program that users get.

mod equivalence;
mod falsifiers;
mod film;
mod inventory;
mod stop;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/program/support/mod.rs"]
mod support;

use std::panic;
use std::process::ExitCode;

use crate::falsifiers::Falsifier;
use crate::support::Folder;

/// Names the falsifier when this program is run in place of `modeller`.
const SWITCH: &str = "MODELLER_FALSIFIER";

/// The program under examination.
#[derive(Clone, Copy)]
pub struct Program(Option<&'static Falsifier>);

impl Program {
    pub fn folder(self) -> Folder {
        match self.0 {
            None => Folder::new(),
            Some(falsifier) => {
                Folder::running(std::env::current_exe().unwrap(), vec![(SWITCH.into(), falsifier.name.into())])
            }
        }
    }
}

type Witness = (&'static str, fn(Program));

const WITNESSES: [Witness; 4] = [
    ("stop", stop::witness),
    ("equivalence", equivalence::witness),
    ("inventory", inventory::witness),
    ("film", film::witness),
];

/// What the witness objects to, if anything.
fn objection(witness: fn(Program), program: Program) -> Option<String> {
    let panic = panic::catch_unwind(|| witness(program)).err()?;
    Some(
        panic
            .downcast_ref::<String>()
            .cloned()
            .or(panic.downcast_ref::<&str>().map(|words| words.to_string()))
            .unwrap_or_default(),
    )
}

fn is_accepted((name, witness): Witness) -> bool {
    let as_built = objection(witness, Program(None));
    println!(
        "{name}: {}",
        as_built.as_ref().map_or("passes as built".to_owned(), |why| format!("FAILS as built: {why}"))
    );
    let is_caught = |falsifier: &'static Falsifier| {
        let why = objection(witness, Program(Some(falsifier)));
        // A failure for any other reason would prove nothing.
        let is_caught = why.as_ref().is_some_and(|why| why.contains(falsifier.objection));
        match is_caught {
            true => println!("  fails with `{}` on: {}", falsifier.name, falsifier.objection),
            false => println!("  MISSES `{}`: {}", falsifier.name, why.unwrap_or_default()),
        }
        is_caught
    };
    let caught: Vec<bool> =
        falsifiers::ALL.iter().filter(|falsifier| falsifier.witness == name).map(is_caught).collect();
    as_built.is_none() && !caught.is_empty() && caught.iter().all(|&is_caught| is_caught)
}

fn main() -> ExitCode {
    if let Ok(name) = std::env::var(SWITCH) {
        let mut app = modeller::app();
        app.add_plugins(
            falsifiers::ALL.iter().find(|falsifier| falsifier.name == name).expect("a known falsifier").plant,
        );
        modeller::run(app)
    }
    let (options, filters): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word.starts_with('-'));
    if options.iter().any(|option| option == "--ignored" || option == "--list") {
        return ExitCode::SUCCESS;
    }
    panic::set_hook(Box::new(|_| {}));
    let chosen = WITNESSES
        .into_iter()
        .filter(|(name, _)| filters.is_empty() || filters.iter().any(|filter| name.contains(filter)));
    let rejected = chosen.filter(|&witness| !is_accepted(witness)).count();
    if rejected == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
