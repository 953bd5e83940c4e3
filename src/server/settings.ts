import { isIP } from "node:net"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { badSetting } from "../schemas/chaotic/storeLocation.js"
import { withoutEndSlashes } from "../schemas/chaotic/wire.js"
import { type LogLevel, logLevels } from "./log.js"

export type Variables = Readonly<Record<string, string | undefined>>

/** The server's settings, under the original's names. One that is empty counts as not set. */
export const readSettings = Effect.fnUntraced(function* (env: Variables, fromFile: Variables = {}) {
  // Some shells export the machine's name as HOST, which must not open the server to the network.
  const variables: Variables = { ...env, HOST: isIP(env.HOST ?? "") ? env.HOST : undefined, ...fromFile }
  const text = (name: string) => variables[name]?.trim() || undefined
  const list = (name: string) =>
    text(name)
      ?.split(/[\s,]+/)
      .filter(Boolean) ?? []
  const checked = <A>(name: string, expected: string, read: (value: string) => A | undefined) => {
    const value = text(name)
    return value === undefined
      ? Effect.succeed(undefined)
      : Effect.mapError(Effect.fromNullable(read(value)), () => badSetting(name, expected))
  }
  const whole = (name: string, min: number, max: number) =>
    checked(name, `a whole number from ${min} to ${max}`, (value) =>
      /^-?\d+$/.test(value) && Number(value) >= min && Number(value) <= max ? Number(value) : undefined
    )
  const minutesInAYear = 366 * 1440
  const seconds = (name: string, min = 1) =>
    Effect.map(whole(name, min, minutesInAYear), (minutes) => minutes && minutes * 60)
  const flag = (name: string) =>
    checked(name, "true or false", (value) =>
      /^(true|yes|on|1)$/i.test(value) ? true : /^(false|no|off|0)$/i.test(value) ? false : undefined
    )
  const webUrl = (value: string) => (/^https?:\/\//i.test(value) && URL.canParse(value) ? new URL(value) : undefined)

  const baseUrl = yield* checked("APP_BASE_URL", "a URL such as https://tracker.example.com", webUrl)
  const origins = list("CORS_ORIGINS").map(webUrl)
  if (origins.includes(undefined)) {
    return yield* badSetting(
      "CORS_ORIGINS",
      "a list of origins such as https://app.example.com; * would let any page in"
    )
  }
  const smtpHost = text("SMTP_HOST")
  const from = text("SMTP_FROM") ?? text("SMTP_USER")
  if (smtpHost && !from?.includes("@")) return yield* badSetting("SMTP_FROM", "an e-mail address when SMTP_HOST is set")

  return {
    host: text("HOST"),
    port: yield* whole("PORT", 0, 65_535),
    databaseUrl: text("DATABASE_URL"),
    baseUrl: baseUrl && withoutEndSlashes(baseUrl.href),
    allowedHosts: [...list("ALLOWED_HOSTS"), ...(baseUrl ? [baseUrl.hostname] : [])],
    allowedOrigins: [...origins, baseUrl].flatMap((url) => url?.origin ?? []),
    trustProxy: yield* flag("TRUST_PROXY"),
    logLevel: yield* checked("LOG_LEVEL", `one of ${logLevels.join(", ")}`, (value): LogLevel | undefined =>
      /^(debug|trace)$/i.test(value) ? "info" : logLevels.find((level) => value.toLowerCase().startsWith(level))
    ),
    engine: {
      openSignup: yield* flag("OPEN_SIGNUP"),
      defaultLeaseSeconds: yield* seconds("DEFAULT_LEASE_MINUTES"),
      intentTtlSeconds: yield* seconds("INTENT_TTL_MINUTES", -minutesInAYear),
      tokenSeconds: yield* seconds("ACCESS_TOKEN_EXPIRE_MINUTES")
    },
    smtp:
      smtpHost && from
        ? {
            host: smtpHost,
            port: (yield* whole("SMTP_PORT", 1, 65_535)) ?? 587,
            from,
            user: text("SMTP_USER"),
            password: Redacted.make(variables.SMTP_PASSWORD ?? "")
          }
        : undefined
  }
})

export type Settings = Effect.Effect.Success<ReturnType<typeof readSettings>>
