import { once } from "node:events"
import { createServer } from "node:http"
import * as Effect from "effect/Effect"
import { onTestFinished } from "vitest"

export interface Asking {
  credential?: string
  /** Sent as JSON, unless it is a string. */
  body?: unknown
  headers?: Record<string, string>
}

/** One request, such as `GET /api/teams`, and its whole answer. */
export const request = async (origin: string, line: string, { credential, body, headers }: Asking = {}) => {
  const [method, path] = line.split(" ")
  const response = await fetch(origin + path, {
    method,
    headers: {
      "content-type": "application/json",
      ...(credential && { authorization: `Bearer ${credential}` }),
      ...headers
    },
    body: body === undefined || typeof body === "string" ? body : JSON.stringify(body)
  })
  const text = await response.text()
  const isJson = /json\b/.test(response.headers.get("content-type") ?? "")
  return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined }
}

export const ask = (...args: Parameters<typeof request>) => Effect.promise(() => request(...args))

/** A stand-in server that lasts for the test. Resolves to its origin. */
export const serving = async (answer) => {
  const server = createServer(answer).listen(0, "127.0.0.1")
  onTestFinished(() => void server.close())
  await once(server, "listening")
  return `http://127.0.0.1:${server.address().port}`
}

/** For a server that must be told its port before it starts. */
export const freePort = async () => {
  const probe = createServer().listen(0, "127.0.0.1")
  await once(probe, "listening")
  const { port } = probe.address()
  await once(probe.close(), "close")
  return port
}
