//! Subcommands, arguments and help, all made from the action table.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};
use modeller_editor::{Actions, Origin, Refusal, Request, Row};
use serde_json::{Map, Value};

pub enum Asked {
    Verb(Request),
    Window {
        file: Option<PathBuf>,
        beside: Option<Request>,
    },
    /// Or a plea for help or the version, which clap also gives as errors.
    Mistake(clap::Error),
}

const AFTER_HELP: &str = "\
Examples:
  modeller --headless new duplex.ndjson --example duplex
  modeller --headless film-vis duplex.ndjson
  modeller duplex.ndjson

Exit status: 0 done, and the answer is yes; 1 done, and the answer is no; 2 could not run; 3 inconclusive.
Nothing here checks structural safety or code compliance.";

/// With `only`, the other verbs are left out, so that starting does not wait for their schemas.
pub fn command(actions: &Actions, only: Option<&str>) -> Command {
    let switch =
        |name: &'static str, help| Arg::new(name).long(name).help(help).action(ArgAction::SetTrue).global(true);
    let verbs = actions.rows().filter(|row| row.is_command() && only.is_none_or(|only| only == row.id));
    Command::new("modeller")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .override_usage("modeller [FILE]\n       modeller --headless VERB [FILE] [--argument value ...] [--json]")
        .subcommand_help_heading("Verbs")
        .after_help(AFTER_HELP)
        .arg(Arg::new("FILE").help("A building or IFC file to open in the window").value_parser(value_parser!(PathBuf)))
        .arg(switch("headless", "Open no window; this needs no display, GPU or driver").display_order(900))
        .arg(switch("json", "Print the reply as one JSON object").display_order(901))
        .subcommands(verbs.map(|row| subcommand(row, &actions.schema(row.id).unwrap_or_default(), only.is_some())))
}

fn properties(schema: &Map<String, Value>) -> impl Iterator<Item = (&String, &Value)> {
    schema.get("properties").and_then(Value::as_object).into_iter().flatten()
}

fn subcommand(row: &Row, schema: &Map<String, Value>, is_alone: bool) -> Command {
    let is_required =
        |name: &str| schema.get("required").and_then(Value::as_array).is_some_and(|all| all.contains(&name.into()));
    let first_sentence = row.about.split_inclusive(". ").next().unwrap_or(row.about).trim_end();
    Command::new(row.id)
        .about(if is_alone { row.about } else { first_sentence })
        .after_help(format!("Example:\n  modeller --headless {} {}", row.id, row.example).trim_end().to_owned())
        .args(properties(schema).map(|(name, property)| argument(name, property).required(is_required(name))))
}

/// The schema of one value: a list's items, or else the property itself.
fn item(property: &Value) -> &Value {
    property.get("items").unwrap_or(property)
}

fn argument(name: &str, property: &Value) -> Arg {
    let help = property["description"].as_str().unwrap_or_default().replace('\n', " ");
    let argument = Arg::new(name.to_owned()).help(help.clone());
    if name == "file" {
        return argument.value_name("FILE").value_hint(ValueHint::FilePath);
    }
    let argument = argument.long(name.replace('_', "-"));
    let argument = match property["type"].as_str() {
        Some("boolean") => return argument.action(ArgAction::SetTrue),
        Some("array") => argument.action(ArgAction::Append),
        _ => argument,
    };
    let argument = argument.value_name(name.to_uppercase()).allow_hyphen_values(true);
    match item(property)["enum"].as_array().filter(|_| property["type"] != "array") {
        Some(words) => {
            let words: Vec<String> = words.iter().filter_map(Value::as_str).map(str::to_owned).collect();
            argument.value_parser(PossibleValuesParser::new(words)).ignore_case(true)
        }
        None if takes_input(name) => argument.help(format!("{help} Give - to read it from standard input.")),
        None => match item(property)["enum"].as_array() {
            Some(words) => {
                let words: Vec<&str> = words.iter().filter_map(Value::as_str).collect();
                argument.help(format!("{help} Choose from {}, with commas between.", words.join(", ")))
            }
            None => argument,
        },
    }
}

fn takes_input(name: &str) -> bool {
    matches!(name, "text" | "put")
}

pub fn read(actions: &Actions, words: &[OsString]) -> Result<Asked, Refusal> {
    let plain: Vec<_> = words.iter().skip(1).filter(|word| *word != "--headless" && *word != "--json").collect();
    let first = plain.first().and_then(|word| word.to_str());
    let row = first.and_then(|word| actions.row(word)).filter(|row| row.is_command());
    let is_headless = words.iter().any(|word| word == "--headless");
    let is_verb_s_place = is_headless || plain.len() > 1;
    if let Some(word) = first.filter(|word| row.is_none() && !word.starts_with('-') && *word != "help") {
        match actions.row(word) {
            _ if Path::new(word).extension().is_some() || !is_verb_s_place => {}
            Some(_) => {
                let message = format!("`{word}` needs a building that stays open");
                return Err(Refusal::bad_argument(message, "use the window, or the connector if it offers it"));
            }
            None => {
                let verbs = actions.rows().filter(|row| row.is_command()).map(|row| row.id);
                return Err(Refusal::unknown("verb", word, verbs));
            }
        }
    }
    let matches = match command(actions, row.map(|row| row.id)).try_get_matches_from(words) {
        Ok(matches) => matches,
        Err(error) => return Ok(Asked::Mistake(error)),
    };
    let Some((verb, given)) = matches.subcommand() else {
        return match is_headless {
            true => Err(Refusal::bad_argument("--headless needs a verb", "`modeller --help` lists them")),
            false => Ok(Asked::Window { file: matches.get_one("FILE").cloned(), beside: None }),
        };
    };
    let file = matches.get_one::<PathBuf>("FILE").cloned();
    let request = Request::new(verb, arguments(&actions.schema(verb).unwrap_or_default(), given)?, Origin::CommandLine);
    match (verb, file) {
        ("mcp", file) if !is_headless => Ok(Asked::Window { file, beside: Some(request) }),
        (_, None) => Ok(Asked::Verb(request)),
        (_, Some(_)) => Err(Refusal::bad_argument("the file stands before the verb", format!("put it after `{verb}`"))),
    }
}

/// The arguments as the connector would be given them.
fn arguments(schema: &Map<String, Value>, given: &ArgMatches) -> Result<Value, Refusal> {
    let mut arguments = Map::new();
    for (name, property) in properties(schema) {
        if property["type"] == "boolean" {
            arguments.extend(given.get_flag(name).then(|| (name.clone(), true.into())));
            continue;
        }
        for word in given.get_many::<String>(name).into_iter().flatten() {
            let word = if word == "-" && takes_input(name) { standard_input()? } else { word.clone() };
            if property["type"] != "array" {
                arguments.insert(name.clone(), scalar(property, &word));
            } else if let Value::Array(list) = arguments.entry(name).or_insert(Value::Array(Vec::new())) {
                list.extend(items(name, item(property), &word)?);
            }
        }
    }
    let takes_text = properties(schema).any(|(name, _)| name == "text");
    if takes_text && !arguments.contains_key("text") && arguments.get("file").is_some_and(|file| file == "-") {
        arguments.shift_remove("file");
        arguments.insert("text".into(), standard_input()?.into());
    }
    Ok(arguments.into())
}

/// What does not read as its type stays a string, for the verb to understand or refuse.
fn scalar(property: &Value, word: &str) -> Value {
    match property["type"].as_str() {
        Some("number" | "integer") => word.trim().parse().map_or_else(|_| word.into(), Value::Number),
        _ if property.get("enum").is_some() => word.trim().to_lowercase().into(),
        _ => word.into(),
    }
}

/// A JSON array, JSON objects one after another, numbers or keywords with commas between, or one string.
fn items(name: &str, item: &Value, word: &str) -> Result<Vec<Value>, Refusal> {
    if !word.trim_start().starts_with(['[', '{']) && item["type"] != "object" {
        let is_free_text = item["type"] == "string" && item.get("enum").is_none();
        return Ok(if is_free_text {
            vec![word.into()]
        } else {
            word.split(',').map(|part| scalar(item, part)).collect()
        });
    }
    let values =
        serde_json::Deserializer::from_str(word).into_iter().collect::<Result<Vec<Value>, _>>().map_err(|error| {
            Refusal::bad_argument(format!("--{name} is not JSON: {error}"), "give a JSON array, quoted for your shell")
        })?;
    Ok(values.into_iter().flat_map(|value| if let Value::Array(list) = value { list } else { vec![value] }).collect())
}

fn standard_input() -> Result<String, Refusal> {
    let mut bytes = Vec::new();
    let read = std::io::stdin().take(modeller_language::limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| Refusal::cannot_read("standard input", &error))?;
    let (text, _) = modeller_language::decode(&bytes)
        .map_err(|error| Refusal::bad_argument(format!("standard input: {error}"), "send UTF-8 text"))?;
    Ok(text)
}
