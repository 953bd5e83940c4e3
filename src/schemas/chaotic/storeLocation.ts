import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { UsageError } from "../usage.js"

/** A SQLite file (or `:memory:`), or a PostgreSQL database. */
export type StoreLocation = { readonly path: string } | { readonly databaseUrl: Redacted.Redacted }

// No message repeats the value, which may hold a password.
export const badSetting = (name: string, expected: string) =>
  new UsageError({ code: "bad_setting", message: `${name} must be ${expected}.` })

/** Takes the original's spellings too, which name a Python driver. */
export const readDatabaseUrl = (name: string, url: string): Effect.Effect<StoreLocation, UsageError> => {
  const [, scheme = "", rest = ""] = /^(\w+)(?:\+\w+)?:\/\/(.*)$/.exec(url.trim()) ?? []
  if (/^postgres(ql)?$/i.test(scheme)) return Effect.succeed({ databaseUrl: Redacted.make(`postgres://${rest}`) })
  if (/^sqlite$/i.test(scheme) && /^\/./.test(rest)) return Effect.succeed({ path: rest.slice(1) })
  return badSetting(name, "a URL such as postgres://user@host/database or sqlite:///path")
}
