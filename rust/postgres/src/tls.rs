//! How a connection is encrypted, and whom it trusts.

use std::path::Path;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::PostgresError;
use crate::address::DatabaseAddress;

pub(crate) fn connector(address: &DatabaseAddress) -> Result<MakeRustlsConnect, PostgresError> {
    #[allow(
        deprecated,
        reason = "the post-quantum provider is a large C library, which every platform would have to build"
    )]
    let provider = Arc::new(crypto::ring::default_provider());
    let unverified = Arc::new(AnyCertificate(provider.signature_verification_algorithms));
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    let builder = match address.verifies {
        true => builder.with_root_certificates(roots(address.root_certificates.as_deref())?),
        false => builder
            .dangerous()
            .with_custom_certificate_verifier(unverified),
    };
    Ok(MakeRustlsConnect::new(builder.with_no_client_auth()))
}

fn roots(file: Option<&Path>) -> Result<RootCertStore, PostgresError> {
    let mut roots = RootCertStore::empty();
    let Some(file) = file else {
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        return Ok(roots);
    };
    let bad = |cause: String| PostgresError::BadCertificates {
        file: file.display().to_string(),
        cause,
    };
    let certificates = CertificateDer::pem_file_iter(file).map_err(|it| bad(it.to_string()))?;
    match roots.add_parsable_certificates(certificates.flatten()) {
        (0, _) => Err(bad("it has none in the PEM format".into())),
        _ => Ok(roots),
    }
}

/// What PostgreSQL means by `sslmode=require`: encrypted, but the server may be anyone.
#[derive(Debug)]
struct AnyCertificate(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
