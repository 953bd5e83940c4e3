import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Redacted from "effect/Redacted"
import type { InputOf } from "../../schemas/chaotic/contract.js"
import { Refused, type TrackerError } from "../../schemas/chaotic/errors.js"
import { suggestKey } from "../../schemas/chaotic/names.js"
import { invitationTokenOf } from "../../schemas/chaotic/pages.js"
import { readApiUrl, shownUrl } from "../../schemas/chaotic/wire.js"
import { Signalled, type Unanswered } from "../../schemas/usage.js"
import { dim, styled } from "../../schemas/view.js"
import { connect } from "../../services/chaotic/connect.js"
import { openServer } from "../../services/chaotic/openServer.js"
import { choose, selectTracker } from "../../services/chaotic/settings/selection.js"
import type { Call } from "../../services/chaotic/Tracker.js"
import { Input } from "../../services/Input.js"
import { note } from "../../services/Output.js"
import { command } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import { setUpStore } from "./init.js"
import { joinedRemarks, joinServer, serverToJoin } from "./join.js"
import { done } from "./shared.js"

const tries = 5

const ask = (question: string, fallback = "") =>
  Effect.flatMap(Input, (input) =>
    Effect.map(
      input.ask(fallback ? `${question} [${fallback}]: ` : `${question}: `),
      (typed) => typed.trim() || fallback
    )
  )

const isMistake = ({ _tag }: TrackerError | Unanswered) => ["Invalid", "Refused", "Unauthenticated"].includes(_tag)

/** Asks again after an answer that the tracker turns down. */
const withSecondChances = <A, R>(step: Effect.Effect<A, TrackerError | Unanswered, R>) =>
  step.pipe(
    Effect.tapError((error) => (isMistake(error) ? note(styled("red", error.message)) : Effect.void)),
    Effect.retry({ while: isMistake, times: tries - 1 })
  )

const askForServer = withSecondChances(
  Effect.flatMap(ask("Your team's server, or nothing for a tracker on this machine"), (typed) =>
    typed === ""
      ? Effect.succeed(undefined)
      : Either.mapLeft(readApiUrl(typed), (expected) => new Refused({ code: "invalid", message: `Give ${expected}.` }))
  )
)

/** Succeeds with the token of the invitation that it took, if the server asked for one. */
const signUp = Effect.fnUntraced(function* (call: Call, account: InputOf<"accounts.signUp">) {
  const first = yield* Effect.either(call("accounts.signUp", account))
  if (first._tag === "Right") return undefined
  if (first.left.code !== "signup_closed") return yield* first.left
  const invitation = invitationTokenOf(yield* ask("Signup here is by invitation. Your invitation's token or link"))
  yield* invitation ? call("accounts.signUp", { ...account, invitation }) : first.left
  return invitation
})

const logIn = Effect.fnUntraced(function* (url: string) {
  const { call } = yield* openServer(url, {})
  const input = yield* Input
  const hasAccount = /^y/i.test(yield* ask(`Do you have an account at ${shownUrl(url)}? (y/n)`, "n"))
  const { access_token, invitation } = yield* withSecondChances(
    Effect.gen(function* () {
      const name = hasAccount ? undefined : yield* ask("Your name")
      const login = { email: yield* ask("E-mail address"), password: yield* input.ask("Password: ", { hidden: true }) }
      const invitation = name === undefined ? undefined : yield* signUp(call, { name, ...login })
      return { ...(yield* call("accounts.logIn", login)), invitation }
    })
  )
  const { call: asUser } = yield* openServer(url, { credential: Redacted.make(access_token) })
  if (invitation) yield* asUser("invitations.accept", { token: invitation })
  return { call: asUser, joined: yield* joinServer(url, access_token, {}) }
})

/** The tracker to fill, once there is one and it knows the caller. */
const reachTracker = Effect.fnUntraced(function* (named: string | undefined) {
  const selection = yield* selectTracker()
  const asked = named ?? (selection.kind === "none" ? yield* askForServer : undefined)
  if (asked === undefined && selection.kind !== "server") {
    if (selection.kind === "none" || selection.session.project === undefined) yield* setUpStore({})
    return { call: (yield* connect(yield* selectTracker())).call, joined: {} }
  }
  const url = yield* serverToJoin(asked)
  if (selection.kind !== "server" || selection.config.url !== url) return yield* logIn(url)
  const { call } = yield* connect(selection)
  const user = yield* Effect.catchTag(call("accounts.me", {}), "Unauthenticated", () => Effect.succeed(undefined))
  return user ? { call, joined: {} } : yield* logIn(url)
})

/** The current one; else the first; else a new one. */
const adopt = <A extends { readonly id: string }>(
  kind: string,
  { items }: { readonly items: ReadonlyArray<A> },
  current: string | undefined,
  create: (named: { readonly name: string; readonly key: string }) => Effect.Effect<A, TrackerError>
) =>
  Effect.orElse(Effect.fromNullable(items.find(({ id }) => id === current) ?? items[0]), () =>
    withSecondChances(
      Effect.gen(function* () {
        const name = yield* ask(`${kind} name`)
        return yield* create({ name, key: (yield* ask(`${kind} key`, suggestKey(name))).toUpperCase() })
      })
    )
  )

const fill = Effect.fnUntraced(function* (call: Call) {
  const { session } = yield* selectTracker()
  const team = yield* adopt("Team", yield* call("teams.list", {}), session.team, (named) => call("teams.create", named))
  const project = yield* adopt("Project", yield* call("projects.list", { team: team.id }), session.project, (named) =>
    call("projects.create", { team: team.id, ...named })
  )
  yield* choose({ team: team.id, project: project.id })
  const title = yield* ask(`A first issue for ${project.name}, or nothing to skip`)
  return { team, project, issue: title ? yield* call("issues.create", { project: project.id, title }) : null }
})

export const quickstart = command({
  summary: "Set up a tracker, a team, a project and a first issue by answering questions",
  example: "chaotic quickstart --url https://tracker.example.com",
  params: { url: Flag.custom("--url", "Use this server", "URL", readApiUrl) },
  run: ({ url }) =>
    Effect.gen(function* () {
      if (!(yield* Input).canAsk) {
        const message = "quickstart asks questions, so it needs a terminal and takes no --json."
        return yield* new Refused({ code: "needs_terminal", message, hint: "In a script, use: chaotic init" })
      }
      const { call, joined } = yield* reachTracker(url)
      return { ...(yield* fill(call)), joined }
    }).pipe(Effect.catchTag("Unanswered", () => new Signalled({ signal: "SIGINT" }))),
  text: ({ team, project, issue }) => [
    done("Using", `the project ${project.name} (${project.key}) of the team ${team.name}`),
    issue && done("Created", `${issue.identifier}: ${issue.title}`),
    dim("Next: chaotic issue ready")
  ],
  remark: ({ joined }) => joinedRemarks(joined)
})
