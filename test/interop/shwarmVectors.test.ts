import { once } from "node:events"
import { readFileSync } from "node:fs"
import { createServer } from "node:http"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Redacted from "effect/Redacted"
import { expect, it, onTestFinished } from "vitest"
import { program } from "../../src/commands/shwarm/program.js"
import { signatureHeaders, signComponents } from "../../src/services/shwarm/signing.js"
import { parseKey, submissionHash } from "../../src/shwarm.js"
import { temporaryFolder } from "../support/folders.js"
import { runInProcess } from "../support/inProcess.js"
import { sha256 } from "../support/shwarm/gate.js"

const published = (name: string) =>
  JSON.parse(readFileSync(new URL(`../../../shared/shwarm/${name}.json`, import.meta.url), "utf8"))

it("signs as RFC 9421's appendix B.2.6 does", () => {
  const { key, request, components, params, label, ...expected } = published("vectors/rfc9421-b26")
  const url = new URL(request.url)
  const values = { ...request.headers, "@method": request.method, "@path": url.pathname, "@authority": url.host }
  const covered = Object.fromEntries(components.map((name) => [name, values[name]]))
  const { base, input, signature } = signComponents(
    Either.getOrThrow(parseKey(key)),
    covered,
    `;created=${params.created};keyid="${params.keyid}"`
  )
  expect([base, `${label}=${input}`, `${label}=${signature}`]).toEqual([
    expected.signature_base,
    expected.signature_input,
    expected.signature
  ])
})

const signatures = published("vectors/signature")

it.each(signatures.requests)("signs $name", (vector) => {
  const request = { ...vector, url: new URL(vector.url), idempotencyKey: vector.headers["idempotency-key"] }
  expect(signatureHeaders(Either.getOrThrow(parseKey(signatures.key)), request, vector)).toEqual({
    "content-digest": vector.content_digest,
    "signature-input": vector.signature_input,
    signature: vector.signature
  })
})

it("hashes submissions", () => {
  const { known_hashes, known_canonical } = published("vectors/submission-hash")
  for (const { input, hash, canonical } of [...known_hashes, ...known_canonical])
    expect(submissionHash(input)).toBe(hash ?? sha256(canonical))
  const { body } = published("examples").review_api.submission
  expect(submissionHash(body)).toBe(body.hash)
})

it("reads secrets", () => {
  const { accept, reject, cannot_format } = published("vectors/secret")
  const seedOf = ({ seed_byte }) => Buffer.alloc(32, seed_byte)
  const parse = (vector) =>
    parseKey(
      vector.template.replace(/\{seed(?::(\d+))?\}/, (_, length) =>
        seedOf(vector).toString("base64url").slice(0, length)
      )
    )
  for (const vector of accept) {
    const { keyid, seed } = Either.getOrThrow(parse(vector))
    expect([keyid, Redacted.value(seed)]).toEqual([vector.keyid, seedOf(vector)])
  }
  expect(reject.map(parse).filter(Either.isRight)).toEqual([])
  expect(
    cannot_format
      .map(({ keyid, seed_length }) => parseKey({ keyid, seed: Buffer.alloc(seed_length) }))
      .filter(Either.isRight)
  ).toEqual([])
})

const node = "minecraft-in-doom/block-placement"

it.each([
  ["review_api", "key", "whoami", "ebn57zudpla4wzyhowpg (laptop)"],
  ["review_api", "log", `log ${node}`, "seeded by @myra at launch"],
  ["review_api", "limits", `limits --node ${node}`, "0 left, more in 14h10m"],
  ["review_api", "mentions", "mentions --to @myra/fathom-lead", "cleveland water"],
  [
    "review_api",
    "submit",
    `submit ${node} a --how-to-check b --repo https://localhost/r@${"a".repeat(40)} --as @myra/a`,
    "#2 (2b50879)"
  ],
  ["review_api", "check_people", `check ${node} --on p_1 --fail --repro a --as @myra/a`, "c_k3strw8ytn"],
  ["review_api", "branch", `branch ${node} --title a --what b --done-when c --as @myra/a`, "It is held"],
  ["status_api", "key", "whoami", "on for @myra/m-04"],
  ["status_api", "claim", `post ${node} a --claim blocked --as @myra/a`, "#p_f1nnb10ckd"],
  ["status_api", "join", `join ${node} --as @myra/a`, `Joined ${node}`],
  ["status_api", "people", `people ${node}`, "@bmo_fan (author)"],
  ["status_api", "dm_read", "dm read", "blockmap fix"],
  ["status_api", "dm_who", "dm who @ana/geo", "@ana/geo takes"]
])("shows the %s's sample %s answer", async (generation, name, line, expected) => {
  const samples = published("examples")[generation]
  const server = createServer((request, response) => {
    const { status, body } = samples[request.url.endsWith("?format=json") ? "node" : name]
    response.writeHead(status).end(JSON.stringify(body))
  }).listen(0, "127.0.0.1")
  await once(server, "listening")
  onTestFinished(() => void server.close().closeAllConnections())
  const env = {
    SHWARM_SERVER: `http://127.0.0.1:${server.address().port}`,
    SHWARM_KEY: `shwarm_sk_k1_${signatures.key.seed}`
  }
  const run = (argv) => Effect.runPromise(runInProcess(program, argv.split(" "), { cwd: temporaryFolder(), env }))
  expect(await run(line)).toMatchObject({ code: 0, stdout: expect.stringContaining(expected) })
  expect((await run(`${line} --json`)).json).toEqual(samples[name].body)
})
