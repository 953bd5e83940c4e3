import { type Happening, recordEvent } from "../events/record.js"
import type { Tx } from "../Tx.js"
import type { SprintRow } from "./sprints.js"

export const recordSprintEvent = (tx: Tx, { id, name, team_id, project_id }: SprintRow, happening: Happening) =>
  recordEvent(tx, tx.caller.id, { team_id, project_id, sprint_id: id, sprint_name: name, ...happening })
