import type { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import type { TrackerError } from "../schemas/chaotic/errors.js"
import type { Log } from "./log.js"
import { addressOf } from "./request.js"

const levelOf = (status: number) => (status >= 500 ? "error" : status === 401 || status === 429 ? "warn" : "info")

/** Starts the clock on a request. The function that it gives logs how the request ended. */
export const requestLog = (log: Log, request: HttpServerRequest) => {
  const began = performance.now()
  const address = addressOf(request)
  return (status: number, error?: TrackerError) =>
    log(error?.code === "stopping" ? "info" : levelOf(status), "request", {
      method: request.method,
      path: request.url.split("?", 1)[0]?.slice(0, 300),
      status,
      ms: Math.round((performance.now() - began) * 10) / 10,
      address,
      code: error?.code,
      // Other messages can quote what the caller sent.
      error: error?._tag === "Unavailable" ? error.message : undefined
    })
}
