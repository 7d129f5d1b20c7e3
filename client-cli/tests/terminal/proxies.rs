//! Playing from behind a proxy. The server's name exists only for the proxy.

use crate::hosting::{make_certificates, serve_tunnel};
use crate::pty::{Machine, Pty};
use race2048_tests::{ANY_PORT, TestServer};
use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};

/// `ada:secret`.
const CREDENTIALS: &str = "Basic YWRhOnNlY3JldA==";

/// It asks for a password, takes everyone to one place, and like most proxies forwards no upgrade.
struct Proxy {
    url: String,
    /// The method and target of each request.
    requests: Arc<Mutex<Vec<String>>>,
}

impl Proxy {
    async fn to(server: SocketAddr) -> Self {
        let listener = TcpListener::bind(ANY_PORT).await.unwrap();
        let proxy =
            Self { url: format!("http://ada:secret@{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = proxy.requests.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(relay(BufReader::new(stream), server, requests.clone()));
            }
        });
        proxy
    }

    fn run(&self, machine: &Machine, variable: &str, arguments: &str) -> Pty {
        let mut command = machine.game(arguments);
        command.env(variable, &self.url);
        Pty::spawn(command)
    }

    fn has_seen(&self, start: &str) -> bool {
        self.requests.lock().unwrap().iter().any(|request| request.starts_with(start))
    }
}

async fn relay(mut client: BufReader<TcpStream>, server: SocketAddr, seen: Arc<Mutex<Vec<String>>>) -> io::Result<()> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") && client.read_line(&mut head).await? > 0 {}
    seen.lock().unwrap().extend(head.lines().next().map(str::to_owned));
    if !head.contains(CREDENTIALS) {
        return client.write_all(b"HTTP/1.1 407 Proxy Authentication Required\r\n\r\n").await;
    }
    let mut server = TcpStream::connect(server).await?;
    if head.starts_with("CONNECT") {
        client.write_all(b"HTTP/1.1 200 Connection established\r\n\r\n").await?;
    } else {
        let kept = head.split_inclusive('\n').filter(|line| !line.to_lowercase().starts_with("upgrade"));
        server.write_all(kept.collect::<String>().as_bytes()).await?;
    }
    copy_bidirectional(&mut client, &mut server).await.map(drop)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_plain_server_is_reached_through_http_proxy_or_all_proxy() {
    let (server, machine) = (TestServer::start(&[]), Machine::new());
    for variable in ["http_proxy", "ALL_PROXY"] {
        let proxy = Proxy::to(server.address()).await;
        proxy.run(&machine, variable, "host --server race.test").see("http://race.test:2048/r/");
        assert!(proxy.run(&machine, variable, "top --server race.test").exit().1.contains("Nobody has played"));
        assert!(proxy.has_seen("CONNECT race.test:2048 ") && proxy.has_seen("GET http://race.test:2048/api/"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_secure_server_is_reached_through_https_proxy_and_still_verified() {
    let (server, machine, front) = (TestServer::start(&[]), Machine::new(), TcpListener::bind(ANY_PORT).await.unwrap());
    let (home, proxy) = (machine.0.path(), Proxy::to(front.local_addr().unwrap()).await);
    make_certificates(home);
    std::fs::write(home.join("named"), "").unwrap();
    tokio::spawn(serve_tunnel(front, home.to_owned(), server.address().to_string()));
    let run = |words: &str| proxy.run(&machine, "HTTPS_PROXY", &format!("{words} --server https://race.test"));
    let trust = format!("--ca-cert {}", home.join("ca.pem").display());
    run(&format!("host {trust}")).see("https://race.test/r/");
    assert!(run(&format!("top {trust}")).exit().1.contains("Nobody has played"));
    assert!(proxy.has_seen("CONNECT race.test:443 "));
    let (code, complaint) = run("top").exit();
    assert!(code != 0 && complaint.contains("through the proxy 127.0.0.1:") && !complaint.contains("secret"));
    assert!(complaint.contains("--ca-cert"), "{complaint}");
}

#[tokio::test(flavor = "multi_thread")]
async fn loopback_and_the_embedded_server_never_see_the_proxy() {
    let (server, machine) = (TestServer::start(&[]), Machine::new());
    let proxy = Proxy::to(server.address()).await;
    proxy.run(&machine, "ALL_PROXY", "host").see("/r/");
    let top = format!("top --server localhost:{}", server.address().port());
    assert_eq!(proxy.run(&machine, "ALL_PROXY", &top).exit().0, 0);
    assert!(!proxy.has_seen(""));
}
