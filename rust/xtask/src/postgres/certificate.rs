//! A throwaway certificate authority, and a certificate for `localhost` that it has signed.

use super::account::ServerAccount;
use crate::error::Result;
use crate::{files, process, tools};

pub const ROOT: &str = "root.crt";

/// A file, because LibreSSL and older OpenSSLs cannot take extensions as arguments.
const EXTENSIONS: &str = "\
[req]
distinguished_name = name
[name]
[root]
basicConstraints = critical, CA:TRUE
keyUsage = critical, keyCertSign
subjectKeyIdentifier = hash
[server]
basicConstraints = critical, CA:FALSE
extendedKeyUsage = serverAuth
subjectAltName = DNS:localhost
authorityKeyIdentifier = keyid
";

const STEPS: [&str; 5] = [
    "ecparam -name prime256v1 -genkey -noout -out root.key",
    "req -config tls.cnf -new -x509 -sha256 -days 30 -extensions root -key root.key \
     -subj /CN=throwaway-root -out root.crt",
    "ecparam -name prime256v1 -genkey -noout -out data/server.key",
    "req -config tls.cnf -new -sha256 -key data/server.key -subj /CN=localhost -out server.csr",
    "x509 -req -sha256 -days 30 -extfile tls.cnf -extensions server -in server.csr \
     -CA root.crt -CAkey root.key -set_serial 2 -out data/server.crt",
];

/// Writes [`ROOT`] into the account's folder, and the server's files where PostgreSQL looks for them.
pub fn issue(account: &ServerAccount) -> Result<()> {
    tools::require("openssl")?;
    files::write(&account.folder().join("tls.cnf"), EXTENSIONS)?;
    for step in STEPS {
        let mut openssl = account.command("openssl");
        openssl.args(step.split(' '));
        process::run_quietly(openssl)?;
    }
    // PostgreSQL refuses a key that others can read.
    #[cfg(unix)]
    {
        let mut chmod = account.command("chmod");
        chmod.args(["600", "data/server.key"]);
        process::run_quietly(chmod)?;
    }
    Ok(())
}
