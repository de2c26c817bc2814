//! One line of a review's report.

use godot::prelude::*;
use ns_backpack_core::{Finding, Name};

use crate::convert::from_lines;
use crate::items::catalog::ScanProblem;

#[derive(Clone)]
pub(super) struct ReviewLine {
    /// With the subject in it, for a list of all.
    text: String,
    /// For the subject's own inspector.
    message: String,
    subjects: Vec<String>,
    /// Empty if it is a mistake whatever the author meant.
    key: String,
}

impl ReviewLine {
    pub fn new(subject: &Name, message: String) -> Self {
        Self {
            text: format!("{subject}: {message}"),
            message,
            subjects: vec![subject.to_string()],
            key: String::new(),
        }
    }

    /// A script may finish a node's set-up before the game uses it.
    pub fn of_node(subject: &Name, message: String) -> Self {
        Self {
            key: format!("node:{subject}"),
            ..Self::new(subject, message)
        }
    }

    pub fn to_dictionary(&self) -> VarDictionary {
        vdict! {
            "text" => self.text.as_str(),
            "message" => self.message.as_str(),
            "subjects" => &from_lines(&self.subjects),
            "key" => self.key.as_str(),
        }
    }
}

impl From<Finding> for ReviewLine {
    fn from(finding: Finding) -> Self {
        Self {
            key: finding.flaw.key(),
            ..Self::new(&finding.subject, finding.flaw.to_string())
        }
    }
}

impl From<ScanProblem> for ReviewLine {
    fn from(problem: ScanProblem) -> Self {
        Self {
            message: problem.text.clone(),
            text: problem.text,
            subjects: problem.paths,
            key: String::new(),
        }
    }
}
