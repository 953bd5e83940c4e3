import * as Effect from "effect/Effect"
import { statuses } from "../../../schemas/chaotic/enums.js"
import { editWithChecks } from "../../../services/chaotic/checks/close.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { command } from "../../kernel/Command.js"
import { Arg } from "../../kernel/Param.js"
import { done, when } from "../shared.js"
import { forEachIssue, perIssue } from "./each.js"
import { attestFlag, identifier, leaseFlag, notesOf } from "./params.js"
import { did } from "./views.js"

export const claim = command({
  summary: "Take an issue and start it; claiming it again renews the lease",
  example: "chaotic issue start APP-12 --lease 30m",
  params: { issue: identifier, lease_seconds: leaseFlag, attest: attestFlag },
  run: ({ attest, ...input }) => call("issues.claim", { ...input, attest: notesOf(attest) }),
  text: ({ renewed, identifier, title, lease_expires_at }) =>
    done(
      renewed ? "Renewed" : "Claimed",
      `${renewed ? "your claim on " : ""}${identifier} until ${when(lease_expires_at)}: ${title}`
    )
})

const closed = perIssue(did("Closed"), "Not closed")

export const close = command({
  summary: "Mark issues as done, running any checks that they owe",
  example: "chaotic issue close APP-12",
  params: { issues: identifier.repeated({ atLeastOnce: true }), attest: attestFlag },
  run: ({ issues, attest }) =>
    Effect.gen(function* () {
      const closing = (issue: string) =>
        editWithChecks("issues.move", { issue, status: "done", attest: notesOf(attest) })
      const [first = "", ...others] = issues
      // Alone, a refusal is the command's own failure.
      return others.length === 0 ? yield* closing(first) : yield* forEachIssue(issues, closing)
    }),
  json: (result) => ("id" in result ? result : closed.json(result)),
  text: (result) => ("id" in result ? did("Closed")(result) : closed.text(result)),
  exitCode: (result) => ("id" in result ? 0 : closed.exitCode(result))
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
  run: (input) => editWithChecks("issues.move", input),
  text: ({ identifier, status }) => done("Moved", `${identifier} to ${status}`)
})

export const duplicate = command({
  summary: "Cancel an issue as a duplicate of another",
  example: "chaotic issue duplicate APP-12 APP-7",
  params: { issue: Arg.text("duplicate", "The issue to cancel"), original: Arg.text("original", "The issue to keep") },
  run: (input) => call("issues.markDuplicate", input),
  text: ({ identifier }, { original }) => done("Canceled", `${identifier} as a duplicate of ${original.toUpperCase()}`)
})
