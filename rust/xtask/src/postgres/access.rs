//! How to reach a throwaway cluster.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use super::programs::PostgresPrograms;
use crate::error::Result;
use crate::process;

pub const SUPERUSER: &str = "ns_backpack";

#[derive(Clone)]
pub struct ClusterAccess {
    pub(super) programs: PostgresPrograms,
    pub(super) port: u16,
    pub(super) password: String,
    pub(super) root_certificate: PathBuf,
}

impl ClusterAccess {
    /// It has no password, which [`Self::grant`] supplies.
    pub fn address(&self) -> String {
        self.address_at(self.port)
    }

    /// The address by way of a relay.
    pub fn address_at(&self, port: u16) -> String {
        format!("postgres://{SUPERUSER}@localhost:{port}/postgres")
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn variables(&self) -> [(&'static str, String); 4] {
        let text = |path: &PathBuf| path.display().to_string();
        [
            ("NS_BACKPACK_TEST_DATABASE", self.address()),
            ("PGPASSWORD", self.password.clone()),
            (
                "NS_BACKPACK_TEST_ROOT_CERTIFICATE",
                text(&self.root_certificate),
            ),
            ("NS_BACKPACK_TEST_PSQL", text(&self.programs.path("psql"))),
        ]
    }

    /// Tells a process of this cluster, and of no other.
    pub fn grant(&self, command: &mut Command) {
        forget_other_clusters(command);
        command.envs(self.variables());
    }

    /// Runs statements, and returns their rows with `|` between the columns.
    pub fn sql(&self, statements: &str) -> Result<Vec<String>> {
        let mut psql = Command::new(self.programs.path("psql"));
        self.grant(&mut psql);
        psql.args(["--no-psqlrc", "--quiet", "--no-align", "--tuples-only"]);
        psql.args(["--dbname", &self.address(), "--command", statements]);
        process::run_quietly(psql)
    }
}

/// A user's own `PGHOSTADDR` or `PGSERVICE` would lead a program to another server.
pub fn forget_other_clusters(command: &mut Command) {
    for (name, _) in env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"PG") {
            command.env_remove(name);
        }
    }
}
