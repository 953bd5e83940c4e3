import * as Effect from "effect/Effect"
import { ofAnotherTeam } from "../../schemas/chaotic/errors.js"
import { asReference } from "../access.js"
import { resolveProjectOfTeam } from "../projects/projects.js"
import { resolveSprint, resolveSprintId } from "../sprints/sprints.js"
import type { Tx } from "../Tx.js"

export const projectIdIn = (tx: Tx, teamId: string, ref: string | undefined) =>
  Effect.map(resolveProjectOfTeam(tx, teamId, ref), ({ id }) => id)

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

/** A project's document takes a sprint of that project; the whole team's takes any of the team's. */
export const sprintIdFor = Effect.fnUntraced(function* (
  tx: Tx,
  teamId: string,
  projectId: string | null,
  ref: string | null | undefined
) {
  if (projectId !== null) return yield* resolveSprintId(tx, projectId, ref)
  if (!ref || ref.toLowerCase() === "none") return ref === undefined ? undefined : null
  const sprint = yield* asReference(resolveSprint(tx, ref))
  return sprint.team_id === teamId ? sprint.id : yield* ofAnotherTeam(sprint.identifier)
})
