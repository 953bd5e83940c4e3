import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import { asReference } from "../access.js"
import { resolveProject } from "../projects/projects.js"
import type { Tx } from "../Tx.js"

/** The id of the named project, which must be the team's. */
export const projectIdIn = (tx: Tx, teamId: string, ref: string | undefined) =>
  resolveProject(tx, ref, teamId).pipe(
    Effect.filterOrFail(
      ({ team_id }) => team_id === teamId,
      ({ key }) => new Refused({ code: "other_team", message: `The project ${key} belongs to another team.` })
    ),
    Effect.map(({ id }) => id)
  )

/** The named project; else the current one, unless the whole team is asked for or there is none. */
export const chosenProjectId = (tx: Tx, teamId: string, ref: string | undefined, wholeTeam: boolean) =>
  ref === undefined && wholeTeam
    ? Effect.succeed(null)
    : asReference(projectIdIn(tx, teamId, ref)).pipe(
        Effect.catchIf(
          (error) => error._tag === "NotConfigured" && error.code === "no_project",
          () => Effect.succeed(null)
        )
      )
