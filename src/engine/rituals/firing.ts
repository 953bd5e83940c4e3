import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import { awaitsPerson, statusOf, triggerOf } from "../../schemas/chaotic/gateErrors.js"
import { editIssue } from "../issues/edit.js"
import { type IssueRow, loadIssue } from "../issues/lookup.js"
import { refuseEarlierPass } from "../issues/transitions.js"
import { update } from "../rows.js"
import type { Tx } from "../Tx.js"
import { peopleOf } from "../teams/people.js"
import { cancelIntent, type Intent, intentsOf, setBlockers } from "./intents.js"
import { issueOccasion } from "./occasion.js"
import { pendingOf } from "./standing.js"

/** Makes the change as its owner asked for it, under the rules that bind the owner. The log names whoever set it off. */
const fire = Effect.fnUntraced(function* (tx: Tx, issue: IssueRow, intent: Intent) {
  const { user_id: id, user_name: name } = intent
  if (!(yield* peopleOf(tx, [issue.team_id])).some((person) => person.id === id)) {
    return yield* new Refused({ code: "forbidden", message: `${name} is no longer in the team.` })
  }
  const caller = { ...tx.caller, id, name, isAgent: intent.user_is_agent === 1, isInteractive: false }
  const edit = {
    status: statusOf[intent.intent_type],
    assignee: intent.assignee_id ?? undefined,
    lease_seconds: intent.lease_seconds ?? undefined,
    estimate: intent.estimate ?? undefined
  }
  yield* editIssue({ ...tx, caller }, issue, edit, tx)
})

/** What the intent still waits for. The estimate that it carries counts as the issue's. */
export const pendingForIntent = Effect.fnUntraced(function* (tx: Tx, issue: IssueRow, intent: Intent) {
  const after = { ...issue, estimate: intent.estimate ?? issue.estimate }
  const occasion = yield* issueOccasion(tx, issue, { after, labels: { added: [], removed: [] } })
  return yield* pendingOf(tx, occasion, triggerOf[intent.intent_type])
})

/** Once a waiting close needs only people, or nothing, nobody who can see the checkout is asked again before it fires. */
export const recheckLastStep = Effect.fnUntraced(function* (tx: Tx, issue: IssueRow, justRunId?: string) {
  const close = (yield* intentsOf(tx, issue.id)).find(({ intent_type }) => intent_type === "close")
  if (close && (yield* pendingForIntent(tx, issue, close)).every(awaitsPerson)) {
    yield* refuseEarlierPass(tx, issue, justRunId)
  }
})

/**
 * After a ritual of the issue has moved on: fires each intent that has nothing left to wait for. One that another
 * rule stops is canceled, and this succeeds with that rule's refusal.
 */
export const settleIntents = Effect.fnUntraced(function* (tx: Tx, issueId: string) {
  let refusal: { readonly message: string; readonly hint?: string } | undefined
  for (const intent of yield* intentsOf(tx, issueId)) {
    const issue = yield* loadIssue(tx, issueId)
    const pending = yield* pendingForIntent(tx, issue, intent)
    if (pending.length > 0) {
      yield* update(tx, "intents", intent.id, { touched_at: tx.now })
      yield* setBlockers(tx, issue, intent.id, pending)
      continue
    }
    // An edit makes every check before its first write, so a refusal leaves nothing to undo.
    yield* Effect.catchTag(fire(tx, issue, intent), "Conflict", "Refused", (error) => {
      refusal = error
      return cancelIntent(tx, issue, intent, { new_value: `${intent.intent_type} refused: ${error.message}` })
    })
  }
  return refusal
})
