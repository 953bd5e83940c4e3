import { resolve } from "node:path"
import * as Effect from "effect/Effect"
import { chaoticHome } from "../../../services/chaotic/settings/folder.js"
import { askedProfileName } from "../../../services/chaotic/settings/profiles.js"
import { selectTracker, worktreeAgent } from "../../../services/chaotic/settings/selection.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { Host, withoutCredentials } from "../../../services/Host.js"

/**
 * The environment of each slot. A slot opens the tracker with the very variables that its child gets, so the two are
 * one agent, in one project, from whichever folder the child runs in.
 */
export const slotEnvironments = Effect.fnUntraced(function* (jobs: number, projectId: string | undefined) {
  const { env, cwd } = yield* Host
  const selection = yield* selectTracker()
  // On a local store a key decides who is calling, so a person's key would let every child lift gates.
  const isPersonsKey =
    selection.kind === "local" && selection.session.credential && !(yield* call("accounts.me", {})).is_agent
  const shared = {
    ...(isPersonsKey ? withoutCredentials(env) : { ...env, SHWARM_KEY: undefined, SHWARM_BASIC_AUTH: undefined }),
    CHAOTIC_HOME: yield* chaoticHome,
    CHAOTIC_STORE: env.CHAOTIC_STORE && resolve(cwd, env.CHAOTIC_STORE),
    CHAOTIC_PROFILE: yield* askedProfileName,
    CHAOTIC_PROJECT: projectId
  }
  const { name } = selection.session.agent ?? worktreeAgent(selection)
  return Array.from({ length: jobs }, (_, index) => `${name}-worker-${index + 1}`).map((agent) => ({
    ...shared,
    CHAOTIC_AGENT: agent,
    CHAOTIC_WORKER: agent
  }))
})
