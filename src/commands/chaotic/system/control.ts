import * as Effect from "effect/Effect"
import * as Mailbox from "effect/Mailbox"
import * as Stream from "effect/Stream"
import { block, fields } from "../../../schemas/view.js"
import { findService, healthOf, installedService, startService } from "../../../services/chaotic/system/service.js"
import { findSupervisor } from "../../../services/chaotic/system/supervisors.js"
import { runTool, streamTool } from "../../../services/chaotic/system/tools.js"
import { Files } from "../../../services/Files.js"
import { Output } from "../../../services/Output.js"
import { command, streamingCommand } from "../../kernel/Command.js"
import { Flag } from "../../kernel/Param.js"
import { done } from "../shared.js"

export const start = command({
  summary: "Start the server, and wait until it is healthy",
  example: "chaotic system start",
  run: () =>
    Effect.gen(function* () {
      const { url } = yield* installedService
      const changed = !(yield* (yield* findSupervisor).isRunning)
      if (changed) yield* startService
      return { running: true, changed, url }
    }),
  text: ({ changed, url }) => (changed ? done("Started", `the server at ${url}`) : `Already running at ${url}`)
})

export const stop = command({
  summary: "Stop the server",
  example: "chaotic system stop",
  run: () =>
    Effect.gen(function* () {
      yield* installedService
      const supervisor = yield* findSupervisor
      const changed = yield* supervisor.isRunning
      // Even one that is not running may be about to be restarted.
      yield* supervisor.stop
      return { running: false, changed }
    }),
  text: ({ changed }) => (changed ? done("Stopped", "the server") : "The server is not running.")
})

export const status = command({
  summary: "Show whether the server is installed, running and healthy",
  example: "chaotic system status",
  run: () =>
    Effect.gen(function* () {
      const service = yield* findService
      if (service === undefined) return { installed: false as const }
      const { url, store, settings } = service
      const running = yield* (yield* findSupervisor).isRunning
      const health = running ? yield* healthOf(url) : undefined
      const files = yield* Files
      // Recent commits are in the write-ahead log.
      const parts = yield* Effect.forEach(store === null ? [] : [store, `${store}-wal`], files.stat)
      return {
        installed: true as const,
        running,
        healthy: health?.isHealthy ?? false,
        url,
        version: health?.version ?? null,
        store,
        store_bytes: store === null ? null : parts.reduce((bytes, part) => bytes + (part?.size ?? 0), 0),
        settings
      }
    }),
  text: (status) =>
    status.installed
      ? fields({
          State: status.running ? `running, ${status.healthy ? "healthy" : "not healthy"}` : "stopped",
          URL: status.url,
          Version: status.version,
          Store: status.store && `${status.store} (${((status.store_bytes ?? 0) / 1e6).toFixed(1)} MB)`,
          Settings: status.settings
        })
      : "No server is installed. Run: chaotic system install"
})

export const logs = streamingCommand({
  summary: "Show the server's log",
  example: "chaotic system logs --lines 200",
  params: {
    follow: Flag.boolean("-f, --follow", "Go on showing new lines"),
    lines: Flag.integer("-n, --lines", "Start with this many", { min: 0 }).default(50)
  },
  streams: false,
  endsOnSignal: true,
  run: ({ follow, lines }) =>
    Effect.gen(function* () {
      const output = yield* Output
      yield* installedService
      const reader = (yield* findSupervisor).logs(lines, follow)
      if (!follow) {
        const text = yield* runTool(reader)
        yield* output.isJson ? output.json(text.split("\n").filter(Boolean)) : output.print(text !== "" && block(text))
        return 0
      }
      const chunks = yield* Mailbox.make<Uint8Array>()
      const shown = Mailbox.toStream(chunks).pipe(
        Stream.decodeText(),
        Stream.splitLines,
        Stream.runForEachWhile((line) => (output.isJson ? output.jsonLine(line) : output.print(line)))
      )
      const reading = streamTool(reader, (chunk) => void chunks.unsafeOffer(chunk))
      return yield* Effect.raceFirst(reading, Effect.as(shown, 0))
    })
})
