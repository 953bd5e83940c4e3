import * as Effect from "effect/Effect"
import type { Document } from "../../schemas/chaotic/documents.js"
import type { Project } from "../../schemas/chaotic/projects.js"
import type { Tx } from "../Tx.js"
import { recordDocumentEvent, recordEvent } from "./record.js"

/** One event ends every wait inside the project. A document can change projects, so its waiters need its own. */
export const recordProjectDeletion = Effect.fnUntraced(function* (tx: Tx, { id, team_id, key }: Project) {
  const documents = yield* tx.sql<Document>`
    select id, team_id, project_id, sprint_id, title, icon from documents where project_id = ${id}`
  for (const document of documents) yield* recordDocumentEvent(tx, document, { activity_type: "doc_deleted" })
  yield* recordEvent(tx, tx.caller.id, { team_id, project_id: id, activity_type: "project_deleted", old_value: key })
})

/** Nobody is left to read it, but it wakes the team's waiters, who then find that they are not in the team. */
export const recordTeamDeletion = (tx: Tx, team_id: string) =>
  recordEvent(tx, tx.caller.id, { team_id, activity_type: "team_deleted" })
