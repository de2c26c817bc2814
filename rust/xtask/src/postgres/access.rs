//! How to reach a throwaway cluster.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use super::programs::PostgresPrograms;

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
        format!("postgres://{SUPERUSER}@localhost:{}/postgres", self.port)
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
}

/// A user's own `PGHOSTADDR` or `PGSERVICE` would lead a program to another server.
pub fn forget_other_clusters(command: &mut Command) {
    for (name, _) in env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"PG") {
            command.env_remove(name);
        }
    }
}
