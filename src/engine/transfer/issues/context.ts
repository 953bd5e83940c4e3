import { randomUUID } from "node:crypto"
import * as Effect from "effect/Effect"
import { fold } from "../../../schemas/chaotic/names.js"
import type { Project } from "../../../schemas/chaotic/projects.js"
import type { Source } from "../../../schemas/chaotic/transfer.js"
import { labelsOf } from "../../labels/labels.js"
import type { Tx } from "../../Tx.js"
import { insertAll, type Row } from "../bulk.js"
import { derivedId, type Remarks } from "../merge.js"
import { makePeople } from "../people.js"
import type { KeyedComment } from "./baseline.js"

/** What every step of one import of another tracker's issues works with. */
export const makeIssueImport = Effect.fnUntraced(function* (
  tx: Tx,
  project: Project,
  source: Source,
  remarks: Remarks
) {
  const people = yield* makePeople(tx, project.team_id)
  const labelIds = new Map((yield* labelsOf(tx, project.team_id)).map(({ id, name }) => [fold(name), id]))
  const newLabels: Array<Row> = []

  const labelId = (name: string) => {
    const known = labelIds.get(fold(name))
    if (known) return known
    const id = randomUUID()
    labelIds.set(fold(name), id)
    newLabels.push({ id, team_id: project.team_id, name, created_at: tx.now })
    return id
  }

  return {
    tx,
    project,
    source,
    remarks,
    people,
    labelId,
    /** Writes the people and labels that have been named for the first time. */
    saveNames: Effect.zipRight(
      people.save,
      Effect.suspend(() => insertAll(tx, "labels", newLabels.splice(0)))
    )
  }
})

export type IssueImport = Effect.Effect.Success<ReturnType<typeof makeIssueImport>>

export const commentRow = ({ tx, people }: IssueImport, issueId: string, comment: KeyedComment) => ({
  id: derivedId(issueId, comment.key),
  issue_id: issueId,
  author_id: people.idOf(comment.author ?? "Unknown"),
  created_at: comment.created_at ?? tx.now,
  updated_at: comment.created_at ?? tx.now,
  content: comment.content
})
