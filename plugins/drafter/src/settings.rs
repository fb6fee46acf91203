//! Which service and models a job uses, and when it gives up.

use std::fmt;
use std::net::IpAddr;
use std::time::Duration;

use modeller_editor::Refusal;
use reqwest::Url;

use crate::tally::FULL_LIKENESS;

const OPENROUTER: &str = "https://openrouter.ai/api/v1";
const KEY_VARIABLE: &str = "OPENROUTER_API_KEY";

#[derive(Clone, Debug)]
pub struct Settings {
    pub model: String,
    /// Empty for the same as `model`.
    pub crit_model: String,
    pub base_url: String,
    /// Goes to OpenRouter, and to no other host.
    pub openrouter_key: Option<Key>,
    /// Goes to `base_url`, whatever that is.
    pub key: Option<Key>,
    /// The most rounds.
    pub ceiling: u32,
    /// How many rounds may pass with no better likeness.
    pub patience: u32,
    /// The likeness at which a draft passes. No model is told it.
    pub bar: u8,
    /// US dollars. No request is made once this much has been spent.
    pub cap: Option<f64>,
    /// Whether to wait for a person to approve or amend the scheme.
    pub approve: bool,
    /// For one attempt at one request.
    pub timeout: Duration,
    /// The wait before the first retry, unless the service names one. It doubles each time.
    pub backoff: Duration,
}

impl Default for Settings {
    /// With no key.
    fn default() -> Self {
        Self {
            model: "google/gemini-3.5-flash".into(),
            crit_model: String::new(),
            base_url: OPENROUTER.into(),
            openrouter_key: None,
            key: None,
            ceiling: 3,
            patience: 2,
            bar: 8,
            cap: None,
            approve: false,
            timeout: Duration::from_secs(300),
            backoff: Duration::from_secs(1),
        }
    }
}

impl Settings {
    const MOST_ROUNDS: u32 = 20;

    /// The defaults, with the key in `OPENROUTER_API_KEY`.
    pub fn from_environment() -> Self {
        Self { openrouter_key: Key::from_variable(KEY_VARIABLE), ..Self::default() }
    }

    /// Why a job could not start with these, if it could not.
    pub fn check(&self) -> Result<(), Refusal> {
        let rounds = 1..=Self::MOST_ROUNDS;
        let (fault, hint) = if self.model.trim().is_empty() {
            ("no model is named", "give the service's name for a model that takes images and tools".into())
        } else if !(rounds.contains(&self.ceiling) && rounds.contains(&self.patience)) {
            ("`ceiling` or `patience` is out of range", format!("each is from 1 to {} rounds", Self::MOST_ROUNDS))
        } else if self.bar > FULL_LIKENESS {
            ("`bar` is out of range", format!("likeness is from 0 to {FULL_LIKENESS}"))
        } else if self.cap.is_some_and(|cap| !(cap > 0.0 && cap.is_finite())) {
            ("`cap` is not a sum above zero", "give US dollars, such as 0.5".into())
        } else if self.timeout.is_zero() {
            ("`timeout` is zero", "give the seconds that one reply may take".into())
        } else {
            return self.route().map(drop);
        };
        Err(Refusal::bad_argument(fault, hint))
    }

    pub(crate) fn crit_model(&self) -> &str {
        Some(self.crit_model.trim()).filter(|model| !model.is_empty()).unwrap_or(self.model.trim())
    }

    pub(crate) fn route(&self) -> Result<Route, Refusal> {
        let base = Url::parse(self.base_url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let base = base.ok_or_else(|| {
            let hint = "give what comes before /chat/completions, such as http://localhost:8080/v1";
            Refusal::bad_argument("the base URL is not an http or https address", hint)
        })?;
        if !base.username().is_empty() || base.password().is_some() {
            let hint = "put the key in an environment variable, and name that with --key-env";
            return Err(Refusal::bad_argument("the base URL holds a name or password", hint));
        }
        let is_openrouter = Url::parse(OPENROUTER).is_ok_and(|openrouter| openrouter.origin() == base.origin());
        match self.key.as_ref().or(self.openrouter_key.as_ref().filter(|_| is_openrouter)) {
            None if is_openrouter => Err(Refusal::new(
                "no-key",
                format!("{KEY_VARIABLE} is not set"),
                "set it to a key from https://openrouter.ai/keys, or give the base URL of another service",
            )),
            Some(Key(key)) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Err(Refusal::new("no-key", "the key holds a space or an unusual character", "copy it again"))
            }
            key => Ok(Route { base, is_openrouter, key: key.cloned() }),
        }
    }
}

/// Where requests go, and the key that may go with them.
#[derive(Clone, Debug)]
pub(crate) struct Route {
    base: Url,
    pub is_openrouter: bool,
    pub key: Option<Key>,
}

impl Route {
    pub fn url(&self, path: &str) -> Url {
        let mut url = self.base.clone();
        url.set_path(&format!("{}/{path}", self.base.path().trim_end_matches('/')));
        url
    }

    /// The host and port, which are safe to show.
    pub fn name(&self) -> &str {
        self.base.authority()
    }

    pub fn is_loopback(&self) -> bool {
        let host = self.base.host_str().unwrap_or_default();
        host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
    }

    /// A service may quote the key back. A few letters are a placeholder, and too common to strike out.
    pub fn without_key(&self, words: &str) -> String {
        match &self.key {
            Some(Key(key)) if key.len() >= 12 => words.replace(key, "[key]").replace(&key.replace('/', r"\/"), "[key]"),
            _ => words.to_owned(),
        }
    }
}

/// A secret. It has no `Display`, does not serialise, and its `Debug` shows nothing.
#[derive(Clone, PartialEq, Eq)]
pub struct Key(pub(crate) String);

impl Key {
    /// None for a blank.
    pub fn new(secret: &str) -> Option<Self> {
        Some(secret.trim()).filter(|secret| !secret.is_empty()).map(|secret| Self(secret.to_owned()))
    }

    pub fn from_variable(name: &str) -> Option<Self> {
        Self::new(&std::env::var(name).ok()?)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Key")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn route(base_url: &str) -> Result<Route, Refusal> {
        Settings { base_url: base_url.into(), openrouter_key: Key::new("secret"), ..Settings::default() }.route()
    }

    #[test]
    fn the_openrouter_key_is_for_openrouter_alone() {
        assert!(route(OPENROUTER).unwrap().key.is_some());
        for other in ["http://openrouter.ai/api/v1", "https://openrouter.ai.example/v1", "https://openrouter.ai:444/v1"]
        {
            assert!(route(other).unwrap().key.is_none(), "{other}");
        }
        assert!(route("https://openrouter.ai@other.example/v1").is_err());
    }

    #[test]
    fn a_missing_key_is_named() {
        let refusal = Settings::default().check().unwrap_err();
        assert_eq!((refusal.code, refusal.message.as_str()), ("no-key", "OPENROUTER_API_KEY is not set"));
    }

    #[test]
    fn a_base_url_keeps_its_query() {
        let url = route("http://localhost:8080/v1/?api-version=1").unwrap().url("models");
        assert_eq!(url.as_str(), "http://localhost:8080/v1/models?api-version=1");
    }
}
