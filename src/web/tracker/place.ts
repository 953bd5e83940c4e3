import { useQuery } from "@tanstack/preact-query"
import { createContext } from "preact"
import { useContext, useEffect } from "preact/hooks"
import type { User } from "../../schemas/chaotic/accounts.js"
import type { Project } from "../../schemas/chaotic/projects.js"
import type { Team } from "../../schemas/chaotic/teams.js"
import { call } from "./call.js"
import { useRead } from "./queries.js"

export interface Reach {
  readonly me: User
  readonly teams: ReadonlyArray<Team>
  readonly projects: ReadonlyArray<Project>
}

/** The person who is logged in, with all their teams and projects. */
export const useReach = () =>
  useQuery({
    queryKey: ["reach"],
    queryFn: async (): Promise<Reach> => {
      const [me, { items: teams }] = await Promise.all([call("accounts.me", {}), call("teams.list", {})])
      const pages = await Promise.all(teams.map(({ id }) => call("projects.list", { team: id })))
      return { me, teams, projects: pages.flatMap(({ items }) => items) }
    }
  })

export interface Place extends Reach {
  readonly project: Project
  readonly choose: (projectId: string) => void
}

export const PlaceContext = createContext<Place | undefined>(undefined)

export const usePlace = () => {
  const place = useContext(PlaceContext)
  if (place === undefined) throw new Error("There is no current project outside the workspace.")
  return place
}

/** Makes the project of what is shown the current one, as when a link leads to another project's issue. */
export const useProjectOf = (projectId: string | null | undefined) => {
  const { choose } = usePlace()
  useEffect(() => {
    if (projectId) choose(projectId)
  }, [projectId])
}

/** Everyone who can be assigned an issue. */
export const usePeople = () => {
  const members = useRead("teams.members", {}).data?.items ?? []
  const agents = useRead("agents.list", {}).data?.items ?? []
  return [
    ...members.map(({ user_id, user_name }) => ({ id: user_id, name: user_name ?? "Unknown" })),
    ...agents.map(({ id, name }) => ({ id, name }))
  ]
}

/** Listed and not asked for as `current`, which would start a sprint in a project that uses none. */
export const useActiveSprint = () => useRead("sprints.list", { status: "active" })
