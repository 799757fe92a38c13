use std::{
    io::{BufRead, BufReader},
    net::TcpListener,
    path::PathBuf,
    process::Command,
    sync::Arc,
};

use rustls::{
    ServerConfig, ServerConnection, StreamOwned,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};

use super::*;

fn serve(installation: &Installation) -> (u16, PathBuf) {
    let body = feed("Quiz");
    serve_answer(installation, format!("Content-Length: {}\r\n\r\n{body}", body.len()).into())
}

/// Serves headers and a body under a new self-signed certificate for 127.0.0.1, and hangs up with
/// no `close_notify`. Gives the port and the certificate.
fn serve_answer(installation: &Installation, answer: Vec<u8>) -> (u16, PathBuf) {
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=hall \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE \
        -keyout key.pem -out certificate.pem";
    let mut openssl = Command::new("openssl");
    Output::of(openssl.args(request.split(' ')).current_dir(installation.path(""))).succeeds();
    let (certificate, key) = (installation.path("certificate.pem"), installation.path("key.pem"));
    let chain = vec![CertificateDer::from_pem_file(&certificate).unwrap()];
    #[expect(deprecated, reason = "the product uses ring too")]
    let config = ServerConfig::builder().with_no_client_auth();
    let config = config.with_single_cert(chain, PrivateKeyDer::from_pem_file(key).unwrap());
    let config = Arc::new(config.unwrap());

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let mut tls = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream);
            BufReader::new(&mut tls).lines().map_while(Result::ok).find(String::is_empty);
            let _ =
                tls.write_all(&[b"HTTP/1.1 200 OK\r\nConnection: close\r\n", &*answer].concat());
        }
    });
    (port, certificate)
}

#[test]
fn a_certificate_must_be_trusted_and_name_the_host() {
    let installation = Installation::new();
    let (port, certificate) = serve(&installation);
    let stranger = Installation::new();
    let (_, strangers) = serve(&stranger);
    let crawl = |url: String, trusted: &PathBuf| {
        installation.site("hall", &url, "");
        let mut command = installation.command_within(MEGABYTES, &["crawl", "--now", NOW]);
        Output::of(command.env("SSL_CERT_FILE", trusted).env_remove("SSL_CERT_DIR"))
    };
    crawl(format!("https://127.0.0.1:{port}/"), &strangers).exits(1).says("is not trusted");
    crawl(format!("https://localhost:{port}/"), &certificate).exits(1).says("not valid for name");
    crawl(format!("webcal://localhost:{port}/"), &certificate).exits(1).says("is not trusted");
    crawl(format!("https://127.0.0.1:{port}/"), &certificate).succeeds();
    assert_eq!(titles(&installation), ["Quiz"]);
}

#[test]
fn certificates_are_needed_only_for_tls() {
    let (server, installation) = (Server::start(), Installation::new());
    installation.site("plain", &server.page("/", feed("Quiz")), "");
    installation.site("secure", &format!("https://127.0.0.1:{}/", serve(&installation).0), "");
    let crawl = |site| {
        let mut command = installation.command(&["crawl", site, "--now", NOW]);
        let none = installation.write("none.pem", "");
        Output::of(command.env("SSL_CERT_FILE", none).env_remove("SSL_CERT_DIR"))
    };
    crawl("plain").succeeds();
    crawl("secure").exits(1).says("install ca-certificates");
}

#[test]
fn hanging_up_ends_an_answer_that_states_no_length_and_cuts_off_one_that_does() {
    let crawl = |head: &str| {
        let installation = Installation::new();
        let answer = format!("{head}\r\n{}", feed("Quiz"));
        let (port, certificate) = serve_answer(&installation, answer.into());
        installation.site("hall", &format!("https://127.0.0.1:{port}/"), "retries = 0");
        let mut command = installation.command(&["crawl", "--now", NOW]);
        Output::of(command.env("SSL_CERT_FILE", certificate).env_remove("SSL_CERT_DIR"))
    };
    crawl("").succeeds();
    crawl("Content-Length: 5000\r\n").exits(1).says("cut off");
}
