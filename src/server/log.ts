import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { isUuid } from "../schemas/chaotic/names.js"
import { harmlessJson } from "../services/draw.js"

export const logLevels = ["info", "warn", "error"] as const
export type LogLevel = (typeof logLevels)[number]

export type Log = (
  level: LogLevel,
  event: string,
  fields?: Readonly<Record<string, string | number | undefined>>
) => Effect.Effect<void>

/**
 * Headers, queries and bodies are never logged. Some paths hold a key or an invitation's token, though, and an error
 * can quote one. Every secret of ours is a long run of these characters, and nothing else is but an id.
 */
const withoutSecrets = (text: string) =>
  text.replace(/[\w%-]{32,}/g, (run) => (isUuid(run) ? run : "***")).replace(/\/\/[^/\s]*@/g, "//")

/** One JSON object a line, for the entries at or above a level. */
export const jsonLog =
  (least: LogLevel, write: (line: string) => Effect.Effect<unknown, unknown>): Log =>
  (level, event, fields = {}) =>
    logLevels.indexOf(level) < logLevels.indexOf(least)
      ? Effect.void
      : Effect.flatMap(Clock.currentTimeMillis, (now) => {
          const entry: Record<string, unknown> = { time: new Date(now).toISOString(), level, event }
          for (const [name, value] of Object.entries(fields)) {
            entry[name] = typeof value === "string" ? withoutSecrets(value) : value
          }
          return Effect.ignore(write(`${harmlessJson(entry)}\n`))
        })
