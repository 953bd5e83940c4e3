import { join, resolve } from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import { defaultServer, parseServer, toUrl } from "../../schemas/shwarm/addresses.js"
import { agentName } from "../../schemas/shwarm/names.js"
import { type FileError, UsageError } from "../../schemas/usage.js"
import { Files } from "../Files.js"
import { Host } from "../Host.js"
import { type Profile, parseConfig, withProfile } from "./configFile.js"
import type { ShwarmOptions } from "./transport.js"

export interface SettingsOptions {
  readonly profile?: string
  readonly server?: string
  readonly onWarning: (message: string) => Effect.Effect<void>
}

const asConfigError = ({ message, hint }: FileError) => new UsageError({ code: "config", message, hint })

const make = Effect.fnUntraced(
  function* (options: SettingsOptions) {
    const { env, home, cwd, platform } = yield* Host
    const files = yield* Files
    const { onWarning } = options
    const folder = resolve(cwd, env.SHWARM_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(home, ".config"), "shwarm"))
    const configPath = join(folder, "config.toml")
    const configText = Effect.map(files.readText(configPath), (text) => text ?? "")
    const config = yield* parseConfig(configPath, yield* configText)

    const name = options.profile ?? (env.SHWARM_PROFILE || ((yield* config.defaultProfile) ?? "default"))
    if (!/^[a-z0-9][a-z0-9_-]{0,31}$/.test(name)) {
      const hint = "Use up to 32 lower-case letters, digits, - and _."
      return yield* new UsageError({ message: `"${name}" is not a profile's name.`, hint })
    }
    const profile = yield* config.profile(name)
    const server = yield* parseServer(options.server ?? (env.SHWARM_SERVER || (profile.server ?? defaultServer)))
    const keyPath = profile.secret_file ? resolve(folder, profile.secret_file) : undefined

    const savedKey = Effect.fnUntraced(
      function* (path: string) {
        const stat = yield* files.stat(path)
        if (stat === undefined) yield* onWarning(`The key file ${path} is missing.`)
        else if (platform !== "win32" && stat.mode & 0o077)
          yield* onWarning(`Others can read your key. Run: chmod 600 ${path}`)
        return yield* files.readText(path)
      },
      Effect.catchAll((error) => Effect.as(onWarning(error.message), undefined))
    )
    const secret = env.SHWARM_KEY || (keyPath && (yield* savedKey(keyPath)))

    const isStaging =
      Either.getOrUndefined(parseServer(env.SHWARM_SERVER ?? "")) === server &&
      !/^(www\.)?shwarm\.org\.?$/.test(toUrl(server)?.hostname ?? "")
    if (env.SHWARM_BASIC_AUTH && !isStaging) {
      yield* onWarning(
        `SHWARM_BASIC_AUTH was not sent to ${server}: it is only for a staging server named by SHWARM_SERVER.`
      )
    }

    /** The new text is worked out before anything is touched, so a file that cannot be edited changes nothing. */
    const edited = (changes: Profile) =>
      Effect.flatMap(configText, (text) => withProfile(configPath, text, name, changes))

    return {
      profile: name,
      savedName: profile.as,
      isKeyFromEnvironment: Boolean(env.SHWARM_KEY),
      client: {
        server,
        onWarning,
        key: secret === undefined ? undefined : Redacted.make(secret),
        basicAuth: isStaging && env.SHWARM_BASIC_AUTH ? Redacted.make(env.SHWARM_BASIC_AUTH) : undefined
      } satisfies ShwarmOptions,

      /** Succeeds with the key file's path. */
      saveLogin: Effect.fnUntraced(
        function* (secret: Redacted.Redacted<string>, login: Pick<Profile, "keyid" | "as">) {
          const secret_file = `keys/${name}.key`
          const text = yield* edited({ server, ...login, secret_file })
          yield* files.writePrivate(join(folder, secret_file), `${Redacted.value(secret)}\n`)
          yield* files.writePrivate(configPath, text)
          return join(folder, secret_file)
        },
        Effect.catchTag("FileError", asConfigError)
      ),

      /** Succeeds with whether there was a key to forget. */
      forgetKey: Effect.gen(function* () {
        if (keyPath === undefined && profile.keyid === undefined) return false
        const text = yield* edited({ keyid: undefined, secret_file: undefined })
        if (keyPath) yield* files.remove(keyPath)
        yield* files.writePrivate(configPath, text)
        return true
      }).pipe(Effect.catchTag("FileError", asConfigError))
    } as const
  },
  Effect.catchTag("FileError", asConfigError)
)

/** The profile in use, from flags, then the environment, then `config.toml`. */
export class Settings extends Context.Tag("workgate/shwarm/Settings")<
  Settings,
  Effect.Effect.Success<ReturnType<typeof make>>
>() {
  static readonly layer = (options: SettingsOptions) => Layer.effect(Settings, make(options))
}

/** The name given, or else the profile's. */
export const actingAs = (name: string | undefined, flag?: string) =>
  Effect.flatMap(Settings, ({ savedName }) => agentName(name ?? savedName, flag))
