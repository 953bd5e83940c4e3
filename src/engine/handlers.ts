import type { Resource } from "../schemas/chaotic/contract.js"
import type { Handlers } from "./Tx.js"

/** The rules behind every operation of the contract, loaded a resource at a time. */
export const handlers: { readonly [R in Resource]: () => Promise<Handlers<R>> } = {
  accounts: async () => (await import("./accounts/handlers.js")).handlers,
  agents: async () => (await import("./agents/handlers.js")).handlers,
  attestations: async () => (await import("./rituals/attestations.js")).handlers,
  comments: async () => (await import("./comments/handlers.js")).handlers,
  documents: async () => (await import("./documents/handlers.js")).handlers,
  events: async () => (await import("./events/handlers.js")).handlers,
  inbox: async () => (await import("./inbox/handlers.js")).handlers,
  invitations: async () => (await import("./invitations/handlers.js")).handlers,
  insight: async () => (await import("./insight/handlers.js")).handlers,
  issues: async () => (await import("./issues/handlers.js")).handlers,
  labels: async () => (await import("./labels/handlers.js")).handlers,
  loginLinks: async () => (await import("./loginLinks/handlers.js")).handlers,
  members: async () => (await import("./members/handlers.js")).handlers,
  projects: async () => (await import("./projects/handlers.js")).handlers,
  relations: async () => (await import("./relations/handlers.js")).handlers,
  ritualGroups: async () => (await import("./rituals/groups.js")).handlers,
  rituals: async () => (await import("./rituals/handlers.js")).handlers,
  sprints: async () => (await import("./sprints/handlers.js")).handlers,
  teams: async () => (await import("./teams/handlers.js")).handlers,
  templates: async () => (await import("./templates/handlers.js")).handlers,
  work: async () => (await import("./work/handlers.js")).handlers
}
