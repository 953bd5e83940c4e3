import { once } from "node:events"
import { createServer } from "node:http"
import { buffer } from "node:stream/consumers"
import { onTestFinished } from "vitest"
import { makeGate, Refusal, refuseIf } from "./gate.js"
import { makeSite } from "./site.js"

/** A shwarm server on loopback, until the test ends. It starts with one node, `goal`. */
export const startShwarm = async (generation: "review" | "status" = "review") => {
  const requests = []
  const stored = new Map()
  /** `faults` are used up one a POST: a `Refusal`, a proxy's "page", or "cut" to work and then drop half the answer. */
  const control = { faults: [], skewMillis: 0, password: undefined }
  const now = () => Date.now() + control.skewMillis
  const gate = makeGate(now)
  const site = makeSite(generation, () => origin)

  const handle = async (request, fault) => {
    const { method, url, headers, bytes } = request
    refuseIf(control.password && headers.authorization !== `Basic ${btoa(control.password)}`, 401, "staging")
    refuseIf(headers["shwarm-version"] !== "0", 400, "unsupported_version")
    const key = await gate.verify(request)
    if (method === "GET") return site.route({ ...request, key })
    refuseIf(!headers["idempotency-key"] || headers["content-type"] !== "application/json", 400, "bad_request")
    refuseIf(bytes.length > 256 * 1024, 413, "payload_too_large")
    if (fault instanceof Refusal) throw fault
    const id = `${key?.keyid} ${headers["idempotency-key"]}`
    const fingerprint = `${url} ${bytes}`
    if (!stored.has(id)) stored.set(id, { fingerprint, answer: site.route({ ...request, key }) })
    refuseIf(stored.get(id).fingerprint !== fingerprint, 409, "idempotency_conflict")
    return stored.get(id).answer
  }

  const server = createServer(async (incoming, response) => {
    const { method, headers } = incoming
    const url = new URL(incoming.url, origin)
    const bytes = await buffer(incoming)
    const query = Object.fromEntries(url.searchParams)
    const request = {
      method,
      url,
      headers,
      bytes,
      query,
      path: url.pathname,
      body: bytes.length ? JSON.parse(bytes) : undefined
    }
    requests.push(request)
    const fault = method === "POST" ? control.faults.shift() : undefined
    if (fault === "page") return response.end("<html>Sign in</html>")
    const answer = await handle(request, fault).catch((refusal) => {
      if (!(refusal instanceof Refusal)) throw refusal
      const { status, error, details } = refusal
      response.statusCode = status
      if (error === "staging") response.setHeader("www-authenticate", "Basic")
      const message = error.replaceAll("_", " ")
      return query.format === "text" && !headers.signature
        ? `${status} ${error}: ${message}\n`
        : { error, message, ...details }
    })
    const text = typeof answer === "string" ? answer : JSON.stringify(answer)
    response.setHeader("date", new Date(now()).toUTCString()).setHeader("content-length", Buffer.byteLength(text))
    if (fault === "cut") response.write(text.slice(0, 5), () => response.destroy())
    else response.end(text)
  }).listen(0, "127.0.0.1")
  await once(server, "listening")
  onTestFinished(() => void server.close().closeAllConnections())
  const origin = `http://127.0.0.1:${server.address().port}`

  return {
    ...site,
    origin,
    control,
    requests,
    issueKey: gate.issue,
    goal: site.addNode("goal"),
    /** The bodies of the POSTs so far. */
    posted: () => requests.flatMap(({ body }) => body ?? [])
  }
}
