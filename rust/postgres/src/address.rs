//! Reads `postgres://user@host:port/database?option=value`.

use std::error::Error;
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};

use crate::PostgresError;

const DEFAULT_LEASE: Duration = Duration::from_secs(10);
const DEFAULT_PORT: u16 = 5432;

/// It is not `Debug`, as it has the password.
pub(crate) struct DatabaseAddress {
    pub config: Config,
    pub lease: Duration,
    pub keeps_ledger: bool,
    /// Whether the server's certificate must be valid for its host name.
    pub verifies: bool,
    /// In place of the system's.
    pub root_certificates: Option<PathBuf>,
}

fn bad_value(option: &'static str, expected: &'static str) -> PostgresError {
    PostgresError::BadValue { option, expected }
}

impl DatabaseAddress {
    pub fn parse(address: &str) -> Result<Self, PostgresError> {
        // Otherwise a part of the password could be taken for a host, and be logged as that.
        let (_, rest) = address.split_once("://").ok_or(PostgresError::BadAddress)?;
        if rest
            .rsplit_once('@')
            .is_some_and(|(login, _)| login.contains(['@', '/', '?']))
        {
            return Err(PostgresError::BadAddress);
        }
        let (base, query) = address.split_once('?').unwrap_or((address, ""));
        let mut options: Vec<_> = query.split('&').filter(|it| !it.is_empty()).collect();
        let mut take = |name: &str| {
            let value =
                |option: &&str| Some(option.strip_prefix(name)?.strip_prefix('=')?.to_owned());
            let taken = options.extract_if(.., |it| value(it).is_some()).last();
            Some(
                percent_decode_str(&value(&taken?)?)
                    .decode_utf8_lossy()
                    .into_owned(),
            )
        };
        let lease = take("lease").map_or(Ok(DEFAULT_LEASE), |it| parse_lease(&it))?;
        let keeps_ledger = match take("ledger").as_deref() {
            Some("on" | "true" | "1") => true,
            None | Some("off" | "false" | "0") => false,
            Some(_) => return Err(bad_value("ledger", "on or off")),
        };
        let (mode, root_certificates) = (take("sslmode"), take("sslrootcert"));
        let mut config = parse_config(&format!("{base}?{}", options.join("&")))?;
        if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
            config.password(password);
        }
        let has_roots = root_certificates.is_some();
        let (mode, verifies) = match mode.as_deref() {
            Some("disable") => (SslMode::Disable, false),
            None if is_local(&config) && !has_roots => (SslMode::Prefer, false),
            Some("prefer") => (SslMode::Prefer, has_roots),
            Some("require") => (SslMode::Require, has_roots),
            None | Some("verify-ca" | "verify-full") => (SslMode::Require, true),
            Some(_) => {
                return Err(bad_value(
                    "sslmode",
                    "disable, prefer, require or verify-full",
                ));
            }
        };
        config.ssl_mode(mode);
        let root_certificates = root_certificates
            .filter(|it| it != "system")
            .map(Into::into);
        Ok(Self {
            config,
            lease,
            keeps_ledger,
            verifies,
            root_certificates,
        })
    }

    /// For people: without the user, the password and the options.
    pub fn name(&self) -> String {
        let host = match self.config.get_hosts().first() {
            Some(Host::Tcp(host)) => host,
            _ => "localhost",
        };
        let port = self.config.get_ports().first().unwrap_or(&DEFAULT_PORT);
        format!(
            "postgres://{host}:{port}/{}",
            self.config.get_dbname().unwrap_or_default()
        )
    }
}

fn parse_lease(seconds: &str) -> Result<Duration, PostgresError> {
    let seconds = seconds
        .parse()
        .ok()
        .filter(|it| (0.5..=3600.0).contains(it));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or(bad_value("lease", "from 0.5 to 3600 seconds"))
}

fn parse_config(address: &str) -> Result<Config, PostgresError> {
    address.parse().map_err(|error: tokio_postgres::Error| {
        // What looks like an option may be the rest of a password that has an `&`.
        let cause = error
            .source()
            .map(ToString::to_string)
            .filter(|_| !address.contains("password="));
        let is_of_option =
            |it: &String| it.starts_with("unknown option") || it.starts_with("invalid value");
        cause
            .filter(is_of_option)
            .map_or(PostgresError::BadAddress, PostgresError::BadOption)
    })
}

/// Whether nothing travels over a network.
fn is_local(config: &Config) -> bool {
    let is_local_host = |host: &Host| match host {
        Host::Tcp(name) => {
            name == "localhost" || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
        }
        #[cfg(unix)]
        Host::Unix(_) => true,
    };
    config.get_hosts().iter().all(is_local_host)
        && config.get_hostaddrs().iter().all(IpAddr::is_loopback)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(address: &str) -> DatabaseAddress {
        DatabaseAddress::parse(address).unwrap()
    }

    #[test]
    fn its_own_options_are_taken_out_and_the_rest_go_to_the_client() {
        let address = parse(
            "postgres://game:p%40ss@db.example:6000/items?lease=2.5&application_name=eu%201&ledger=on",
        );
        assert_eq!(
            (address.lease.as_millis(), address.keeps_ledger),
            (2500, true)
        );
        assert_eq!(address.config.get_application_name(), Some("eu 1"));
        assert_eq!(address.config.get_password(), Some(&b"p@ss"[..]));
        assert_eq!(address.name(), "postgres://db.example:6000/items");
    }

    #[test]
    fn a_certificate_is_verified_unless_the_server_is_local_or_the_address_says_otherwise() {
        for (address, expected) in [
            ("db.example/a", (SslMode::Require, true)),
            ("localhost/a?hostaddr=192.0.2.1", (SslMode::Require, true)),
            ("127.0.0.1/a", (SslMode::Prefer, false)),
            ("localhost/a?sslrootcert=ca.pem", (SslMode::Require, true)),
            ("db.example/a?sslmode=require", (SslMode::Require, false)),
            (
                "db.example/a?sslmode=require&sslrootcert=system",
                (SslMode::Require, true),
            ),
            ("db.example/a?sslmode=disable", (SslMode::Disable, false)),
        ] {
            let parsed = parse(&format!("postgres://{address}"));
            assert_eq!(
                (parsed.config.get_ssl_mode(), parsed.verifies),
                expected,
                "{address}"
            );
        }
    }

    #[test]
    fn a_mistake_is_named_and_no_part_of_a_password_is() {
        for (address, words) in [
            ("u:secret@secret@host/a", "write @ as %40"),
            ("u:secret/secret@host/a", "write @ as %40"),
            ("u:secret?secret@host/a", "write @ as %40"),
            ("host/a?password=secret@secret", "write @ as %40"),
            ("host/a?password=secret&secret=1", "write @ as %40"),
            ("u:secret/a", "option `port`"),
            ("u:secret@host/a?leese=1", "unknown option `leese`"),
            ("u:secret@host/a?lease=NaN", "lease must be from"),
            ("u:secret@host/a?ledger=yes", "ledger must be on or off"),
            ("u:secret@host/a?sslmode=on", "sslmode must be"),
        ] {
            let error = DatabaseAddress::parse(&format!("postgres://{address}"))
                .err()
                .unwrap()
                .to_string();
            assert!(
                error.contains(words) && !error.contains("secret"),
                "{address}: {error}"
            );
        }
    }
}
