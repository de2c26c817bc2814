//! One connection, with the statements that it has prepared and the notifications that it hears.

use std::cell::RefCell;
use std::collections::HashMap;
use std::future::poll_fn;
use std::sync::mpsc::Sender;

use ns_backpack_core::Key;
use ns_backpack_core::database::{DatabaseReport, Fence};
use tokio::task::JoinHandle;
use tokio_postgres::types::ToSql;
use tokio_postgres::{AsyncMessage, Client, Config, Row, Statement};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::{PostgresError, migrations};

pub(crate) struct DatabaseConnection {
    client: Client,
    statements: RefCell<HashMap<&'static str, Statement>>,
    _socket: SocketTask,
}

/// Closes the socket when it is dropped, even in the middle of a query.
struct SocketTask(JoinHandle<()>);

impl Drop for SocketTask {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl DatabaseConnection {
    /// What other servers tell `server` goes to `reports`.
    pub async fn open(
        config: &Config,
        tls: MakeRustlsConnect,
        server: i64,
        reports: Sender<DatabaseReport>,
    ) -> Result<Self, PostgresError> {
        let (mut client, mut socket) = config.connect(tls).await.map_err(|error| {
            match error.to_string().contains("TLS handshake") {
                true => PostgresError::Handshake(error),
                false => error.into(),
            }
        })?;
        let socket = SocketTask(tokio::spawn(async move {
            while let Some(Ok(message)) = poll_fn(|context| socket.poll_message(context)).await {
                if let AsyncMessage::Notification(told) = message
                    && let Some(report) = read_notification(told.payload())
                {
                    let _ = reports.send(report);
                }
            }
        }));
        // The functions read what others have committed while they waited for a lock.
        let setup = format!(
            "SET default_transaction_isolation = 'read committed'; LISTEN ns_backpack_{server}"
        );
        client.batch_execute(&setup).await?;
        migrations::migrate(&mut client).await?;
        Ok(Self {
            client,
            statements: RefCell::default(),
            _socket: socket,
        })
    }

    /// Runs one statement as a transaction of its own. Values only ever travel as `parameters`.
    pub async fn query(
        &self,
        sql: &'static str,
        parameters: &[&(dyn ToSql + Sync)],
    ) -> Result<Vec<Row>, PostgresError> {
        let known = self.statements.borrow().get(sql).cloned();
        let statement = match known {
            Some(statement) => statement,
            None => {
                let statement = self.client.prepare(sql).await?;
                self.statements.borrow_mut().insert(sql, statement.clone());
                statement
            }
        };
        Ok(self.client.query(&statement, parameters).await?)
    }

    /// [`query`](Self::query), with each row read by `read`.
    pub async fn read<T>(
        &self,
        sql: &'static str,
        parameters: &[&(dyn ToSql + Sync)],
        read: impl Fn(&Row) -> Result<T, tokio_postgres::Error>,
    ) -> Result<Vec<T>, PostgresError> {
        let rows = self.query(sql, parameters).await?;
        Ok(rows.iter().map(read).collect::<Result<_, _>>()?)
    }
}

fn read_notification(words: &str) -> Option<DatabaseReport> {
    let mut words = words.split(' ');
    let (what, key) = (words.next()?, Key::from_id(words.next()?)?);
    match what {
        "wanted" => Some(DatabaseReport::Wanted(
            key,
            Fence(words.next()?.parse().ok()?),
        )),
        "freed" => Some(DatabaseReport::Freed(key)),
        "letter" => Some(DatabaseReport::Letter(key)),
        _ => None,
    }
}
