//! `host --share`, against a stand-in for cloudflared. The real service is never used.

use crate::pty::{Machine, Pty};
use race2048_tests::{ANY_PORT, eventually};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{ServerConfig, crypto};

/// How cloudflared behaves after announcing its link, on a network without UDP and for a user with a config file.
const QUICK_TUNNEL: &str = r#"
config="$HOME/config.yml" protocol=quic
while [ $# -gt 0 ]; do
    case $1 in --config) config=$2 ;; --protocol) protocol=$2 ;; --url) url=$2 ;; esac
    shift
done
[ -f "$config" ] && read -r _ url < "$config"
echo "$url" > "$HOME/published"
if [ "$protocol" = http2 ]; then
    /bin/sleep 2
    echo 'INF Registered tunnel connection connIndex=0 protocol=http2' >&2
    /bin/sleep 5
    : > "$HOME/named"
else
    echo 'ERR Failed to dial a quic connection' >&2
fi
exec /bin/sleep 120
"#;

/// Writes `ca.pem`, and the `cert.pem` and `key.pem` that it signs for localhost and race.test.
pub fn make_certificates(folder: &Path) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, "test authority");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let certificate = CertificateParams::new(["localhost", "race.test"].map(str::to_owned))
        .unwrap()
        .signed_by(&key, &authority)
        .unwrap();
    for (name, text) in [("ca.pem", authority.pem()), ("cert.pem", certificate.pem()), ("key.pem", key.serialize_pem())]
    {
        std::fs::write(folder.join(name), text).unwrap();
    }
}

/// Runs the game with a `cloudflared` that notes its process, and then runs `script`.
fn with_cloudflared(machine: &Machine, script: &str, words: &str) -> Pty {
    let (home, program) = (machine.0.path(), machine.0.path().join("cloudflared"));
    // Written by another process, because one that this process has open for writing cannot be run.
    let text = format!("#!/bin/sh\necho $$ > \"$HOME/started\"\n{script}");
    assert!(
        std::process::Command::new("sh")
            .args(["-c", r#"printf %s "$0" > "$1""#, &text])
            .arg(&program)
            .status()
            .unwrap()
            .success()
    );
    std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = machine.game(words);
    command.env("PATH", home);
    Pty::spawn(command)
}

/// The far end of the tunnel: https on one side, the host's server on the other.
pub async fn serve_tunnel(listener: TcpListener, folder: std::path::PathBuf, server: String) {
    let (certificate, key) =
        (CertificateDer::from_pem_file(folder.join("cert.pem")), PrivateKeyDer::from_pem_file(folder.join("key.pem")));
    #[allow(deprecated, reason = "the client uses the same provider")]
    let config = ServerConfig::builder_with_provider(Arc::new(crypto::ring::default_provider()))
        .with_safe_default_protocol_versions();
    let config =
        config.unwrap().with_no_client_auth().with_single_cert(vec![certificate.unwrap()], key.unwrap()).unwrap();
    let acceptor = TlsAcceptor::from(Arc::new(config));
    while let Ok((stream, _)) = listener.accept().await {
        // Whoever asks too soon is told that there is no such name, and remembers it.
        if !folder.join("named").exists() {
            return;
        }
        let (acceptor, server) = (acceptor.clone(), server.clone());
        tokio::spawn(async move {
            tokio::io::copy_bidirectional(&mut acceptor.accept(stream).await?, &mut TcpStream::connect(server).await?)
                .await
        });
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_shared_link_is_shown_once_its_name_exists_and_the_tunnel_ends_with_the_game() {
    let (machine, listener) = (Machine::new(), TcpListener::bind(ANY_PORT).await.unwrap());
    let (home, public) = (machine.0.path(), format!("https://localhost:{}", listener.local_addr().unwrap().port()));
    make_certificates(home);
    let log = format!(
        "INF Thank you for trying this. See the terms (https://localhost:1/terms/) and https://localhost:1/docs\n\
         INF +-------+\nINF |  Your quick Tunnel has been created! Visit it at (it may take some time to be reachable):  |\n\
         INF |  {public}    |\nINF +-------+"
    );
    let trust = format!("--ca-cert {}", home.join("ca.pem").display());
    std::fs::write(home.join("config.yml"), "url: http://localhost:1\n").unwrap();
    let script = format!("echo '{log}' >&2{QUICK_TUNNEL}");
    let mut ada = with_cloudflared(&machine, &script, &format!("host --countdown 0 {trust}"));
    let local = ada.link();
    assert!(!home.join("started").exists(), "it must not start unasked");

    ada.see("s share online").keys("s").see("Opening a tunnel").see(&local);
    let note = |name| std::fs::read_to_string(home.join(name)).unwrap_or_default();
    eventually("it starts", async || note("published").ends_with('\n')).await;
    let (process, server) = (note("started"), local.split("/r/").next().unwrap());
    assert_eq!(note("published").trim(), server, "the user's own service was published");

    tokio::spawn(serve_tunnel(listener, home.to_owned(), server.replace("http://", "")));
    let link = ada.see(&public).link();
    assert!(home.join("named").exists(), "the link was shown before its name existed");
    let (code, complaint) = Machine::new().run(&format!("join {link}")).exit();
    assert!(code != 0 && complaint.contains("--ca-cert"), "{complaint}");
    let mut bo = machine.run(&format!("join {link} {trust}"));
    bo.see("Scores tied").keys("ry");
    ada.see("You win!").keys("\x03").exit();
    let state =
        || std::process::Command::new("ps").args(["-o", "stat=", "-p", process.trim()]).output().unwrap().stdout;
    eventually("the tunnel ends", async || matches!(state().first(), None | Some(b'Z'))).await;
}

#[test]
fn a_missing_or_failing_cloudflared_is_explained() {
    let machine = Machine::new();
    let mut command = machine.game("host --share");
    command.env("PATH", machine.0.path());
    let (code, complaint) = Pty::spawn(command).exit();
    assert!(code != 0 && complaint.contains("cloudflared/releases"), "{complaint}");
    let mut ada =
        with_cloudflared(&machine, "echo 'ERR no route to the edge\nINF Tunnel server stopped' >&2", "host --share");
    ada.see("cloudflared stopped: ERR no route to the edge").see("s share online").link();
}
