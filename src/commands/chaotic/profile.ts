import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { notFound, Refused } from "../../schemas/chaotic/errors.js"
import { paged } from "../../schemas/chaotic/fields.js"
import { readApiUrl, shownUrl } from "../../schemas/chaotic/wire.js"
import { fields, table } from "../../schemas/view.js"
import { keyPrefix } from "../../services/chaotic/settings/describe.js"
import { mergeObject, readObject, textAt } from "../../services/chaotic/settings/jsonFile.js"
import {
  activeProfile,
  askedProfileName,
  type Profile,
  profileNamed,
  profileNames
} from "../../services/chaotic/settings/profiles.js"
import { Files } from "../../services/Files.js"
import { confirm } from "../../services/Input.js"
import { command } from "../kernel/Command.js"
import { Arg, Flag } from "../kernel/Param.js"
import { done, listing } from "./shared.js"
import { commands } from "./tree.js"

const name = Arg.text("name", "The profile")

/** These commands are how one gets out of having several profiles and none chosen, so that is no error here. */
const activeName = activeProfile.pipe(
  Effect.map(({ name }) => name),
  Effect.catchTag("NotConfigured", () => Effect.succeed(null))
)

const describe = Effect.fnUntraced(function* ({ name, path }: Profile) {
  const saved = yield* readObject(path)
  const [url, key] = [textAt(saved, "api_url"), textAt(saved, "api_key")]
  return {
    name,
    path,
    active: name === (yield* activeName),
    api_url: url ? shownUrl(url) : null,
    has_token: textAt(saved, "token") !== undefined,
    key_prefix: key ? keyPrefix(key) : null
  }
})

type Described = Effect.Effect.Success<ReturnType<typeof describe>>

const exists = (profile: Profile) => Effect.flatMap(Files, (files) => Effect.map(files.stat(profile.path), Boolean))

const existing = (name: string) =>
  Effect.tap(profileNamed(name), (profile) =>
    Effect.filterOrFail(exists(profile), Boolean, () => notFound("profile", name, "See: chaotic profile list"))
  )

const list = command({
  summary: "List profiles",
  example: "chaotic profile list",
  run: () =>
    Effect.flatMap(
      profileNames,
      Effect.forEach((name) => Effect.flatMap(profileNamed(name), describe))
    ).pipe(Effect.map((profiles) => paged(profiles, {}))),
  ...listing<Described>("No profiles.", (profiles) =>
    table(profiles, {
      NAME: (p) => p.name,
      ACTIVE: (p) => p.active && "yes",
      URL: (p) => p.api_url,
      KEY: (p) => p.key_prefix
    })
  )
})

const current = command({
  summary: "Show which profile is active",
  example: "chaotic profile current",
  run: () => Effect.map(activeName, (name) => ({ name })),
  text: ({ name }) => name ?? "None: there are several. Choose one with --profile NAME or CHAOTIC_PROFILE."
})

const show = command({
  summary: "Show a profile, with its key masked",
  example: "chaotic profile show bot",
  params: { name },
  run: ({ name }) => Effect.flatMap(existing(name), describe),
  text: (p) =>
    fields({
      Name: p.name,
      File: p.path,
      URL: p.api_url,
      Token: p.has_token && "set",
      "API key": p.key_prefix && `${p.key_prefix}…`
    })
})

const create = command({
  summary: "Create a profile",
  example: "chaotic profile create bot --api-url https://tracker.example.com",
  params: {
    name,
    url: Flag.custom("--api-url", "Its server", "URL", readApiUrl),
    key: Flag.secret("--api-key", "Its API key")
  },
  run: ({ name, url, key }) =>
    Effect.gen(function* () {
      const profile = yield* profileNamed(name)
      if (profile.name === "default" || (yield* exists(profile))) {
        return yield* new Refused({ code: "already_exists", message: `The profile ${profile.name} already exists.` })
      }
      yield* mergeObject(profile.path, { api_url: url, api_key: key && Redacted.value(key) })
      return yield* describe(profile)
    }),
  text: ({ name }) => done("Created", `profile ${name}. Use it with --profile ${name}.`),
  remark: ({ active }) =>
    !active && "With several profiles, commands for a server need --profile (or --profile default)."
})

const remove = command({
  summary: "Delete a profile",
  example: "chaotic profile delete bot --yes",
  params: { name },
  run: ({ name }) =>
    Effect.gen(function* () {
      const profile = yield* existing(name)
      if (profile.name === "default" || profile.name === (yield* askedProfileName)) {
        return yield* new Refused({
          code: "profile_in_use",
          message: "The default or chosen profile cannot be deleted."
        })
      }
      yield* confirm(`Delete the profile ${name}?`)
      yield* (yield* Files).remove(profile.path)
      return { deleted: true, name }
    }),
  text: ({ name }) => done("Deleted", `profile ${name}`)
})

export const profile = commands({
  summary: "Keep settings for several servers or identities",
  children: { list, current, show, create, delete: remove }
})
