//! The thread that talks to the database, and its two queues.

use std::hash::{BuildHasher, RandomState};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use ns_backpack_core::database::{Database, DatabaseReply, DatabaseReport, Query, Terms};
use ns_backpack_core::{Moment, SaveError};
use tokio::sync::{mpsc as queue, oneshot};
use tokio::time::{sleep, timeout};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::address::DatabaseAddress;
use crate::connection::DatabaseConnection;
use crate::queries::{Session, Step};
use crate::{PostgresError, tls};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Opening may include a migration, or the wait for another server's.
const OPEN_TIMEOUT: Duration = Duration::from_secs(15);
/// A query's first attempt gets half a lease, or this if that is longer.
const LEAST_TIMEOUT: Duration = Duration::from_secs(2);
const MOST_TIMEOUT: Duration = Duration::from_secs(300);
const FIRST_PAUSE: Duration = Duration::from_millis(25);
const MOST_PAUSE: Duration = Duration::from_millis(500);

pub(crate) struct Postgres {
    terms: Terms,
    began: Instant,
    queries: queue::UnboundedSender<Query>,
    reports: Receiver<DatabaseReport>,
    /// The thread ends when the sender is dropped.
    thread: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Postgres {
    pub fn start(address: DatabaseAddress) -> Result<Self, PostgresError> {
        let (name, lease, keeps_ledger) = (address.name(), address.lease, address.keeps_ledger);
        let (report, reports) = mpsc::channel();
        let mut worker = Courier::new(address, report)?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let (queries, queued) = queue::unbounded_channel();
        let ((stop, stopped), (tell_joined, joined)) = (oneshot::channel(), mpsc::channel());
        let thread = thread::Builder::new()
            .name("NsBackpack database".into())
            .spawn(move || {
                let work = async {
                    let _ = tell_joined.send(within(OPEN_TIMEOUT, worker.join()).await);
                    worker.carry(queued).await;
                };
                runtime.block_on(async {
                    tokio::select! {
                        () = work => {}
                        _ = stopped => {}
                    }
                });
                // The lookup of a host name cannot be cancelled.
                runtime.shutdown_timeout(MOST_PAUSE);
            })?;
        let mut postgres = Self {
            terms: Terms {
                lease,
                keeps_ledger,
                moment: Moment::new_game(),
                name,
            },
            began: Instant::now(),
            queries,
            reports,
            thread: Some((stop, thread)),
        };
        (postgres.began, postgres.terms.moment) =
            joined.recv().map_err(std::io::Error::other)??;
        Ok(postgres)
    }
}

impl Database for Postgres {
    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn send(&self, query: Query) {
        // Without its thread nothing is answered, and so the lease runs out.
        let _ = self.queries.send(query);
    }

    fn receive(&self, patience: Duration) -> Option<DatabaseReport> {
        match patience.is_zero() {
            true => self.reports.try_recv().ok(),
            false => self.reports.recv_timeout(patience).ok(),
        }
    }

    fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }
}

impl Drop for Postgres {
    /// The thread must not outlive the library that it runs in.
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.thread.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

async fn within<T>(
    limit: Duration,
    work: impl Future<Output = Result<T, PostgresError>>,
) -> Result<T, PostgresError> {
    timeout(limit, work)
        .await
        .unwrap_or(Err(PostgresError::TimedOut(limit.as_secs())))
}

/// Carries queries to the database one at a time.
struct Courier {
    address: DatabaseAddress,
    tls: MakeRustlsConnect,
    session: Session,
    connection: Option<DatabaseConnection>,
    reports: Sender<DatabaseReport>,
}

impl Courier {
    fn new(
        address: DatabaseAddress,
        reports: Sender<DatabaseReport>,
    ) -> Result<Self, PostgresError> {
        let id = random_id();
        let name = address.config.get_application_name();
        let session = Session {
            id,
            name: name.map_or_else(|| format!("server {id}"), str::to_owned),
            lease_seconds: address.lease.as_secs_f64(),
            keeps_ledger: address.keeps_ledger,
        };
        Ok(Self {
            tls: tls::connector(&address)?,
            address,
            session,
            connection: None,
            reports,
        })
    }

    async fn connect(&self) -> Result<DatabaseConnection, PostgresError> {
        DatabaseConnection::open(
            &self.address.config,
            self.tls.clone(),
            self.session.id,
            self.reports.clone(),
        )
        .await
    }

    /// Gives a time before the lease began, and the game's time.
    async fn join(&mut self) -> Result<(Instant, Moment), PostgresError> {
        let (connection, began) = (self.connect().await?, Instant::now());
        let moment = Step {
            session: &self.session,
            connection: &connection,
            number: 0,
        }
        .join()
        .await?;
        self.connection = Some(connection);
        Ok((began, moment))
    }

    async fn carry(&mut self, mut queries: queue::UnboundedReceiver<Query>) {
        for number in 1.. {
            let Some(query) = queries.recv().await else {
                return;
            };
            let answer = self.insist(number, &query).await;
            let _ = self.reports.send(DatabaseReport::Answer(answer));
        }
    }

    /// After most failures it is not known whether the query was carried out, so only success will do.
    async fn insist(&mut self, number: i64, query: &Query) -> Result<DatabaseReply, SaveError> {
        let (mut limit, mut pause) = ((self.address.lease / 2).max(LEAST_TIMEOUT), Duration::ZERO);
        let only_reads = matches!(query, Query::Keys(_) | Query::Read(_) | Query::History(_));
        let mut has_told = false;
        loop {
            let error = match self.attempt(number, query, limit).await {
                Ok(reply) => return Ok(reply),
                Err(error) => error,
            };
            let told = SaveError::Store(format!("cannot use {}: {error}", self.address.name()));
            // A connection that has broken while it was idle is no trouble.
            let is_repeated = !pause.is_zero();
            if error.is_about_values() || (only_reads && is_repeated) {
                return Err(told);
            }
            if is_repeated && !std::mem::replace(&mut has_told, true) {
                let _ = self.reports.send(DatabaseReport::Trouble(told));
            }
            // A large commit may need the time.
            if let PostgresError::TimedOut(_) = error {
                limit = (limit * 2).min(MOST_TIMEOUT);
            }
            sleep(pause).await;
            pause = (pause * 2).clamp(FIRST_PAUSE, MOST_PAUSE);
        }
    }

    /// A connection that has failed is not used again: after a failover it may lead to a standby.
    async fn attempt(
        &mut self,
        number: i64,
        query: &Query,
        limit: Duration,
    ) -> Result<DatabaseReply, PostgresError> {
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => within(CONNECT_TIMEOUT, self.connect()).await?,
        };
        let step = Step {
            session: &self.session,
            connection: &connection,
            number,
        };
        let reply = within(limit, step.run(query)).await?;
        self.connection = Some(connection);
        Ok(reply)
    }
}

/// From the system's randomness: servers that start in the same instant must differ.
fn random_id() -> i64 {
    (RandomState::new().hash_one(()) >> 1) as i64
}
