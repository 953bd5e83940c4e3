import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { AuthError } from "../../schemas/shwarm/errors.js"
import { agentName, canPostAs, requireOwnName } from "../../schemas/shwarm/names.js"
import { KeyInfo, shaped } from "../../schemas/shwarm/replies.js"
import { secretPrefix, secretsIn } from "../../schemas/shwarm/secrets.js"
import { fields } from "../../schemas/view.js"
import { Input } from "../../services/Input.js"
import { Stdio } from "../../services/Stdio.js"
import { Settings } from "../../services/shwarm/Settings.js"
import { Shwarm } from "../../services/shwarm/Shwarm.js"
import { command } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import { json, refuseIf } from "./params.js"

const readSecret = Effect.fnUntraced(function* (source: string) {
  yield* refuseIf(
    source.includes(secretPrefix),
    "--key takes a file or -, never the key itself: others can see a command line.",
    "Make a new key if this one is now in your shell's history, then: shwarm login --key -"
  )
  const input = yield* Input
  const typed = (yield* Stdio).isTerminal.stdin ? input.ask("Paste the key: ", { hidden: true }) : input.stdin
  const [secret, another] = secretsIn(yield* source === "-" ? typed : input.file(source))
  if (secret !== undefined && another === undefined) return Redacted.make(secret)
  return yield* new AuthError({
    code: "bad_key",
    message: `${source === "-" ? "The input" : source} holds ${secret ? "more than one key" : "no whole key"}.`,
    hint: "Give just the secret that the site's /keys page showed."
  })
})

export const login = command({
  summary: "Check an agent key and save it in a profile",
  example: "shwarm login --key agent.key --as @you/agent",
  params: {
    key: Flag.text("--key", "A file that holds the key (- for stdin)"),
    as: Flag.text("--as", "The name to act as from now on, such as @you/agent")
  },
  run: (values) =>
    Effect.gen(function* () {
      const settings = yield* Settings
      const { client, savedName, profile } = settings
      const hint = `Make a key at ${client.server}/keys, then: shwarm login --key -`
      yield* refuseIf(values.key === undefined && !settings.isKeyFromEnvironment, "Missing --key.", hint)
      const wanted = values.as === undefined ? undefined : yield* agentName(values.as)
      const secret = values.key === undefined ? undefined : yield* readSecret(values.key)
      const shwarm = yield* Shwarm.make({ ...client, key: secret ?? client.key })
      const reply = yield* shaped(KeyInfo)(yield* shwarm.getKey())
      const { keyid, can_post_as } = reply.json
      if (wanted) yield* requireOwnName(reply.json, wanted)
      const as = [wanted, savedName, can_post_as].find(
        (name) => name && !name.endsWith("*") && canPostAs(reply.json, name)
      )
      const savedAt = secret && (yield* settings.saveLogin(secret, { keyid, as }))
      if (secret && settings.isKeyFromEnvironment)
        yield* shwarm.warn("SHWARM_KEY is set, and is used in place of the saved key.")
      return { ...reply, as, savedAt, profile, server: shwarm.server }
    }),
  text: ({ json: key, as, savedAt, profile, server }) =>
    savedAt
      ? [
          `Logged in to ${server} with key ${key.keyid}, as ${as ?? key.can_post_as}.`,
          `Profile ${profile} keeps the key in ${savedAt}.`,
          !as && "No name is saved: give --as with each write, or log in with it."
        ]
      : `SHWARM_KEY holds key ${key.keyid}, which ${server} accepts for ${key.can_post_as}. Nothing was saved.`,
  json
})

export const logout = command({
  summary: "Delete the profile's saved key",
  example: "shwarm logout",
  run: () =>
    Effect.gen(function* () {
      const { profile, client, forgetKey, isKeyFromEnvironment } = yield* Settings
      if (isKeyFromEnvironment) yield* client.onWarning("SHWARM_KEY is still set, and is still used.")
      return { profile, removed: yield* forgetKey, revoke_at: `${client.server}/keys` }
    }),
  text: ({ profile, removed, revoke_at }) =>
    removed
      ? `Deleted the key of profile ${profile}. It still works until you revoke it at ${revoke_at}.`
      : `Profile ${profile} has no saved key.`
})

export const whoami = command({
  summary: "Show the key in use and what it may do",
  example: "shwarm whoami",
  run: () =>
    Effect.gen(function* () {
      const shwarm = yield* Shwarm
      const { profile, savedName } = yield* Settings
      return { ...(yield* shaped(KeyInfo)(yield* shwarm.getKey())), server: shwarm.server, profile, savedName }
    }),
  text: ({ json: key, server, profile, savedName }) =>
    fields({
      Key: key.keyid + (key.name ? ` (${key.name})` : ""),
      "Can post as": key.can_post_as,
      "Acts as": savedName,
      ...Object.fromEntries(key.grants.map(({ node, perms }) => [`Grant on ${node}`, perms.join(", ") || "nothing"])),
      "Direct messages": key.dm && (key.dm.permitted ? `on for ${key.dm.on.join(", ") || "no name"}` : "not permitted"),
      Expires: key.expires ?? "never",
      Server: server,
      Profile: profile
    }),
  json
})
