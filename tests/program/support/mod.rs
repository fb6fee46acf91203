//! Drives the built program from outside. The witnesses and the benchmark use it too.

pub mod buildings;
mod connector;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

pub use connector::Connector;
use serde_json::Value;
use tempfile::TempDir;

/// A temporary folder, and the program that is run in it with no display.
pub struct Folder {
    folder: TempDir,
    program: PathBuf,
    variables: Vec<(String, String)>,
}

/// What a verb printed with `--json`.
#[derive(Debug)]
pub struct Printed {
    pub exit: i32,
    pub text: String,
    pub reply: Value,
}

impl Folder {
    pub fn new() -> Self {
        Self::running(env!("CARGO_BIN_EXE_modeller").into(), Vec::new())
    }

    pub fn running(program: PathBuf, variables: Vec<(String, String)>) -> Self {
        Self { folder: TempDir::new().unwrap(), program, variables }
    }

    pub fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.write(name, bytes);
        self
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Every file in it, by name.
    pub fn files(&self) -> Vec<String> {
        let files = walkdir::WalkDir::new(self.root()).sort_by_file_name().into_iter().map(Result::unwrap);
        let name = |path: &Path| path.strip_prefix(self.root()).unwrap().to_string_lossy().replace('\\', "/");
        files.filter(|entry| !entry.file_type().is_dir()).map(|entry| name(entry.path())).collect()
    }

    fn start(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").stdin(Stdio::null());
        command.env_remove("OPENROUTER_API_KEY").envs(self.variables.iter().cloned());
        command
    }

    pub fn program(&self) -> Command {
        self.start(&self.program)
    }

    /// The command line that says what a tool call's `arguments` do.
    pub fn command(&self, verb: &str, arguments: &Value) -> Command {
        let mut command = self.program();
        command.args(["--headless", verb]);
        for (name, value) in arguments.as_object().into_iter().flatten() {
            if name != "file" {
                command.arg(format!("--{}", name.replace('_', "-")));
            }
            match value {
                Value::Bool(_) => &mut command,
                Value::String(words) => command.arg(words),
                other => command.arg(other.to_string()),
            };
        }
        command
    }

    pub fn call(&self, verb: &str, arguments: Value) -> Printed {
        let output = self.command(verb, &arguments).arg("--json").output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap().trim_end().to_owned();
        let complaint = String::from_utf8_lossy(&output.stderr);
        let reply =
            serde_json::from_str(&text).unwrap_or_else(|_| panic!("`{verb}` printed `{text}` and `{complaint}`"));
        Printed { exit: output.status.code().unwrap(), text, reply }
    }

    /// Runs a script in which `modeller` is the program. It ends as soon as that cannot run a verb.
    pub fn shell(&self, script: &str) -> Output {
        let prelude = include_str!("prelude.sh");
        self.start("sh".as_ref())
            .env("PROGRAM", &self.program)
            .args(["-c", &format!("{prelude}\n{script}")])
            .output()
            .unwrap()
    }
}

impl Printed {
    /// The code of its error, or else nothing.
    pub fn refusal(&self) -> &str {
        self.reply["error"]["code"].as_str().unwrap_or_default()
    }
}
