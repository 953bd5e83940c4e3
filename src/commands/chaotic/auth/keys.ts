import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { ApiKey } from "../../../schemas/chaotic/accounts.js"
import { timestamp } from "../../../schemas/chaotic/fields.js"
import { table } from "../../../schemas/view.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { confirm } from "../../../services/Input.js"
import { command } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { done, listing, secretView, when } from "../shared.js"
import { commands } from "../tree.js"

const list = command({
  summary: "List your API keys, and your agents'",
  example: "chaotic auth keys list",
  run: () => call("accounts.keys", {}),
  ...listing<ApiKey>("No API keys.", (keys) =>
    table(keys, {
      ID: (key) => key.id,
      "NAME~": (key) => key.name,
      KEY: (key) => `${key.key_prefix}…`,
      USED: (key) => when(key.last_used_at),
      EXPIRES: (key) => (key.is_active ? when(key.expires_at) : "revoked")
    })
  )
})

const create = command({
  summary: "Create an API key that acts as you",
  example: "chaotic auth keys create ci --expires-in 30d",
  params: {
    name: Arg.text("name", "A name for the key").prompted(),
    lifetime: Flag.duration("--expires-in", "How long it lasts")
  },
  run: ({ name, lifetime }) =>
    Effect.flatMap(Clock.currentTimeMillis, (now) =>
      call("accounts.createKey", {
        name,
        expires_at: lifetime === undefined ? undefined : timestamp(now + lifetime * 1000)
      })
    ),
  text: ({ name, key }) => secretView(done("Created", `the key ${name}:`), key)
})

const revoke = command({
  summary: "Revoke an API key",
  example: "chaotic auth keys revoke 3f2a --yes",
  params: { key: Arg.text("key_id", "The key's id, or the start of it") },
  run: ({ key }) => Effect.zipRight(confirm(`Revoke the API key ${key}?`), call("accounts.revokeKey", { key })),
  text: ({ name }) => done("Revoked", `the key ${name}`)
})

export const keys = commands({ summary: "Manage API keys", children: { list, create, revoke } })
