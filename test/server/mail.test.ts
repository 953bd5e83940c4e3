import { once } from "node:events"
import { text } from "node:stream/consumers"
import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import * as Redacted from "effect/Redacted"
import { SMTPServer } from "smtp-server"
import { smtpSender, transportOptions } from "../../src/server/smtp.js"
import { makeWorld, serveEngine } from "../support/backings.js"
import { ask } from "../support/http.js"

/** A mail server with no TLS, which wants a login and knows nobody named Gone. */
const mailServer = Effect.gen(function* () {
  const received = yield* Queue.unbounded()
  const server = new SMTPServer({
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    allowInsecureAuth: true,
    onAuth: ({ password }, _, done) => done(password === "hunter2" ? null : new Error("No"), { user: "tracker" }),
    onRcptTo: ({ address }, _, done) => done(address.startsWith("gone") ? new Error("No such user") : null),
    onData: async (stream, { envelope }, done) => {
      const message = (await text(stream)).replaceAll("=\r\n", "")
      Queue.unsafeOffer(received, { to: envelope.rcptTo.map(({ address }) => address), message })
      done()
    }
  })
  yield* Effect.acquireRelease(
    Effect.promise(() => once(server.listen(0, "127.0.0.1"), "listening")),
    () => Effect.sync(() => server.close())
  )
  const login = { user: "tracker", password: Redacted.make("hunter2") }
  return { received, smtp: { host: "127.0.0.1", port: server.server.address().port, from: "t@example.com", ...login } }
})

it.scopedLive("an invitation is mailed with its link, and its token is returned all the same", () =>
  Effect.gen(function* () {
    const { smtp, received } = yield* mailServer
    const { engine, team, ownerKey } = yield* makeWorld("embedded")
    const origin = yield* serveEngine(engine, { smtp, baseUrl: "https://tracker.example.com" })
    const asking = { credential: ownerKey, body: { email: "bo@example.com" } }
    const { body } = yield* ask(origin, `POST /api/teams/${team.id}/invitations`, asking)
    expect(yield* received.take).toEqual({
      to: ["bo@example.com"],
      message: expect.stringContaining(`https://tracker.example.com/invite/${body.token}`)
    })
  })
)

it.scopedLive("two servers mail a gate request once to each admin, and a failure is an event", () =>
  Effect.gen(function* () {
    const { smtp, received } = yield* mailServer
    const { engine, owner, person, agent, issue } = yield* makeWorld("embedded")
    for (const name of ["Bo", "Gone"]) yield* person(name, "admin")
    yield* owner.call("rituals.create", {
      name: "sign-off",
      prompt: "Look",
      trigger: "ticket_close",
      approval_mode: "gate"
    })
    yield* issue("Ship\r\nBcc: eve@example.com")
    let { scope, cursor } = yield* owner.call("events.open", { kind: "issue", name: "APP-1" })

    // Stopping the servers lets the mail that is under way go out.
    yield* Effect.gen(function* () {
      for (const _ of [1, 2]) yield* serveEngine(engine, { smtp, log: () => Effect.void })
      yield* Effect.flip((yield* agent("bot")).call("issues.move", { issue: "APP-1", status: "done" }))
      for (let failure = null; !failure; ) {
        const next = yield* owner.call("events.next", { scope, cursor, wait_ms: 25_000 })
        cursor = next.cursor
        failure = next.events.find(({ activity_type }) => activity_type === "email_delivery_failed")
        if (failure) expect(failure.new_value).toContain("gone@example.com")
      }
    }).pipe(Effect.scoped)
    expect([...(yield* received.takeAll)]).toEqual([
      { to: ["bo@example.com"], message: expect.stringContaining("Subject: Gate pending: sign-off on APP-1") }
    ])
  })
)

it.scopedLive("mail that leaves the machine needs TLS, and a refused login is not retried", () =>
  Effect.gen(function* () {
    const { smtp } = yield* mailServer
    expect(transportOptions({ ...smtp, host: "smtp.example.com" })).toMatchObject({
      requireTLS: true,
      ignoreTLS: false
    })
    const send = yield* smtpSender({ ...smtp, password: Redacted.make("wrong") })
    expect((yield* Effect.flip(send({ to: "bo@example.com", subject: "s", text: "t" }))).isPermanent).toBe(true)
  })
)
