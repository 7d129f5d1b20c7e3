// The second half of `build`: from the folder of generated glue to `page/generated` and `server/assets`.

import zopfli from "@gfx/zopfli";
import { build } from "esbuild";
import { transform } from "lightningcss";
import { compile } from "json-schema-to-typescript";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";

const [glue, generated, assets] = [process.argv[2], "page/generated", "../server/assets"];
const OLDEST_BROWSERS = Object.entries({ chrome: 100, firefox: 100, safari: 16 });
const FEATURES = ["bulk-memory", "nontrapping-float-to-int", "sign-ext", "reference-types", "multivalue"];

const schema = JSON.parse(readFileSync(`${glue}/types.json`, "utf8"));
const options = {
  additionalProperties: false,
  bannerComment: "// Generated from the Rust types by web/build.",
  maxItems: 4,
};
writeFileSync(`${generated}/types.d.ts`, await compile({ ...schema, title: "Crossing" }, "Crossing", options));

for (const [module, level] of [
  ["core", "-Oz"],
  ["local", "-Oz"],
  ["search", "-O3"],
]) {
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  execFileSync("node_modules/.bin/wasm-opt", [
    level,
    "--one-caller-inline-max-function-size=0",
    "--converge",
    "--strip-debug",
    "--strip-producers",
    ...features,
    `${glue}/${module}_bg.wasm`,
    "-o",
    `${generated}/${module}_bg.wasm`,
  ]);
  for (const ending of ["js", "d.ts"]) copyFileSync(`${glue}/${module}.${ending}`, `${generated}/${module}.${ending}`);
}

/** esbuild leaves `light-dark()` as it is, and these browsers lack it. */
function lowerCss({ path }) {
  const targets = Object.fromEntries(OLDEST_BROWSERS.map(([name, version]) => [name, version << 16]));
  return { contents: transform({ filename: path, code: readFileSync(path), targets }).code, loader: "css" };
}

rmSync(assets, { recursive: true, force: true });
/** @type {import("esbuild").BuildOptions} */
const common = {
  outdir: assets,
  publicPath: "/assets",
  entryNames: "[name]-[hash]",
  loader: { ".wasm": "file", ".svg": "copy" },
  target: ["es2022", ...OLDEST_BROWSERS.map(([name, version]) => name + version)],
  format: "esm",
  bundle: true,
  minify: true,
  plugins: [{ name: "lower-css", setup: (esbuild) => esbuild.onLoad({ filter: /styles.*\.css$/ }, lowerCss) }],
};
await build({ ...common, entryPoints: ["page/worker.js"] });
const worker = readdirSync(assets).find((name) => name.startsWith("worker-"));
await build({
  ...common,
  entryPoints: ["page/main.js", "page/style.css", "page/icon.svg"],
  define: { WORKER_ADDRESS: JSON.stringify(`/assets/${worker}`) },
  splitting: true,
});
const names = readdirSync(assets);
const hashed = (_, plain) => `/assets/${names.find((name) => name.replace(/-\w+\./, ".") === plain)}`;
writeFileSync(`${assets}/index.html`, readFileSync("page/index.html", "utf8").replace(/{{(.+?)}}/g, hashed));

// Browsers accept Brotli only over https and from localhost.
for (const name of names) {
  const bytes = readFileSync(`${assets}/${name}`);
  writeFileSync(`${assets}/${name}.br`, brotliCompressSync(bytes));
  writeFileSync(`${assets}/${name}.gz`, await zopfli.gzipAsync(bytes, { numiterations: 8 }));
}
