import type * as Redacted from "effect/Redacted"

/** An agent that a person acts through. It is made on first use. */
export interface AgentChoice {
  readonly name: string
  /** Set for a worktree's own agent, which this place identifies; its name is only what it is first called. */
  readonly worktree?: string
}

/** Who is calling, and what "the current team and project" mean to them. */
export interface Session {
  /** An API key or a login token. */
  readonly credential?: Redacted.Redacted
  readonly agent?: AgentChoice
  /** Whether a person is at a terminal. */
  readonly interactive?: boolean
  readonly team?: string
  readonly project?: string
  /** With no project chosen, use the only one within reach. */
  readonly soleProject?: boolean
}

/** A session of a process that can open the store itself. Nothing on the wire can ask for these. */
export interface LocalSession extends Session {
  /** With no credential, stand in for the store's owner. */
  readonly asOwner?: boolean
  /** The agent has its person's rights, except lifting a gate. */
  readonly agentHasOwnerRights?: boolean
  /** Where a server saw the request come from. */
  readonly address?: string
}

export interface CallOptions {
  /** A repeat of a write under the same key, within a week, gets the first result and changes nothing. */
  readonly idempotencyKey?: string
}
