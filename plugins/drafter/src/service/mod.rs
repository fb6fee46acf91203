//! An OpenAI-compatible chat service: requests, retries and the bill.

mod cost;
mod reply;
mod request;

use std::error::Error;
use std::time::Duration;

use itertools::Itertools;
use modeller_editor::Refusal;
use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use reqwest::{RequestBuilder, redirect};
use serde_json::Value;
use tokio::runtime::Runtime;

pub use cost::{Spent, Usage};
pub(crate) use reply::{Completion, ToolCall};
pub(crate) use request::{Part, Transcript, tool};

use self::reply::{Fault, Received};
use crate::ending::Halt;
use crate::event::shortened;
use crate::job::{Link, cannot_start};
use crate::settings::Route;
use crate::{Event, Reason, Settings};

/// Tries at one request.
const ATTEMPTS: u32 = 5;
/// A service that asks for a longer wait than this is not waited for.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
const PRICES_TIMEOUT: Duration = Duration::from_secs(15);
const MOST_BYTES: usize = 16 << 20;
/// Characters of a model's remarks that the log keeps.
const MOST_SAID: usize = 2000;

pub(crate) struct Service {
    runtime: Runtime,
    http: reqwest::Client,
    route: Route,
    /// Keeps a job with one of OpenRouter's providers, and so with one cache.
    session_id: String,
    backoff: Duration,
    cap: Option<f64>,
    spent: Spent,
    /// The reply to `GET /models`, once it has been needed; null if there was none.
    prices: Option<Value>,
}

impl Service {
    pub fn new(settings: &Settings) -> Result<Self, Refusal> {
        // It fails only if a provider is installed already.
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, but it builds far faster than aws-lc")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let route = settings.route()?;
        let http = reqwest::Client::builder()
            .user_agent(concat!("modeller/", env!("CARGO_PKG_VERSION")))
            // The brief and the key go only where the user has sent them.
            .redirect(redirect::Policy::none())
            // Nothing polls a connection between requests, so an idle one would go stale unnoticed.
            .pool_max_idle_per_host(0)
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(settings.timeout);
        let http = if route.is_loopback() { http.no_proxy() } else { http };
        Ok(Self {
            runtime: tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_start)?,
            http: http.build().map_err(|error| cannot_start(causes(error)))?,
            route,
            session_id: request::fresh_id(),
            backoff: settings.backoff,
            cap: settings.cap,
            spent: Spent::default(),
            prices: None,
        })
    }

    pub fn name(&self) -> &str {
        self.route.name()
    }

    pub fn spent(&self) -> Spent {
        self.spent
    }

    /// The model's next message. A retry sends the same bytes.
    pub fn complete(
        &mut self,
        model: &str,
        transcript: &Transcript,
        tools: &[Value],
        link: &Link,
    ) -> Result<Completion, Halt> {
        let body = transcript.body(model, tools, self.route.is_openrouter.then_some(&self.session_id));
        let mut attempt = 1;
        loop {
            self.keep_to_cap()?;
            let request = self.http.post(self.route.url("chat/completions")).header(CONTENT_TYPE, "application/json");
            let received = self.wait(link, self.fetch(request.body(body.clone())))?;
            let outcome = received.as_ref().map_err(Fault::clone).and_then(Received::completion);
            let usage = received.as_ref().ok().and_then(|received| Usage::in_reply(&received.body));
            if outcome.is_ok() || usage.is_some() {
                let said = outcome.as_ref().map_or("", |completion| completion.said.trim());
                self.pay(model, usage, shortened(said, MOST_SAID), link);
            }
            let why = match outcome {
                Ok(completion) => return Ok(completion),
                Err(Fault::Final(halt)) => return Err(halt),
                Err(Fault::Passing(why)) => why,
            };
            let asked = received.ok().and_then(|received| received.retry_after);
            let wait = asked.unwrap_or(self.backoff.saturating_mul(1 << (attempt - 1)).min(LONGEST_WAIT));
            if wait > LONGEST_WAIT {
                return Err(Halt::failed(
                    format!("the service asks for a wait of {} s: {why}", wait.as_secs()),
                    "try later",
                ));
            }
            if attempt == ATTEMPTS {
                let hint = format!("check that {} is the service and is running, or try later", self.name());
                return Err(Halt::failed(format!("the service failed {ATTEMPTS} times running: {why}"), hint));
            }
            link.emit(Event::Retry { why, seconds: wait.as_secs_f64() });
            self.wait(link, async { tokio::time::sleep(wait).await })?;
            attempt += 1;
        }
    }

    fn keep_to_cap(&self) -> Result<(), Halt> {
        match self.cap {
            Some(_) if self.spent.unpriced > 0 => Err(Halt::failed(
                "the spending cap cannot be kept, since the service gives no cost or prices",
                "leave out the cap: `ceiling` also bounds a job",
            )),
            Some(cap) if self.spent.cost >= cap => Err(Halt::new(
                Reason::Cap,
                format!("the spending cap of ${cap} is reached, at ${:.4}", self.spent.cost),
            )),
            _ => Ok(()),
        }
    }

    fn pay(&mut self, model: &str, reported: Option<Usage>, said: String, link: &Link) {
        let mut usage = reported.unwrap_or_default();
        if reported.is_some() && usage.cost.is_none() {
            if self.prices.is_none() {
                let listed =
                    self.wait(link, self.fetch(self.http.get(self.route.url("models")).timeout(PRICES_TIMEOUT)));
                self.prices = Some(listed.ok().and_then(Result::ok).map(|received| received.body).unwrap_or_default());
            }
            usage.cost = self.prices.as_ref().and_then(|prices| usage.estimate(prices, model));
        }
        self.spent.add(&usage);
        link.emit(Event::Step { model: model.to_owned(), usage, spent: self.spent, said });
    }

    /// Gives up at once if the job is stopped.
    fn wait<T>(&self, link: &Link, work: impl Future<Output = T>) -> Result<T, Halt> {
        link.go_on()?;
        self.runtime.block_on(link.stop.run_until_cancelled(work)).ok_or_else(Halt::stopped)
    }

    async fn fetch(&self, request: RequestBuilder) -> Result<Received, Fault> {
        let broken = |error: reqwest::Error| match error.is_timeout() {
            true => Fault::Passing("no reply came in time".into()),
            false => Fault::Passing(causes(error)),
        };
        let request = self.route.key.iter().fold(request, |request, key| request.bearer_auth(&key.0));
        let mut response = request.send().await.map_err(broken)?;
        let seconds = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.trim().parse().ok());
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(broken)? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > MOST_BYTES {
                let why = format!("the service's reply holds more than {} MB", MOST_BYTES >> 20);
                return Err(Fault::Final(Halt::failed(why, "check the base URL")));
            }
        }
        let text = self.route.without_key(&String::from_utf8_lossy(&bytes));
        Ok(Received {
            status: response.status().as_u16(),
            retry_after: seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            body: serde_json::from_str(&text).unwrap_or(Value::String(text)),
        })
    }
}

/// The error's own words say little, and its URL may hold a secret.
fn causes(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    chain.tail(2).join(": ")
}
