//! The recipes in `deploy` and the example bots, for real. CI runs these; CONTRIBUTING.md says what they need.

use crate::hosting::make_certificates;
use crate::pty::Machine;
use race2048_tests::{ANY_PORT, TestServer, eventually};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Longer than the minute after which nginx cuts a quiet socket.
const QUIET: Duration = Duration::from_secs(65);

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn output(command: &mut Command) -> String {
    let output = command.stderr(Stdio::inherit()).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

/// `start` gets the recipe with its addresses changed, the public port, and a folder that holds the certificates.
async fn check_recipe(file: &str, start: impl Fn(String, u16, &Path) -> Command) {
    let machine = Machine::new();
    let home = machine.0.path();
    make_certificates(home);
    // Held, but not listening, so that nothing else is given the port.
    let reservation = tokio::net::TcpSocket::new_v4().unwrap();
    reservation.set_reuseaddr(true).and_then(|()| reservation.bind(ANY_PORT)).unwrap();
    let port = reservation.local_addr().unwrap().port();
    let public = format!("https://localhost:{port}");

    let unit = std::fs::read_to_string(root().join("deploy/race2048.service"))
        .unwrap()
        .replace("https://example.org", &public);
    let flags = unit
        .lines()
        .find(|line| line.starts_with("ExecStart="))
        .unwrap()
        .split(' ')
        .skip_while(|word| *word != "--public-url");
    let server = TestServer::start(&flags.chain(["--guess-rate", "0.001:1"]).collect::<Vec<_>>());
    let recipe = std::fs::read_to_string(root().join("deploy").join(file))
        .unwrap()
        .replace("127.0.0.1:2048", &server.address().to_string());
    let log = std::fs::File::create(home.join("log")).unwrap();
    let _proxy = Running(start(recipe, port, home).env("HOME", home).stderr(log).spawn().unwrap());
    let status = |from: &str, path: &str| {
        let mut curl = Command::new("curl");
        curl.args(["-s", "-4", "--noproxy", "*", "-o", "/dev/null", "-w", "%{http_code}", "--interface", from]);
        output(
            curl.args(["-H", "X-Forwarded-For: 127.0.0.9", "--cacert"])
                .arg(home.join("ca.pem"))
                .arg(format!("{public}{path}")),
        )
    };
    eventually("the proxy answers", async || status("127.0.0.1", "/healthz") == "200").await;

    assert_eq!([status("127.0.0.1", "/"), status("127.0.0.1", "/metrics")], ["200", "403"]);
    let guesses = [(2, 0), (2, 1), (2, 2), (3, 2)]
        .map(|(from, code)| status(&format!("127.0.0.{from}"), &format!("/api/rooms/00000{code}")));
    assert_eq!(guesses, ["404", "404", "429", "404"], "limits must go by the client's own address");

    let trust = format!("--ca-cert {}", home.join("ca.pem").display());
    let mut ada = machine.run(&format!("host --server {public} --target 16 --countdown 0 {trust}"));
    let link = ada.link();
    assert!(link.starts_with(&public));
    // A second room, whose host sends nothing at all and relies on the server's pings.
    let script = "import ssl, sys, time, websockets.sync.client as ws
with ws.connect(sys.argv[1], ssl=ssl.create_default_context(cafile=sys.argv[2]), ping_interval=None, proxy=None) as socket:
    socket.send('{\"type\":\"hello\",\"protocol\":1,\"name\":\"quiet\"}'); socket.send('{\"type\":\"create\"}')
    socket.recv(); socket.recv(); time.sleep(int(sys.argv[3]))
    socket.send('{\"type\":\"ping\",\"at\":7}'); print(socket.recv())";
    let (start, mut python) = (Instant::now(), Command::new("python3"));
    python
        .args(["-c", script, &format!("wss://localhost:{port}/ws")])
        .arg(home.join("ca.pem"))
        .arg(QUIET.as_secs().to_string());
    assert!(output(&mut python).contains("pong") && start.elapsed() >= QUIET);
    assert!(!ada.written().contains("Reconnecting"));

    let mut bo = machine.run(&format!("join {link} {trust}"));
    bo.see("Scores tied").keys(&"asdw".repeat(15)).see("You win!");
    ada.see("reached 16 first");

    server.server.stop().await.unwrap();
    assert_eq!(status("127.0.0.1", "/r/K7QM2X"), "502");
    assert!(!std::fs::read_to_string(home.join("log")).unwrap().contains("K7QM2X"));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs nginx, curl and Python's websockets"]
async fn a_race_through_nginx() {
    check_recipe("nginx.conf", |recipe, port, home| {
        let site = recipe
            .replace("listen 443", &format!("listen 127.0.0.1:{port}"))
            .replace("listen 80", &format!("listen unix:{}", home.join("plain").display()))
            .replace("listen [::]", "# ")
            .replace("/etc/letsencrypt/live/example.org/fullchain.pem", "cert.pem")
            .replace("/etc/letsencrypt/live/example.org/privkey.pem", "key.pem");
        let folders =
            ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path .;")).concat();
        let whole = format!("daemon off; master_process off; pid pid; events {{}} http {{ {folders} {site} }}");
        std::fs::write(home.join("nginx.conf"), whole).unwrap();
        let mut nginx = Command::new("nginx");
        nginx.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(home);
        nginx
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Caddy, curl and Python's websockets"]
async fn a_race_through_caddy() {
    check_recipe("Caddyfile", |recipe, port, home| {
        let site =
            recipe.replace("example.org {", &format!("localhost:{port} {{\nbind 127.0.0.1\ntls cert.pem key.pem"));
        std::fs::write(home.join("Caddyfile"), site.replacen('{', "{\nadmin off\nauto_https off", 1)).unwrap();
        let mut caddy = Command::new("caddy");
        caddy.args(["run", "--adapter", "caddyfile", "--config", "Caddyfile"]).current_dir(home);
        caddy
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Python's websockets, and the examples built"]
async fn the_example_bots_race_the_server() {
    let server = TestServer::start(&[]);
    let mut python = Command::new("python3");
    let result: serde_json::Value =
        output(python.arg(root().join("examples/bot.py")).arg(format!("ws://{}/ws", server.address())))
            .parse()
            .unwrap();
    assert!(
        result["moves"].as_u64() > Some(30) && ["target", "score"].contains(&result["reason"].as_str().unwrap()),
        "{result}"
    );

    let example = Path::new(env!("CARGO_BIN_EXE_race2048")).with_file_name("examples/bot");
    assert_eq!(output(Command::new(example).arg(server.address().to_string())), "You win! You reached 512 first.\n");
}
