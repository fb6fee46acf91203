//! `completions`: a script that teaches a shell the verbs and their arguments.

use clap_complete::Shell;
use modeller_editor::{Action, Answer, Call, Offer, Page, Refusal, Row, Subject};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Completions {
    /// The shell to write it for.
    #[schemars(extend("enum" = ["bash", "zsh", "fish", "powershell", "elvish"]))]
    shell: String,
}

#[derive(Serialize)]
pub struct Script {
    script: String,
}

impl Action for Completions {
    const ROW: Row =
        Row::new("completions", "Shell completions", "Print a script that completes verbs and arguments in a shell.")
            .example("--shell bash")
            .subject(Subject::Nothing)
            .offer(Offer::Command("it serves a person's shell; an agent has the tool list"))
            .handler(file!(), "Completions");
    type Reply = Script;

    fn run(self, call: &mut Call) -> Result<Script, Refusal> {
        let shell: Shell =
            self.shell.parse().map_err(|why: String| Refusal::bad_argument(why, "try bash, zsh or fish"))?;
        let mut script = Vec::new();
        clap_complete::generate(
            shell,
            &mut crate::command_line::command(call.actions(), None),
            "modeller",
            &mut script,
        );
        Ok(Script { script: String::from_utf8_lossy(&script).into_owned() })
    }
}

impl Answer for Script {
    fn tell(&self, page: &mut Page) {
        page.line(&self.script);
    }
}
