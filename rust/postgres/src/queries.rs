//! The SQL of each query. What changes a row is a function in `migrations`.

use ns_backpack_core::database::{
    DatabaseReply, Fence, FencedWrite, Grant, LeaseNews, LedgerEvent, LedgerLine, Query, ledger_of,
};
use ns_backpack_core::{Key, Moment, Revision, Uid};
use tokio_postgres::Row;
use tokio_postgres::types::ToSql;

use crate::PostgresError;
use crate::connection::DatabaseConnection;

type Answered<T = DatabaseReply> = Result<T, PostgresError>;

/// One server, for as long as it has the game open.
pub(crate) struct Session {
    pub id: i64,
    pub name: String,
    pub lease_seconds: f64,
    pub keeps_ledger: bool,
}

/// One query of a session. An attempt that is repeated has the same number.
pub(crate) struct Step<'a> {
    pub session: &'a Session,
    pub connection: &'a DatabaseConnection,
    pub number: i64,
}

fn column<'a, T, U>(rows: &'a [T], field: impl Fn(&'a T) -> U) -> Vec<U> {
    rows.iter().map(field).collect()
}

/// PostgreSQL's texts cannot have a null character.
fn storable(text: impl ToString) -> String {
    text.to_string().replace('\0', "\u{fffd}")
}

/// `None` for a row that someone has added by hand.
fn key_of(row: &Row) -> Result<Option<Key>, tokio_postgres::Error> {
    Ok(Key::from_id(row.try_get(0)?))
}

fn fenced_key_of(row: &Row) -> Result<Option<(Key, Fence)>, tokio_postgres::Error> {
    Ok(key_of(row)?.zip(Some(Fence(row.try_get::<_, i64>(1)? as u64))))
}

fn known<T>(rows: Vec<Option<T>>) -> Vec<T> {
    rows.into_iter().flatten().collect()
}

impl Step<'_> {
    /// Begins the lease, and gives the game's time.
    pub async fn join(&self) -> Answered<Moment> {
        let forget =
            "DELETE FROM ns_backpack.servers WHERE expires_at < now() - interval '30 days'";
        self.connection.query(forget, &[]).await?;
        self.extend_lease(-1).await?;
        let sql =
            "SELECT timeline, extract(epoch FROM now() - began_at)::float8 FROM ns_backpack.game";
        let moment = |row: &Row| {
            Ok(Moment {
                timeline: row.try_get::<_, i64>(0)? as u32,
                time: row.try_get::<_, f64>(1)?.max(0.0).into(),
            })
        };
        Ok(self
            .connection
            .read(sql, &[], moment)
            .await?
            .pop()
            .unwrap_or_else(Moment::new_game))
    }

    pub async fn run(&self, query: &Query) -> Answered {
        let (connection, me) = (self.connection, &self.session.id);
        match query {
            Query::Renew { known_lapse } => self.renew(*known_lapse as i64).await,
            Query::Take(keys) => self.take(keys).await,
            Query::Commit(writes) => self.commit(writes).await,
            Query::Release(keys) => {
                let sql = "SELECT ns_backpack.release($1, $2, $3)";
                connection
                    .query(sql, &[me, &self.number, &column(keys, Key::id)])
                    .await?;
                Ok(DatabaseReply::Done)
            }
            Query::Keys(prefix) => self.keys(prefix).await,
            Query::Read(key) => {
                let sql = "SELECT text FROM ns_backpack.saves WHERE id = $1 AND text IS NOT NULL";
                let text = |row: &Row| Ok(row.try_get::<_, &str>(0)?.into());
                Ok(DatabaseReply::Text(
                    connection.read(sql, &[&key.id()], text).await?.pop(),
                ))
            }
            Query::History(uid) => self.history(*uid).await,
            Query::Leave => {
                let sql = "UPDATE ns_backpack.servers SET expires_at = now() - interval '1 day' WHERE id = $1";
                connection.query(sql, &[me]).await?;
                Ok(DatabaseReply::Done)
            }
        }
    }

    async fn extend_lease(&self, known_lapse: i64) -> Answered<i64> {
        let Session {
            id,
            name,
            lease_seconds,
            ..
        } = self.session;
        let sql = "SELECT ns_backpack.renew($1, $2, $3, $4, $5)";
        let parameters: [&(dyn ToSql + Sync); _] =
            [id, &self.number, name, lease_seconds, &known_lapse];
        let lapse = self
            .connection
            .read(sql, &parameters, |row| row.try_get(0))
            .await?;
        Ok(lapse.first().copied().unwrap_or(known_lapse))
    }

    async fn renew(&self, known_lapse: i64) -> Answered {
        let (connection, me) = (self.connection, &self.session.id);
        let lapse = self.extend_lease(known_lapse).await?;
        let held = "SELECT id, fence FROM ns_backpack.saves WHERE holder = $1";
        let held = match lapse == known_lapse {
            true => None,
            false => Some(known(connection.read(held, &[me], fenced_key_of).await?)),
        };
        let wanted = "SELECT id, fence FROM ns_backpack.saves
            WHERE holder = $1 AND wanted_by IS NOT NULL AND ns_backpack.is_running(wanted_by)";
        let letters = "SELECT letter.id FROM ns_backpack.saves AS letter
            JOIN ns_backpack.saves AS addressee ON addressee.id = letter.recipient
            WHERE addressee.holder = $1 AND letter.text IS NOT NULL";
        Ok(DatabaseReply::Renewed(LeaseNews {
            lapse: lapse as u64,
            held,
            wanted: known(connection.read(wanted, &[me], fenced_key_of).await?),
            letters: known(connection.read(letters, &[me], key_of).await?),
        }))
    }

    /// The texts are read afterwards, so that no lock is held while they are sent.
    async fn take(&self, keys: &[(Key, bool)]) -> Answered {
        let (connection, me) = (self.connection, &self.session.id);
        let ids = column(keys, |(key, _)| key.id());
        let names = column(keys, |(key, _)| key.name().filter(|it| !it.contains('\0')));
        let recipients = column(keys, |(key, _)| key.recipient_id());
        let asked_for: Vec<_> = keys.iter().filter(|it| it.1).map(|it| it.0.id()).collect();
        let sql = "SELECT ns_backpack.take($1, $2, $3, $4, $5, $6)";
        connection
            .query(
                sql,
                &[me, &self.number, &ids, &names, &recipients, &asked_for],
            )
            .await?;

        let sql = "SELECT id, fence, revision, text FROM ns_backpack.saves WHERE id = ANY ($2) AND holder = $1";
        let grant = |row: &Row| {
            let revision = Revision(row.try_get::<_, i64>(2)? as u64);
            let text = row.try_get::<_, Option<&str>>(3)?.map(Into::into);
            Ok(fenced_key_of(row)?.map(|(key, fence)| Grant {
                key,
                fence,
                revision,
                text,
            }))
        };
        let granted = known(connection.read(sql, &[me, &ids], grant).await?);
        let sql =
            "SELECT id FROM ns_backpack.saves WHERE recipient = ANY ($1) AND text IS NOT NULL";
        let letters = known(
            connection
                .read(sql, &[&column(&granted, |it| it.key.id())], key_of)
                .await?,
        );
        Ok(DatabaseReply::Taken { granted, letters })
    }

    async fn commit(&self, writes: &[FencedWrite]) -> Answered {
        let ledger = &if self.session.keeps_ledger {
            ledger_of(writes)
        } else {
            Vec::new()
        };
        let other_key = |event: &LedgerEvent| match event {
            LedgerEvent::Moved(key) => key.as_ref().map(storable),
            LedgerEvent::Made | LedgerEvent::Destroyed => None,
        };
        let sql = "SELECT unnest(ns_backpack.commit_saves(
            $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16))";
        let refused = self
            .connection
            .read(
                sql,
                &[
                    &self.session.id,
                    &self.number,
                    &column(writes, |it| it.write.key.id()),
                    &column(writes, |it| it.write.key.recipient_id()),
                    &column(writes, |it| it.fence.map(|fence| fence.0 as i64)),
                    &column(writes, |it| it.write.revision.0 as i64),
                    &column(writes, |it| it.write.text.as_deref()),
                    &column(ledger, |(key, _)| key.id()),
                    &column(ledger, |(key, _)| storable(key)),
                    &column(ledger, |(_, it)| it.event.name()),
                    &column(ledger, |(_, it)| storable(&it.item)),
                    &column(ledger, |(_, it)| it.uid.map(Uid::get)),
                    &column(ledger, |(_, it)| it.units),
                    &column(ledger, |(_, it)| other_key(&it.event)),
                    &column(ledger, |(_, it)| it.player.as_ref().map(storable)),
                    &column(ledger, |(_, it)| it.action),
                ],
                key_of,
            )
            .await?;
        Ok(DatabaseReply::Committed {
            refused: known(refused),
            fence: Fence(self.number as u64),
        })
    }

    async fn keys(&self, prefix: &str) -> Answered {
        let named = |row: &Row| {
            let name: Option<&str> = row.try_get(1)?;
            Ok(key_of(row)?.map(|key| key.named(name.unwrap_or_default())))
        };
        let all = "SELECT id, name FROM ns_backpack.saves WHERE text IS NOT NULL";
        let some = "SELECT id, name FROM ns_backpack.saves WHERE text IS NOT NULL AND starts_with(name, $1)
            AND left(name, 200) BETWEEN left($1, 200) AND left($1, 200) || repeat(chr(1114111), 200)";
        Ok(DatabaseReply::Keys(known(match prefix {
            "" => self.connection.read(all, &[], named).await?,
            _ => {
                self.connection
                    .read(some, &[&storable(prefix)], named)
                    .await?
            }
        })))
    }

    async fn history(&self, uid: Uid) -> Answered {
        let sql = "SELECT extract(epoch FROM at)::float8, server, key, event, item, units,
            coalesce(other_key, ''), coalesce(player, ''), coalesce(action, '')
            FROM ns_backpack.ledger WHERE uid = $1 ORDER BY number";
        let line = |row: &Row| {
            Ok(LedgerLine {
                time: row.try_get(0)?,
                server: row.try_get(1)?,
                key: row.try_get(2)?,
                event: row.try_get(3)?,
                item: row.try_get(4)?,
                units: row.try_get(5)?,
                other_key: row.try_get(6)?,
                player: row.try_get(7)?,
                action: row.try_get(8)?,
            })
        };
        Ok(DatabaseReply::History(
            self.connection.read(sql, &[&uid.get()], line).await?,
        ))
    }
}
