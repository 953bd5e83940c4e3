import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import type { NewApiKey } from "../../../schemas/chaotic/accounts.js"
import type { Agent } from "../../../schemas/chaotic/agents.js"
import type { AgentChoice } from "../../../schemas/chaotic/session.js"
import { type Api, path } from "./api.js"
import * as lookups from "./lookups.js"

/** Somewhere to keep one agent's key between runs. */
export interface AgentKeys {
  readonly read: (name: string) => Effect.Effect<string | undefined>
  readonly save: (name: string, key: string) => Effect.Effect<void>
}

const digest = (parts: ReadonlyArray<string | undefined>) =>
  Effect.map(
    Effect.promise(() => import("node:crypto")),
    ({ createHash }) => createHash("sha256").update(JSON.stringify(parts)).digest("hex")
  )

const newKey = Effect.fnUntraced(function* (api: Api, team: string, parentId: string, name: string) {
  const agents = path`/teams/${team}/agents`
  const findOldest = Effect.map(api.all<Agent>(agents), (all) =>
    all.findLast((agent) => agent.name === name && agent.parent_user_id === parentId)
  )
  let oldest = yield* findOldest
  if (oldest === undefined) {
    const made = yield* api.post<{ id: string; api_key: string }>(agents, { name })
    // Commands that start together each make one, and must all end up as the same.
    oldest = yield* findOldest
    if (oldest === undefined || oldest.id === made.id) return made.api_key
    yield* api.delete(path`/agents/${made.id}`)
  }
  return (yield* api.post<NewApiKey>(path`/agents/${oldest.id}/keys`)).key
})

/**
 * The original's server knows an agent only by its key, so acting as one means making the agent and a key for it.
 * Succeeds with the credential to use; `renew` replaces a saved key that the server no longer takes.
 */
export const credentialOfAgent = Effect.fnUntraced(function* (
  api: Api,
  choice: AgentChoice,
  options: { readonly url: string; readonly keys: AgentKeys | undefined; readonly renew: boolean }
) {
  const person = yield* api.me
  if (person.is_agent) return api.session.credential
  const team = yield* lookups.teamId(api)
  const name = choice.worktree ? `${choice.name}-${(yield* digest([choice.worktree])).slice(0, 6)}` : choice.name
  const slot = yield* digest([options.url, person.id, team, name])
  const saved = options.keys && !options.renew ? yield* options.keys.read(slot) : undefined
  if (saved) return Redacted.make(saved)
  const key = yield* newKey(api, team, person.id, name)
  if (options.keys) yield* options.keys.save(slot, key)
  return Redacted.make(key)
})
