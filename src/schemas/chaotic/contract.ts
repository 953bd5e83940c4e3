import * as Effect from "effect/Effect"
import { NotFound } from "./errors.js"
import type { Operation } from "./operation.js"

/** Every operation of the tracker, by resource. A resource is loaded when one of its operations is first called. */
export const contract = {
  accounts: () => import("./accounts.js"),
  agents: () => import("./agents.js"),
  attestations: () => import("./attestations.js"),
  comments: () => import("./comments.js"),
  documents: () => import("./documents.js"),
  events: () => import("./events.js"),
  inbox: () => import("./inbox.js"),
  invitations: () => import("./invitations.js"),
  insight: () => import("./insight.js"),
  issues: () => import("./issues.js"),
  labels: () => import("./labels.js"),
  loginLinks: () => import("./loginLinks.js"),
  members: () => import("./members.js"),
  projects: () => import("./projects.js"),
  relations: () => import("./relations.js"),
  ritualGroups: () => import("./ritualGroups.js"),
  rituals: () => import("./rituals.js"),
  sprints: () => import("./sprints.js"),
  teams: () => import("./teams.js"),
  templates: () => import("./templates.js"),
  work: () => import("./work.js")
}

export type Resource = keyof typeof contract

export type OperationsOf<R extends Resource> = Awaited<ReturnType<(typeof contract)[R]>>["operations"]

/** Such as `"issues.create"`. */
export type OperationName = { [R in Resource]: `${R}.${keyof OperationsOf<R> & string}` }[Resource]

type OperationAt<N extends OperationName> = N extends `${infer R extends Resource}.${infer Verb}`
  ? Extract<OperationsOf<R>[Verb & keyof OperationsOf<R>], Operation>
  : never

/** What a caller passes. */
export type InputOf<N extends OperationName> = ReturnType<OperationAt<N>["input"]>["Encoded"]

export type OutputOf<N extends OperationName> = ReturnType<OperationAt<N>["output"]>["Type"]

/** A module's functions for the operations of one resource, loaded like the contract itself. */
export type ByResource<A> = { readonly [R in Resource]?: () => Promise<Readonly<Record<string, A>>> }

/** Importing a module again costs a server several turns of the event loop a request. */
const loaded = new WeakMap<object, object>()

/** Looks a name up in a table that is laid out like the contract. The name may come from the network. */
export const lookUp = <A>(table: ByResource<A>, name: string): Effect.Effect<A | undefined> => {
  const [resource = "", verb = "", ...rest] = name.split(".")
  const load = Object.hasOwn(table, resource) && rest.length === 0 ? table[resource as Resource] : undefined
  if (load === undefined) return Effect.succeed(undefined)
  const pick = (entries: Readonly<Record<string, A>>) => {
    loaded.set(load, entries)
    return Object.hasOwn(entries, verb) ? entries[verb] : undefined
  }
  const entries = loaded.get(load) as Readonly<Record<string, A>> | undefined
  return entries ? Effect.succeed(pick(entries)) : Effect.map(Effect.promise(load), pick)
}

const operations: ByResource<Operation> = Object.fromEntries(
  Object.entries(contract).map(([resource, load]) => [resource, async () => (await load()).operations])
)

export const operationNamed = (name: string) =>
  Effect.filterOrFail(
    lookUp(operations, name),
    (operation) => operation !== undefined,
    () =>
      new NotFound({
        code: "unknown_operation",
        message: `This tracker has no operation named ${name}.`,
        hint: "Upgrade the server."
      })
  )
