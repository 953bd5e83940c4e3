import { hostname } from "node:os"
import { basename, resolve } from "node:path"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import type { AgentChoice, LocalSession, Session } from "../../../schemas/chaotic/session.js"
import { Files } from "../../Files.js"
import { Host } from "../../Host.js"
import { Stdio } from "../../Stdio.js"
import { type Binding, type Choice, defaultStorePath, nearestBinding, saveChoice, savedStoreKey } from "./bindings.js"
import { type Folder, locateFolder } from "./folder.js"
import { askedProfileName } from "./profiles.js"
import { readServerConfig, type ServerConfig, saveServerChoice } from "./serverConfig.js"

interface Chosen {
  /** Completes "This tracker is in use because …". */
  readonly reason: string
  readonly folder: Folder
  readonly binding: Binding
}

interface LocalSelection extends Chosen {
  readonly kind: "local"
  readonly store: string
  readonly session: LocalSession
}

/** With `none`, nothing is set up, and the server is only the default one. */
export interface ServerSelection extends Chosen {
  readonly kind: "server" | "none"
  readonly config: ServerConfig
  readonly session: Session
}

export type Selection = LocalSelection | ServerSelection

export const worktreeAgent = ({ folder, binding }: Chosen, machine = ""): AgentChoice => {
  const place = folder.worktree ?? binding.folder
  return {
    name:
      basename(place)
        .replace(/\p{Cc}/gu, " ")
        .slice(0, 100) || "agent",
    worktree: machine + place
  }
}

/** A harness's settings may say `auto` over what `work` passed down, and its command must still be the job's agent. */
const agentNamedIn = (env: Host["Type"]["env"]) => {
  const named = env.CHAOTIC_AGENT?.trim()
  return named === "auto" ? env.CHAOTIC_WORKER || named : named
}

const secret = (value: string | undefined) => (value ? Redacted.make(value) : undefined)

/** `mcp` sets `alwaysAgent`, since whatever is on its stdin is never a person. */
export interface SelectOptions {
  readonly alwaysAgent?: boolean
}

const selectStore = Effect.fnUntraced(function* (chosen: Chosen, store: string, options: SelectOptions) {
  const { env } = yield* Host
  const { isTerminal } = yield* Stdio
  const choice = chosen.binding.choiceIn(store)
  const credential = secret(env.CHAOTIC_API_KEY?.trim() || (yield* savedStoreKey(store)))
  const named = agentNamedIn(env)
  const isPerson = (isTerminal.stdin || isTerminal.stderr) && !options.alwaysAgent

  const caller = (): LocalSession => {
    // A person's saved key cannot be withheld from a job of `work`, so it acts as the job's agent.
    if (credential) return env.CHAOTIC_WORKER ? { credential, agent: { name: env.CHAOTIC_WORKER } } : { credential }
    if (named && named !== "auto") return { agent: { name: named } }
    if (named || options.alwaysAgent) return { agent: worktreeAgent(chosen) }
    return isPerson ? {} : { agent: worktreeAgent(chosen), agentHasOwnerRights: true }
  }
  const session: LocalSession = {
    ...caller(),
    asOwner: true,
    interactive: isPerson && isTerminal.stdin && isTerminal.stdout,
    team: choice.team,
    project: env.CHAOTIC_PROJECT || choice.project,
    soleProject: Boolean(env.CHAOTIC_STORE) && choice.team === undefined
  }
  return { ...chosen, kind: "local", store, session } satisfies Selection
})

const selectServer = Effect.fnUntraced(function* (
  chosen: Chosen,
  config: ServerConfig,
  kind: ServerSelection["kind"],
  options: SelectOptions
) {
  const { env } = yield* Host
  const { isTerminal } = yield* Stdio
  const named = agentNamedIn(env)
  const session: Session = {
    credential: secret(config.apiKey ?? config.token),
    agent: named === "auto" ? worktreeAgent(chosen, `${hostname()}:`) : named ? { name: named } : undefined,
    interactive: isTerminal.stdin && isTerminal.stdout && !options.alwaysAgent,
    team: config.team,
    project: env.CHAOTIC_PROJECT || config.project
  }
  return { ...chosen, kind, config, session } satisfies Selection
})

/** Decides which tracker a command talks to, and as whom. */
export const selectTracker = Effect.fnUntraced(function* (options: SelectOptions = {}) {
  const { env, cwd } = yield* Host
  const folder = yield* locateFolder
  const binding = yield* nearestBinding(folder)
  const store = (path: string, reason: string) => selectStore({ reason, folder, binding }, path, options)
  const asked = yield* askedProfileName

  if (env.CHAOTIC_STORE) return (yield* store(resolve(cwd, env.CHAOTIC_STORE), "CHAOTIC_STORE names it")) as Selection
  if (binding.store && !env.CHAOTIC_API_URL && asked === undefined) {
    return yield* store(binding.store, `chaotic init bound ${binding.folder} to it`)
  }

  const config = yield* readServerConfig(folder)
  const server = (reason: string, kind: ServerSelection["kind"] = "server") =>
    selectServer({ reason, folder, binding }, config, kind, options)
  if (env.CHAOTIC_API_URL) return yield* server("CHAOTIC_API_URL names it")
  if (asked !== undefined) return yield* server(`the profile ${config.profile.name} was asked for`)
  if (config.namedBy) return yield* server(`it is configured in ${config.namedBy}`)
  const fallback = yield* defaultStorePath
  if (yield* (yield* Files).stat(fallback)) return yield* store(fallback, "it is the default store")
  return yield* config.apiKey || config.token
    ? server("a credential is in the environment")
    : server("nothing is set up", "none")
})

/** A store that a command names itself, where the caller is whoever `CHAOTIC_STORE` would make them. */
export const selectNamedStore = Effect.fnUntraced(function* (store: string) {
  const host = yield* Host
  const selection = yield* Effect.provideService(selectTracker(), Host, {
    ...host,
    env: { ...host.env, CHAOTIC_STORE: store }
  })
  return selection as LocalSelection
})

/** Makes a team and project the current ones here. What is left out is cleared. */
export const choose = Effect.fnUntraced(function* (choice: Choice) {
  const selection = yield* selectTracker()
  yield* selection.kind === "local"
    ? saveChoice(selection.binding, selection.store, choice)
    : saveServerChoice(selection.folder, selection.config, choice)
})
