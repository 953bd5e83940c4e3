import { join } from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { NotConfigured } from "../../../schemas/chaotic/errors.js"
import { UsageError } from "../../../schemas/usage.js"
import { Files } from "../../Files.js"
import { Host } from "../../Host.js"
import { chaoticHome } from "./folder.js"

/** The value of `--profile`. */
export class ProfileFlag extends Context.Tag("workgate/ProfileFlag")<
  ProfileFlag,
  { readonly name: string | undefined }
>() {}

export interface Profile {
  readonly name: string
  readonly path: string
}

/** `server.json` holds the settings of an installed server. */
const isProfileName = (name: string) => /^[\w-]{1,100}$/.test(name) && name !== "server"

export const profileNamed = Effect.fnUntraced(function* (name: string) {
  if (!isProfileName(name)) {
    const hint = 'A name has letters, digits, - and _, and is not "server".'
    return yield* new UsageError({ message: `"${name}" cannot name a profile.`, hint })
  }
  const home = yield* chaoticHome
  if (name !== "default" && name !== "config") return { name, path: join(home, `${name}.json`) }
  const files = yield* Files
  const [usual, other] = [join(home, "config.json"), join(home, "default.json")]
  return { name: "default", path: !(yield* files.stat(usual)) && (yield* files.stat(other)) ? other : usual }
})

export const profileNames = Effect.gen(function* () {
  const entries = yield* (yield* Files).list(yield* chaoticHome)
  const names = entries.flatMap((entry) =>
    entry.isFile() && entry.name.endsWith(".json") ? [entry.name.slice(0, -5)] : []
  )
  return [...new Set(names.filter(isProfileName).map((name) => (name === "config" ? "default" : name)))].sort()
})

export const askedProfileName = Effect.zipWith(
  ProfileFlag,
  Host,
  (flag, { env }) => flag.name ?? (env.CHAOTIC_PROFILE || undefined)
)

/** Guessing among several could act under the wrong identity, so that is an error. */
export const activeProfile = Effect.gen(function* () {
  const asked = yield* askedProfileName
  const names = asked === undefined ? yield* profileNames : [asked]
  if (names.length <= 1) return yield* profileNamed(names[0] ?? "default")
  return yield* new NotConfigured({
    code: "ambiguous_profile",
    message: `There are several profiles, and none is chosen: ${names.join(", ")}.`,
    hint: "Choose one with --profile NAME or CHAOTIC_PROFILE.",
    details: { profiles: names }
  })
})
