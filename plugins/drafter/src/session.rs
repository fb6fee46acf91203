//! What one job owns.

use std::collections::BTreeMap;

use modeller_editor::{Client, Refusal};
use tokio_util::sync::CancellationToken;

use crate::draft::Draft;
use crate::relapse::Relapses;
use crate::service::Transcript;
use crate::{Lot, Scheme};

/// A place for one job's draft, transcript and scheme. Starting a job consumes it, so no two share one.
pub struct Session {
    client: Client,
}

impl Session {
    pub fn new(client: &Client) -> Self {
        Self { client: client.clone() }
    }

    /// It waits for the editor, so it is done on the job's own thread.
    pub(crate) fn open(self, lot: Option<&Lot>, stop: CancellationToken) -> Result<OpenSession, Refusal> {
        Ok(OpenSession {
            draft: Draft::open(&self.client, lot, stop)?,
            transcript: Transcript::default(),
            scheme: None,
            looked_at: None,
            seen: BTreeMap::new(),
            relapses: Relapses::default(),
        })
    }
}

pub(crate) struct OpenSession {
    pub draft: Draft,
    pub transcript: Transcript,
    pub scheme: Option<Scheme>,
    /// The revision whose pictures the drafter has last had before its eyes.
    pub looked_at: Option<u32>,
    /// The latest picture of each view in the transcript, so that none is paid for twice.
    pub seen: BTreeMap<String, blake3::Hash>,
    pub relapses: Relapses,
}
