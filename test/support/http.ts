import * as Effect from "effect/Effect"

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
  const isJson = response.headers.get("content-type")?.includes("json")
  return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined }
}

export const ask = (...args: Parameters<typeof request>) => Effect.promise(() => request(...args))
