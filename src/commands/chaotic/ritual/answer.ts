import * as Effect from "effect/Effect"
import type { Outcome } from "../../../schemas/chaotic/attestations.js"
import { notInLimbo } from "../../../schemas/chaotic/gateErrors.js"
import { editWithChecks } from "../../../services/chaotic/checks/close.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { confirm, Input } from "../../../services/Input.js"
import { command } from "../../kernel/Command.js"
import { Flag } from "../../kernel/Param.js"
import { done } from "../shared.js"
import { ritualName, ticketFlag } from "./params.js"
import { outcomeView } from "./views.js"

const target = { ritual: ritualName, issue: ticketFlag }

const told =
  (verb: string) =>
  ({ outcome }: { readonly outcome: Outcome }, { ritual }: { readonly ritual: string }) => [
    done(verb, `${ritual} for ${outcome.subject}`),
    outcomeView(outcome)
  ]

interface Noted {
  readonly ritual: string
  readonly issue?: string
  readonly note?: string
}

/** A person at a terminal is asked for a note that turns out to be required. */
const withNote =
  <A, E extends { readonly _tag: string }, R>(send: (input: Noted) => Effect.Effect<A, E, R>) =>
  (input: Noted) =>
    Effect.flatMap(Input, ({ canAsk, ask }) =>
      Effect.catchIf(
        send(input),
        (error) => canAsk && "code" in error && error.code === "note_required",
        () => Effect.flatMap(ask("Note: "), (note) => send({ ...input, note }))
      )
    )

export const attest = command({
  summary: "State that a ritual has been done",
  example: 'chaotic ritual attest write-docs --ticket APP-12 --note "Added docs/login.md"',
  params: { ...target, note: Flag.longText("--note, --notes", "What was done") },
  run: withNote((input) => editWithChecks("attestations.attest", input)),
  text: told("Attested")
})

export const complete = command({
  summary: "Complete a gate, which only a person can",
  example: 'chaotic ritual complete sign-off --ticket APP-12 --note "Looks right"',
  params: { ...target, note: Flag.longText("--note", "What was done") },
  run: withNote((input) => call("attestations.complete", input)),
  text: told("Completed")
})

export const approve = command({
  summary: "Approve an attested review, which only a person can",
  example: "chaotic ritual approve design-review --ticket APP-12",
  params: target,
  run: (input) => call("attestations.approve", input),
  text: told("Approved")
})

export const reject = command({
  summary: "Say no to a review or a gate, and wake whoever is waiting",
  example: 'chaotic ritual reject design-review --ticket APP-12 --note "Keep the old API"',
  params: { ...target, note: Flag.longText("--note", "Why, and what to change").prompted() },
  run: (input) => call("attestations.reject", input),
  text: ({ outcome }, { ritual }) => done("Rejected", `${ritual} for ${outcome.subject}`)
})

export const forceClear = command({
  summary: "End limbo whatever is pending, or cancel the claim or close that waits on an issue",
  example: "chaotic ritual force-clear --yes",
  params: { issue: ticketFlag },
  run: ({ issue }) =>
    Effect.gen(function* () {
      if (issue !== undefined) {
        const { id, identifier } = yield* call("issues.get", { issue })
        yield* confirm(`Cancel what is waiting on the rituals of ${identifier}?`)
        return yield* call("attestations.forceClearIssue", { issue: id })
      }
      const { in_limbo, pending_rituals } = yield* call("attestations.ofSprint", {})
      if (!in_limbo) return { message: notInLimbo().message, next_sprint_name: null }
      yield* confirm(`End the sprint without ${pending_rituals.map(({ name }) => name).join(", ")}?`)
      return yield* call("attestations.forceClearSprint", {})
    }),
  text: ({ message }) => message
})
