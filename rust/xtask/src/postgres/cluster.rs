//! A PostgreSQL cluster in a scratch folder, which ends with the task.

use std::fs;
use std::path::Path;
use std::process::{Child, Command};

use tempfile::TempDir;

use super::access::{ClusterAccess, SUPERUSER};
use super::account::ServerAccount;
use super::certificate;
use super::programs::PostgresPrograms;
use crate::error::{At, Result, TaskError};
use crate::port::ReservedPort;
use crate::{files, process};

const LOG: &str = "server.log";
const SETTINGS: &str = "\
listen_addresses = '127.0.0.1'
unix_socket_directories = ''
max_connections = 200
ssl = on
";

pub struct Cluster {
    access: ClusterAccess,
    account: ServerAccount,
    watchdog: Option<Child>,
    _port: ReservedPort,
    _folder: TempDir,
}

impl Cluster {
    /// Makes a cluster and starts it.
    pub fn create() -> Result<Self> {
        let (folder, port) = (files::scratch()?, ReservedPort::new()?);
        let mut cluster = Self {
            access: ClusterAccess {
                programs: PostgresPrograms::find()?,
                port: port.number(),
                password: format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?),
                root_certificate: folder.path().join(certificate::ROOT),
            },
            account: ServerAccount::owning(folder.path())?,
            watchdog: None,
            _port: port,
            _folder: folder,
        };
        #[cfg(unix)]
        cluster.watch()?;
        cluster.initialise()?;
        cluster.start()?;
        Ok(cluster)
    }

    pub fn access(&self) -> &ClusterAccess {
        &self.access
    }

    /// Whatever is put here is erased with the cluster.
    pub fn folder(&self) -> &Path {
        self.account.folder()
    }

    /// Returns once the server takes connections, which after a crash is when it has recovered.
    pub fn start(&self) -> Result<()> {
        let started = self.control(&["start", "--log", LOG, "--timeout", "300"]);
        started.map_err(|error| {
            let log = files::read_text(&self.account.folder().join(LOG)).unwrap_or_default();
            TaskError::Problems(vec![error.to_string(), log])
        })
    }

    /// Ends every process at once and with no checkpoint, so the next start has to recover.
    pub fn crash(&self) -> Result<()> {
        self.control(&["stop", "--mode", "immediate"])
    }

    fn initialise(&self) -> Result<()> {
        let folder = self.account.folder();
        // The password is a superuser's, who can run programs as the account.
        #[cfg(unix)]
        fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))
            .at(folder)?;
        let password = folder.join("password");
        files::write(&password, &self.access.password)?;
        let mut initdb = self.program("initdb");
        initdb.args(["--username", SUPERUSER, "--pwfile", "password"]);
        initdb.args(["--auth", "scram-sha-256", "--encoding", "UTF8"]);
        initdb.args(["--no-locale", "--no-sync"]);
        process::run_quietly(initdb)?;
        fs::remove_file(&password).at(&password)?;

        certificate::issue(&self.account)?;
        // Written in place, so that the file keeps its owner.
        let path = folder.join("data/postgresql.auto.conf");
        fs::write(&path, format!("{SETTINGS}port = {}\n", self.access.port)).at(&path)
    }

    /// An interrupted or killed task drops nothing. Its end closes this shell's input all the same,
    /// and in a process group of its own the shell outlasts a Ctrl+C.
    #[cfg(unix)]
    fn watch(&mut self) -> Result<()> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let script = r#"read -r _; "$0" stop --pgdata data --mode immediate; rm -rf -- "$1""#;
        let mut shell = self.account.command("sh");
        shell.args(["-c", script]).process_group(0);
        shell.arg(self.access.programs.path("pg_ctl"));
        shell.arg(self.account.folder());
        (shell.stdin(Stdio::piped()).stdout(Stdio::null())).stderr(Stdio::null());
        self.watchdog = Some(shell.spawn().at("sh".as_ref())?);
        Ok(())
    }

    fn control(&self, arguments: &[&str]) -> Result<()> {
        let mut pg_ctl = self.program("pg_ctl");
        pg_ctl.arg("--wait").args(arguments);
        process::run_quietly(pg_ctl).map(drop)
    }

    fn program(&self, name: &str) -> Command {
        let mut command = self.account.command(self.access.programs.path(name));
        command.args(["--pgdata", "data"]);
        command
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // This fails if it is not running.
        let _ = self.crash();
        if let Some(watchdog) = &mut self.watchdog {
            // Waiting closes its input.
            let _ = watchdog.wait();
        }
    }
}
