import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { statuses } from "../../../schemas/chaotic/enums.js"
import { styled } from "../../../schemas/view.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { command } from "../../kernel/Command.js"
import { Arg } from "../../kernel/Param.js"
import { done, when } from "../shared.js"
import { identifier, leaseFlag } from "./params.js"
import { did } from "./views.js"

export const claim = command({
  summary: "Take an issue and start it; claiming it again renews the lease",
  example: "chaotic issue start APP-12 --lease 30m",
  params: { issue: identifier, lease_seconds: leaseFlag },
  run: (input) => call("issues.claim", input),
  text: ({ renewed, identifier, title, lease_expires_at }) =>
    done(
      renewed ? "Renewed" : "Claimed",
      `${renewed ? "your claim on " : ""}${identifier} until ${when(lease_expires_at)}: ${title}`
    )
})

export const close = command({
  summary: "Mark issues as done",
  example: "chaotic issue close APP-12",
  params: { issues: identifier.repeated({ atLeastOnce: true }) },
  run: ({ issues }) =>
    Effect.forEach(issues, (issue) => {
      const closing = call("issues.move", { issue, status: "done" })
      // One refusal does not stop the others, and alone it is the command's own failure.
      return Effect.map(issues.length > 1 ? Effect.either(closing) : Effect.map(closing, Either.right), (outcome) => ({
        issue,
        outcome
      }))
    }),
  json: ([first, ...others]) => {
    if (first === undefined || others.length === 0) return first && Either.merge(first.outcome)
    const results = [first, ...others].map(({ issue, outcome }) =>
      Either.match(outcome, {
        onRight: ({ identifier, id }) => ({ identifier, id, success: true }),
        onLeft: ({ message, code, hint }) => ({ identifier: issue, success: false, error: message, code, hint })
      })
    )
    return { results }
  },
  text: (results) =>
    results.map(({ issue, outcome }) =>
      Either.match(outcome, {
        onRight: did("Closed"),
        onLeft: ({ message }) => styled("red", `Not closed ${issue}: ${message}`)
      })
    ),
  exitCode: (results) => (results.every(({ outcome }) => Either.isRight(outcome)) ? 0 : 1)
})

export const wontfix = command({
  summary: "Cancel an issue",
  example: "chaotic issue wontfix APP-12",
  params: { issue: identifier },
  run: ({ issue }) => call("issues.move", { issue, status: "canceled" }),
  text: did("Canceled")
})

export const move = command({
  summary: "Move an issue to a status",
  example: "chaotic issue move APP-12 in_review",
  params: { issue: identifier, status: Arg.choice("status", "The new status", statuses) },
  run: (input) => call("issues.move", input),
  text: ({ identifier, status }) => done("Moved", `${identifier} to ${status}`)
})

export const duplicate = command({
  summary: "Cancel an issue as a duplicate of another",
  example: "chaotic issue duplicate APP-12 APP-7",
  params: { issue: Arg.text("duplicate", "The issue to cancel"), original: Arg.text("original", "The issue to keep") },
  run: (input) => call("issues.markDuplicate", input),
  text: ({ identifier }, { original }) => done("Canceled", `${identifier} as a duplicate of ${original.toUpperCase()}`)
})
