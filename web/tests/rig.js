// The real programs, and links to them that are slow or encrypted. Run `cargo build` first.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import net from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import tls from "node:tls";
import { stripVTControlCharacters } from "node:util";

const programs =
  process.env.PROGRAMS ?? join(process.env.CARGO_TARGET_DIR ?? join(import.meta.dirname, "../../target"), "debug");

/** The path of the first of these that is installed. */
export function findProgram(...names) {
  const paths = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const found = paths.find(existsSync);
  if (!found) throw new Error(`${names.join(" or ")} is not on the path`);
  return found;
}

/** `lan.test` is this machine too, but to the browser it is as insecure as any address on a local network. */
export function launchOptions() {
  const executablePath = process.env.CHROMIUM ?? findProgram("chromium");
  return { executablePath, args: ["--host-resolver-rules=MAP lan.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] };
}

export class Server {
  folder = mkdtempSync(join(tmpdir(), "race2048-"));
  port = 0;
  #closers = [];
  #silence = Promise.resolve();

  get origin() {
    return `http://127.0.0.1:${this.port}`;
  }

  async start() {
    const flags = ["--listen", `127.0.0.1:${this.port}`, "--data", join(this.folder, "data"), "--log", "warn"];
    this.process = spawn(join(programs, "race2048-server"), flags, { stdio: ["ignore", "pipe", "inherit"] });
    const [line] = await once(this.process.stdout, "data");
    this.port = Number(/listening on .*:(\d+)/.exec(line)[1]);
    return this;
  }

  async kill() {
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }

  async remove() {
    for (const close of this.#closers) await close();
    await this.kill();
    rmSync(this.folder, { recursive: true, maxRetries: 3 });
  }

  /** A way in that adds `roundTrip` milliseconds, and can be `secure`. Returns its origin. */
  async proxy({ roundTrip = 0, secure = false }) {
    const relay = (near) => {
      const far = net.connect(this.port, "127.0.0.1");
      for (const [from, to] of [
        [near, far],
        [far, near],
      ]) {
        from.setNoDelay(true).on("error", () => {});
        from.on("data", (bytes) => this.#silence.then(() => setTimeout(() => to.write(bytes), roundTrip / 2)));
        from.on("close", () => setTimeout(() => to.end(), roundTrip / 2));
      }
    };
    const proxy = secure ? tls.createServer(this.#certificate(), relay) : net.createServer(relay);
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    this.#closers.push(() => void proxy.close());
    return `${secure ? "https" : "http"}://lan.test:${proxy.address().port}`;
  }

  /** Holds all traffic through the proxies, without closing anything, until what it returns is called. */
  goSilent() {
    let resume;
    this.#silence = new Promise((resolve) => (resume = resolve));
    return resume;
  }

  /** The terminal client, in a pseudo-terminal. */
  terminal(words) {
    const env = {
      PATH: process.env.PATH,
      HOME: this.folder,
      TERM: "xterm",
      NO_COLOR: "1",
      RACE2048_LISTEN: "127.0.0.1:0",
    };
    const command = `stty cols 80 rows 24 && exec '${join(programs, "race2048")}' ${words}`;
    const child = spawn("script", ["-qfec", command, "/dev/null"], { env });
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    this.#closers.push(async () => child.kill("SIGKILL") && (await once(child, "exit")));
    return { type: (keys) => child.stdin.write(keys), output: () => stripVTControlCharacters(output) };
  }

  #certificate() {
    const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(this.folder, name));
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=lan.test".split(" ");
    execFileSync("openssl", [...request, "-keyout", key, "-out", cert], { stdio: "ignore" });
    return { key: readFileSync(key), cert: readFileSync(cert) };
  }
}
