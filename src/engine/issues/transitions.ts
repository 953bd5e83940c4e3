import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import { loadProject } from "../projects/projects.js"
import type { Tx } from "../Tx.js"
import type { IssueRow } from "./lookup.js"

/** The project's rules for entering a status. Creating and updating both pass through here. */
export const checkEntering = Effect.fnUntraced(function* (
  tx: Tx,
  issue: Pick<IssueRow, "project_id" | "identifier" | "status" | "estimate">
) {
  if (issue.status !== "in_progress" || issue.estimate !== null || tx.caller.isInteractive) return
  if ((yield* loadProject(tx, issue.project_id)).require_estimate_on_claim) {
    return yield* new Refused({
      code: "estimate_required",
      message: "This project requires an estimate before work starts.",
      hint: `Set one with: chaotic issue update ${issue.identifier} --estimate <points>`
    })
  }
})
