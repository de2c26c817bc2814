//! What `tests/harness/supervisor.gd` writes into the log.

use serde::Deserialize;

use crate::log::LogLevel;

const PREFIX: &str = "@harness ";

#[derive(Debug, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum HarnessEvent {
    Plan {
        tests: Vec<String>,
    },
    Begin {
        test: String,
    },
    End,
    /// The test's first check.
    Checked,
    Failure {
        message: String,
    },
    Expect {
        level: LogLevel,
        text: String,
        place: String,
    },
    Timeout {
        seconds: u32,
    },
    StartPeer {
        peer: u32,
        port: u16,
        profile: String,
    },
    KillPeer {
        peer: u32,
    },
}

impl HarnessEvent {
    /// `None` for a line that is no event. A garbled event is a failure, as it may have been one.
    pub fn parse(line: &str) -> Option<Self> {
        let (_, json) = line.split_once(PREFIX)?;
        let garbled = |error| Self::Failure {
            message: format!("cannot read {line}: {error}"),
        };
        Some(serde_json::from_str(json).unwrap_or_else(garbled))
    }
}
