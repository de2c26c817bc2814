//! Makes the tables, and brings older ones up to date.

use tokio_postgres::{Client, GenericClient};

use crate::PostgresError;

/// Version 1 comes first.
const MIGRATIONS: [&str; 1] = [include_str!("../migrations/1_saves.sql")];
const VERSION: i32 = MIGRATIONS.len() as i32;

/// Servers that start together take turns, and one that freezes does not keep its turn.
const TAKE_TURN: &str = "SET LOCAL idle_in_transaction_session_timeout = '10s';
    SELECT pg_advisory_xact_lock(hashtext('ns_backpack'))";

/// Needs no right to make tables if they are up to date.
pub(crate) async fn migrate(client: &mut Client) -> Result<(), PostgresError> {
    if version(client).await? == VERSION {
        return Ok(());
    }
    let encoding: String = client
        .query_one("SHOW server_encoding", &[])
        .await?
        .try_get(0)?;
    if encoding != "UTF8" {
        return Err(PostgresError::NotUtf8(encoding));
    }
    let transaction = client.transaction().await?;
    transaction.batch_execute(TAKE_TURN).await?;
    let done = usize::try_from(version(&transaction).await?).unwrap_or(0);
    for migration in MIGRATIONS.iter().skip(done) {
        transaction.batch_execute(migration).await?;
    }
    transaction
        .execute("UPDATE ns_backpack.game SET version = $1", &[&VERSION])
        .await?;
    Ok(transaction.commit().await?)
}

/// 0 without tables. A newer one is an error, since this release could damage it.
async fn version(client: &impl GenericClient) -> Result<i32, PostgresError> {
    // A lookup by name could be answered from before the turn began.
    let table = "SELECT FROM pg_tables WHERE schemaname = 'ns_backpack' AND tablename = 'game'";
    if client.query_opt(table, &[]).await?.is_none() {
        return Ok(0);
    }
    match client
        .query_one("SELECT version FROM ns_backpack.game", &[])
        .await?
        .try_get(0)?
    {
        found if found > VERSION => Err(PostgresError::NewerSchema {
            found,
            known: VERSION,
        }),
        found => Ok(found),
    }
}
