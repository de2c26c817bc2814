//! Why the database cannot be used.

use std::error::Error;
use std::iter;

/// None of them contains the password.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum PostgresError {
    #[error(
        "the address is not of the form postgres://user@host:port/database?option=value. In a password, write @ as %40, / as %2F, ? as %3F and & as %26"
    )]
    BadAddress,
    #[error("the address has an {0}")]
    BadOption(String),
    #[error("the option {option} must be {expected}")]
    BadValue {
        option: &'static str,
        expected: &'static str,
    },
    #[error("cannot read the certificates in {file}: {cause}")]
    BadCertificates { file: String, cause: String },
    #[error("cannot set up TLS: {0}")]
    Tls(#[from] rustls::Error),
    #[error("{}", with_causes(.0))]
    Client(#[from] tokio_postgres::Error),
    #[error("{}. If the server has no TLS, add sslmode=disable to the address. If its certificate is from an authority of your own, name that file in sslrootcert", with_causes(.0))]
    Handshake(tokio_postgres::Error),
    #[error("it has not answered within {0} seconds")]
    TimedOut(u64),
    #[error("its tables have version {found}, which is newer than this release's version {known}")]
    NewerSchema { found: i32, known: i32 },
    #[error("its encoding is {0}, and must be UTF8")]
    NotUtf8(String),
    #[error("cannot start its thread: {0}")]
    NoThread(#[from] std::io::Error),
}

/// The client's own message is only "db error", or the like.
fn with_causes(error: &tokio_postgres::Error) -> String {
    if let Some(error) = error.as_db_error() {
        return error.message().to_owned();
    }
    let causes = iter::successors(Some(error as &dyn Error), |it| (*it).source());
    causes
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(": ")
}

impl PostgresError {
    /// Whether the database has refused the values themselves, so that no attempt can have succeeded
    /// and none will.
    pub(crate) fn is_about_values(&self) -> bool {
        const DATA_EXCEPTION: &str = "22";
        const OVER_A_LIMIT: &str = "54";
        matches!(self, Self::Client(error) if error.code().is_some_and(|state| {
            [DATA_EXCEPTION, OVER_A_LIMIT].iter().any(|class| state.code().starts_with(class))
        }))
    }
}
