import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Schedule from "effect/Schedule"

export interface SmtpSettings {
  readonly host: string
  readonly port: number
  readonly from: string
  readonly user: string | undefined
  readonly password: Redacted.Redacted
}

export interface Mail {
  readonly to: string
  readonly subject: string
  readonly text: string
}

class MailError extends Data.TaggedError("MailError")<{
  readonly message: string
  readonly isPermanent: boolean
}> {}

const isLoopback = (host: string) => /^(localhost|127(\.\d+){3}|::1)$/i.test(host)

/** Mail holds invitations, so it leaves this machine encrypted or not at all. */
export const transportOptions = ({ host, port, user, password }: SmtpSettings) => ({
  host,
  port,
  secure: port === 465,
  requireTLS: !isLoopback(host),
  // A local relay's certificate is rarely one that can be checked.
  ignoreTLS: isLoopback(host),
  auth: user === undefined ? undefined : { user, pass: Redacted.value(password) },
  connectionTimeout: 15_000,
  socketTimeout: 30_000
})

/** Gives a function that sends plain text, and outlasts a passing failure. */
export const smtpSender = Effect.fnUntraced(function* (settings: SmtpSettings) {
  const { createTransport } = yield* Effect.promise(() => import("nodemailer"))
  const transport = createTransport(transportOptions(settings))
  return ({ to, ...mail }: Mail) =>
    Effect.tryPromise({
      // As a string, the address would be parsed, and could name several people.
      try: () => transport.sendMail({ from: settings.from, to: { name: "", address: to }, ...mail }),
      catch: (cause) => {
        const { message, responseCode = 0 } = cause as Error & { readonly responseCode?: number }
        return new MailError({ message, isPermanent: responseCode >= 500 })
      }
    }).pipe(
      Effect.retry({
        until: ({ isPermanent }) => isPermanent,
        schedule: Schedule.fromDelays("2 seconds", "30 seconds")
      })
    )
})
