import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import type { User } from "../../../schemas/chaotic/accounts.js"
import { Refused } from "../../../schemas/chaotic/errors.js"
import { invitationTokenOf } from "../../../schemas/chaotic/pages.js"
import { openForLogin, saveApiKey } from "../../../services/chaotic/settings/credentials.js"
import { keyPrefix } from "../../../services/chaotic/settings/describe.js"
import { mergeObject } from "../../../services/chaotic/settings/jsonFile.js"
import { choose, selectTracker } from "../../../services/chaotic/settings/selection.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { command } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { done } from "../shared.js"

const email = Flag.text("--email", "E-mail address").prompted()
const password = Flag.secret("--password", "Password").prompted()

const loggedIn = {
  text: (user: User) => done("Logged in", `as ${user.name}`),
  remark: (user: User, typed: { readonly email: string }) =>
    user.email.toLowerCase() !== typed.email.toLowerCase() &&
    `The login was saved, but the environment or a .chaotic file makes commands here act as ${user.name}.`
}

export const signup = command({
  summary: "Create an account on the server and log in",
  example: "chaotic auth signup --name Ada --email ada@example.com --password -",
  params: {
    name: Flag.text("--name", "Your name").prompted(),
    email,
    password,
    invitation: Flag.text("--invitation", "An invitation's token or link; you also join its team")
  },
  run: ({ name, email, ...secret }) =>
    Effect.gen(function* () {
      const { tracker, logIn } = yield* openForLogin
      const login = { email, password: Redacted.value(secret.password) }
      const invitation = secret.invitation && invitationTokenOf(secret.invitation)
      yield* tracker.call("accounts.signUp", { name, ...login, invitation })
      yield* logIn(login)
      if (invitation) yield* call("invitations.accept", { token: invitation })
      return yield* call("accounts.me", {})
    }),
  ...loggedIn
})

export const login = command({
  summary: "Log in to the server",
  example: "chaotic auth login --email ada@example.com --password -",
  params: { email, password },
  run: ({ email, password }) =>
    Effect.flatMap(openForLogin, ({ logIn }) => logIn({ email, password: Redacted.value(password) })).pipe(
      Effect.zipRight(call("accounts.me", {}))
    ),
  ...loggedIn
})

export const logout = command({
  summary: "Forget the saved token and key",
  example: "chaotic auth logout",
  run: () =>
    Effect.gen(function* () {
      const selection = yield* selectTracker()
      if (selection.kind === "server") {
        yield* choose({})
        yield* mergeObject(selection.config.profile.path, { token: undefined })
      }
      if (selection.kind !== "none") yield* saveApiKey(selection, undefined)
      return { logged_out: true }
    }),
  text: () => done("Logged out", "")
})

export const setKey = command({
  summary: "Save an API key for the tracker in use",
  example: "chaotic auth set-key -",
  params: { key: Arg.secret("key", "API key").prompted() },
  run: (values) =>
    Effect.gen(function* () {
      const key = Redacted.value(values.key).trim()
      if (!key.startsWith("ck_")) {
        const hint = "Make one with: chaotic auth keys create <name>"
        return yield* new Refused({ code: "bad_key", message: "An API key starts with ck_.", hint })
      }
      yield* saveApiKey(yield* selectTracker(), key)
      return { key_prefix: keyPrefix(key) }
    }),
  text: ({ key_prefix }) => done("Saved", `the key ${key_prefix}…`)
})

export const clearKey = command({
  summary: "Forget the saved API key",
  example: "chaotic auth clear-key",
  run: () =>
    Effect.as(
      Effect.flatMap(selectTracker(), (selection) => saveApiKey(selection, undefined)),
      { cleared: true }
    ),
  text: () => done("Cleared", "the saved key")
})
