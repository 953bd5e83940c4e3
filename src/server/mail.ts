import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import type { Engine } from "../engine/Engine.js"
import { type GateRequest, recordFailedMail, takeGateRequests } from "../engine/inbox/mail.js"
import { loadTeam } from "../engine/teams/teams.js"
import type { OutputOf } from "../schemas/chaotic/contract.js"
import { cleanUpWithin } from "../services/cleanUp.js"
import type { Log } from "./log.js"
import { type Mail, type SmtpSettings, smtpSender } from "./smtp.js"

type Invitation = OutputOf<"invitations.create">

const invitationMail = (baseUrl: string, team: string, { email, token, expires_at }: Invitation): Mail => ({
  to: email,
  subject: `You are invited to the team ${team}`,
  text: [
    `To join ${team}, open this link by ${expires_at.slice(0, 10)}:`,
    `${baseUrl}/invite/${token}`,
    `Or, with chaotic pointed at that server, sign up as ${email}:`,
    `chaotic auth signup --invitation ${token}`,
    "If you already have an account there:",
    `chaotic team accept-invite ${token}`
  ].join("\n\n")
})

const gateMail = (baseUrl: string, { email, title, body, identifier, issue_title }: GateRequest): Mail => ({
  to: email,
  subject: title,
  text: [`${identifier} waits on an admin: ${issue_title}`, body, `${baseUrl}/issue/${identifier}`].join("\n\n")
})

/**
 * Mails gate requests, whichever process raised them, while the scope lasts. It succeeds with the same engine, except
 * that it mails the invitations made through it. No request ever waits on the mail server.
 */
export const withMail = Effect.fnUntraced(function* (engine: Engine, smtp: SmtpSettings, baseUrl: string, log: Log) {
  const { asNobody, wakeups } = engine.stepsFor({})
  const send = yield* smtpSender(smtp)
  const few = yield* Effect.makeSemaphore(4)
  const underWay = yield* FiberSet.make()
  yield* Effect.addFinalizer(() => cleanUpWithin("5 seconds", FiberSet.awaitEmpty(underWay)))

  const post = (mail: Mail, onFailure: Effect.Effect<unknown, unknown> = Effect.void) => {
    const failed = (error: string) =>
      Effect.zipRight(log("error", "mail_failed", { to: mail.to, error }), Effect.ignore(onFailure))
    return few
      .withPermits(1)(send(mail))
      .pipe(
        Effect.onInterrupt(() => failed("The server stopped.")),
        Effect.matchEffect({
          onSuccess: () => log("info", "mail_sent", { to: mail.to }),
          onFailure: ({ message }) => failed(message)
        }),
        Effect.interruptible,
        FiberSet.run(underWay)
      )
  }

  const mailGateRequests = Effect.gen(function* () {
    const woken = yield* (yield* wakeups).register("any commit")
    for (const request of yield* Effect.orElseSucceed(asNobody("read", takeGateRequests), () => [])) {
      yield* post(
        gateMail(baseUrl, request),
        asNobody("write", (db) => recordFailedMail(db, request))
      )
    }
    yield* woken
  })
  yield* Effect.forkScoped(Effect.interruptible(Effect.forever(Effect.scoped(mailGateRequests))))

  const mailInvitation = (invitation: Invitation) =>
    asNobody("read", (db) => loadTeam(db, invitation.team_id)).pipe(
      Effect.flatMap(({ name }) => post(invitationMail(baseUrl, name, invitation))),
      Effect.ignore
    )

  const call: Engine["call"] = (session, name, ...rest) =>
    name === "invitations.create"
      ? Effect.tap(engine.call(session, name, ...rest), (invitation) => mailInvitation(invitation as Invitation))
      : engine.call(session, name, ...rest)
  return { ...engine, call }
})
