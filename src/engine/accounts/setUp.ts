import * as Effect from "effect/Effect"
import { Forbidden } from "../../schemas/chaotic/errors.js"
import { suggestKey } from "../../schemas/chaotic/names.js"
import { addProject, projectsOf } from "../projects/projects.js"
import { readSetting, writeSetting } from "../rows.js"
import type { InputTo, Steps } from "../Tx.js"
import { addTeam, teamsOf } from "../teams/teams.js"
import { identify } from "./identify.js"
import { addPerson, localOwnersEmail } from "./users.js"

export const setUp = ({ session, asNobody }: Steps, input: InputTo<"accounts", "setUp">) =>
  asNobody("write", (db) =>
    Effect.gen(function* () {
      if (!session.asOwner) return yield* new Forbidden({ code: "forbidden", message: "Only a local store is set up." })
      const ownerId =
        (yield* readSetting(db, "owner_id")) ?? (yield* addPerson(db, { name: input.owner, email: localOwnersEmail }))
      const tx = { ...db, session, caller: yield* identify(db, { asOwner: true }) }

      const teams = yield* teamsOf(tx)
      const projects = (yield* Effect.forEach(teams, (team) => projectsOf(tx, team.id))).flat()
      // Several first runs in one folder can all start before any has saved the folder's choice.
      const memo = input.folder && session.team === undefined ? `project_of:${input.folder}` : undefined
      const current = session.project ?? (memo && (yield* readSetting(db, memo)))
      const matches = projects.filter(({ id, key }) => (input.key ? key === input.key : id === current))
      const existing = matches.find(({ team_id }) => team_id === session.team) ?? matches[0]
      const team =
        teams.find(({ id }) => id === (existing?.team_id ?? session.team)) ??
        teams[0] ??
        (yield* addTeam(tx, ownerId, {
          name: "Local",
          key: suggestKey("Local", yield* db.sql<{ key: string }>`select key from teams`)
        }))
      const project =
        existing ??
        (yield* addProject(tx, team.id, { name: input.name, key: input.key ?? suggestKey(input.name, projects) }))
      if (memo) yield* writeSetting(db, memo, project.id)
      return { team, project, created: existing === undefined }
    })
  )
