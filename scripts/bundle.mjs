// Builds each command in package.json's `bin` as one bundle, and a small launcher that runs it with a code cache.
import { execFileSync } from "node:child_process"
import { createHash } from "node:crypto"
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { devNull } from "node:os"
import { build } from "esbuild"
import { bundleWeb } from "./bundleWeb.mjs"

const manifest = JSON.parse(readFileSync("package.json", "utf8"))

/** Swaps the imports that match, when they come from a matching file, for the given source. */
const replace = (name, { imports, from, contents }) => ({
  name,
  setup(plugin) {
    plugin.onResolve({ filter: imports }, ({ importer }) =>
      from.test(importer) ? { path: name, namespace: name } : null
    )
    plugin.onLoad({ filter: /./, namespace: name }, () => ({ contents, resolveDir: "." }))
  }
})

/** Edits one library file as it is bundled, and fails the build if the text to change has gone. */
const patch = (file, text, replacement) => ({
  name: `patch ${text}`,
  setup(plugin) {
    plugin.onLoad({ filter: file }, ({ path }) => {
      const source = readFileSync(path, "utf8")
      const contents = source.replace(text, replacement)
      if (contents === source) throw new Error(`${path} no longer holds ${text}`)
      return { contents }
    })
  }
})

const plugins = [
  // Reading a stack makes V8 index every line of the bundle, only to learn how a frame will be named in a trace.
  patch(/effect.dist.esm.Utils\.js$/, "new Error().stack", '"effect_internal_function"'),
  // Each of these three makes Node load built-in modules, several milliseconds' worth, that most runs never use.
  patch(/effect.dist.esm.internal.logger\.js$/, 'typeof process.stdout === "object"', "false"),
  patch(/effect.dist.esm.internal.clock\.js$/, 'typeof performance === "undefined"', "true"),
  replace("https-on-demand", {
    imports: /^node:https$/,
    from: /platform-node.dist.esm.internal.httpClient\.js$/,
    contents: `export const request = (...args) => require("https").request(...args)
      export function Agent(options) { return new (require("https").Agent)(options) }`
  }),
  // A span, a scope and a look-up in Effect's Cache for each statement cost more than running most of them. No command
  // traces, and neither driver needs a scope to run a statement.
  patch(
    /@effect.sql.dist.esm.internal.statement\.js$/,
    'this.withConnection("execute", (connection, sql, params) => connection.execute(sql, params, this.transformRows))',
    `Effect.withFiberRuntime(({ currentContext }) => {
      const execute = (connection) => connection.execute(...this.compile(), this.transformRows)
      const transaction = currentContext.unsafeMap.get("@effect/sql/SqlClient/TransactionConnection")
      return transaction ? execute(transaction[0]) : Effect.flatMap(this.acquirer, execute)
    })`
  ),
  replace("plain-statement-cache", {
    imports: /^effect\/Cache$/,
    from: /sql-sqlite-node/,
    contents: `import * as Effect from "effect/Effect"
      export const make = ({ lookup }) => Effect.sync(() => {
        const prepared = new Map()
        const prepare = (sql) => Effect.tap(lookup(sql), (statement) => {
          if (prepared.size >= 1000) prepared.clear()
          prepared.set(sql, Effect.succeed(statement))
        })
        return { get: (sql) => prepared.get(sql) ?? prepare(sql) }
      })`
  }),
  // SqlError takes one helper from a module that also builds two schema classes.
  replace("error-without-schemas", {
    imports: /^@effect\/platform\/Error$/,
    from: /@effect.sql.dist.esm.SqlError\.js$/,
    contents: `import * as Data from "effect/Data"
      export const TypeIdError = (typeId, tag) => class extends Data.TaggedError(tag) { [typeId] = typeId }`
  }),
  // Every @effect/cli option imports the wizard's prompts and three config-file parsers, which no command of ours reaches.
  replace("no-wizard", {
    imports: /^\.\/(prompt(\/\w+)?|files)\.js$/,
    from: /@effect[\\/]cli[\\/]/,
    contents: "module.exports = {}"
  }),
  // npm 12 runs no install script unasked, and better-sqlite3 12 needs one. Version 13 does not, but needs Node 22.
  replace("sqlite-for-this-node", {
    imports: /^better-sqlite3$/,
    from: /[\\/]/,
    contents: `module.exports = function (...args) {
      const isNew = Number.parseInt(process.versions.node) >= 22
      return new (isNew ? require("better-sqlite3-prebuilt") : require("better-sqlite3"))(...args)
    }`
  }),
  // `bindings` finds the addon from its caller's file name, which bundling changes.
  replace("sqlite-addon", {
    imports: /^bindings$/,
    from: /better-sqlite3/,
    contents: `module.exports = () => require("better-sqlite3/build/Release/better_sqlite3.node")`
  })
]

const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  minify: true,
  write: false,
  legalComments: "none",
  logLevel: "warning"
}

rmSync("dist/completions", { recursive: true, force: true })
mkdirSync("dist/completions", { recursive: true })
await bundleWeb()
for (const [name, launcherPath] of Object.entries(manifest.bin)) {
  const bundled = await build({
    ...common,
    entryPoints: [`src/bin/${name}.ts`],
    minify: !process.env.WORKGATE_READABLE_BUNDLE,
    plugins,
    // Large, and only for commands that run long: in the bundle they would be read on every start.
    external: [
      "*.node",
      "better-sqlite3-prebuilt",
      "pg",
      "ws",
      "nodemailer",
      "yaml",
      "csv-parse",
      "csv-stringify",
      "@streamparser/json",
      "bcrypt",
      "pg-cursor",
      "pg-connection-string",
      "@modelcontextprotocol/sdk"
    ],
    supported: { "dynamic-import": false },
    banner: { js: '(function(module,require,__filename,__dirname){"use strict";' },
    footer: { js: "})" }
  })
  // The launcher reads Latin-1, which is quickest; esbuild leaves other characters only in regular expressions.
  const source = bundled.outputFiles[0].text.replace(
    /[\u0080-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`
  )
  const bundle = { file: `${name}.bundle.js`, hash: createHash("sha256").update(source).digest("hex").slice(0, 16) }
  const launcher = await build({
    ...common,
    entryPoints: ["src/bin/launch.ts"],
    define: { BUNDLE: JSON.stringify(bundle) },
    banner: { js: "#!/usr/bin/env node" }
  })
  writeFileSync(`dist/${bundle.file}`, source)
  writeFileSync(launcherPath, launcher.outputFiles[0].text, { mode: 0o755 })
  for (const shell of ["bash", "zsh", "fish"]) {
    const options = { env: { XDG_CACHE_HOME: devNull }, maxBuffer: Infinity }
    const { script } = JSON.parse(
      execFileSync(process.execPath, [launcherPath, "completions", shell, "--json"], options)
    )
    writeFileSync(`dist/completions/${name}.${shell}`, script)
  }
}
