import { homedir } from "node:os"
import * as Context from "effect/Context"
import * as Either from "effect/Either"
import * as Layer from "effect/Layer"

/** Where the program runs: its environment variables, folders and system. */
export class Host extends Context.Tag("workgate/Host")<
  Host,
  {
    readonly env: Readonly<Record<string, string | undefined>>
    /** Empty when the folder has been deleted, as a finished worktree is. */
    readonly cwd: string
    readonly home: string
    readonly platform: NodeJS.Platform
  }
>() {
  static readonly live = (): Host["Type"] => ({
    env: process.env,
    cwd: Either.getOrElse(
      Either.try(() => process.cwd()),
      () => ""
    ),
    home: homedir(),
    platform: process.platform
  })

  static readonly layer = Layer.sync(Host, Host.live)
}

/** The environment for a program that we start on the user's behalf: theirs, less our own credentials. */
export const withoutCredentials = (env: Host["Type"]["env"]) =>
  Object.fromEntries(
    Object.entries(env).filter(([name]) => !/^(CHAOTIC_(API_KEY|TOKEN)|SHWARM_(KEY|BASIC_AUTH))$/.test(name))
  )
