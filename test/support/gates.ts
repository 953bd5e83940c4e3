import * as Effect from "effect/Effect"
import type { World } from "./backings.js"

/** Creates a ritual as the owner: by default one that an issue owes before it closes. */
export const addRitual = ({ owner }: World, name: string, settings = {}) =>
  owner.call("rituals.create", { name, prompt: `Do ${name}.`, trigger: "ticket_close", ...settings })

export const close = (who, issue: string, more = {}) => who.call("issues.move", { issue, status: "done", ...more })

/** `attest`, `complete`, `approve` or `reject`, on an issue or else on the sprint in limbo. */
export const answer = (who, action: string, ritual: string, issue?: string) =>
  who.call(`attestations.${action}`, { ritual, issue, note: "done" })

export const statusOf = ({ owner }: World, issue: string) =>
  Effect.map(owner.call("issues.get", { issue }), ({ status }) => status)

export const pendingOf = ({ owner }: World, issue: string) =>
  Effect.map(owner.call("attestations.ofIssue", { issue }), ({ pending_rituals }) =>
    pending_rituals.map(({ name }) => name)
  )

/** A report that the command `make test` ran. */
export const runOf = (ritual: string, issue: string | undefined, exit_code: number, more = {}) => ({
  ...{ ritual, issue, exit_code, run: "make test", container: null },
  ...{ git_commit: "a".repeat(40), dirty: false, log: "output", ...more }
})
