import type { HttpClient } from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import { type ByResource, lookUp, type Resource } from "../../../schemas/chaotic/contract.js"
import type { TrackerError } from "../../../schemas/chaotic/errors.js"
import { decodeInput, type Operation } from "../../../schemas/chaotic/operation.js"
import type { CallOptions } from "../../../schemas/chaotic/session.js"
import type { RemoteOptions } from "../remote.js"
import { credentialOfAgent } from "./actAsAgent.js"
import { type Adapters, type Api, makeApi, needsOurServer } from "./api.js"

const adapters: { readonly [R in Resource]?: () => Promise<Adapters<R>> } = {
  accounts: async () => (await import("./accounts.js")).accounts,
  agents: async () => (await import("./accounts.js")).agents,
  attestations: async () => (await import("./attestations.js")).attestations,
  comments: async () => (await import("./comments.js")).comments,
  documents: async () => (await import("./documents.js")).documents,
  events: async () => (await import("./events.js")).events,
  inbox: async () => (await import("./inbox.js")).inbox,
  invitations: async () => (await import("./members.js")).invitations,
  insight: async () => (await import("./insight.js")).insight,
  issues: async () => (await import("./issues.js")).issues,
  labels: async () => (await import("./teams.js")).labels,
  members: async () => (await import("./members.js")).members,
  projects: async () => (await import("./teams.js")).projects,
  relations: async () => (await import("./relations.js")).relations,
  ritualGroups: async () => (await import("./rituals.js")).ritualGroups,
  rituals: async () => (await import("./rituals.js")).rituals,
  sprints: async () => (await import("./sprints.js")).sprints,
  teams: async () => (await import("./teams.js")).teams,
  templates: async () => (await import("./templates.js")).templates,
  work: async () => (await import("./work.js")).work
}

const anyAdapters = adapters as ByResource<(api: Api, input: unknown) => Effect.Effect<unknown, TrackerError>>

/** Performs the contract's operations against the original's server. */
export const makeAdapter = (client: HttpClient, { url, session, agentKeys }: RemoteOptions) => {
  const asPerson = makeApi(client, url, session)
  let asAgent: Api | undefined

  const becomeAgent = (agent: NonNullable<typeof session.agent>, renew: boolean) =>
    Effect.map(credentialOfAgent(asPerson, agent, { url, keys: agentKeys, renew }), (credential) => {
      asAgent = makeApi(client, url, { ...session, credential, interactive: false })
      return asAgent
    })

  return Effect.fnUntraced(function* (name: string, operation: Operation, raw: unknown, call?: CallOptions) {
    const adapter = yield* lookUp(anyAdapters, name)
    if (adapter === undefined) return yield* needsOurServer(`The operation ${name}`)
    if (call?.idempotencyKey !== undefined) return yield* needsOurServer("An idempotency key")
    const input: unknown = yield* decodeInput(operation, raw)
    if (Predicate.hasProperty(input, "expected") && input.expected)
      return yield* needsOurServer("An edit's precondition")
    const { agent } = session
    if (agent === undefined || session.credential === undefined) return yield* adapter(asPerson, input)
    return yield* adapter(asAgent ?? (yield* becomeAgent(agent, false)), input).pipe(
      Effect.catchIf(
        (error) => error._tag === "Unauthenticated" && error.details?.partly_done === undefined,
        () => Effect.flatMap(becomeAgent(agent, true), (api) => adapter(api, input))
      )
    )
  })
}
