import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import { Refused, type Unavailable } from "../../../schemas/chaotic/errors.js"
import type { FileError } from "../../../schemas/usage.js"
import { Files } from "../../Files.js"
import { Host } from "../../Host.js"
import type { Subprocess } from "../../Subprocess.js"
import { chaoticHome } from "../settings/folder.js"
import { type Argv, runTool, tryTool } from "./tools.js"

const unit = "chaotic.service"

/** systemd expands `%` and `$` even inside quotes. */
const unitWord = (word: string) => JSON.stringify(word).replace(/[%$]/g, "$&$&")

const unitText = (argv: Argv) => `[Unit]
Description=chaotic, the issue tracker's server

[Service]
ExecStart=${argv.map(unitWord).join(" ")}
Restart=on-failure
RestartSec=2
UMask=0077

[Install]
WantedBy=default.target
`

type Step<A = unknown> = Effect.Effect<A, Unavailable | FileError, Host | Subprocess>

interface Supervisor {
  /** The file that defines the service. */
  readonly path: string
  /** Defines the service, to be started at each login. */
  readonly register: (argv: Argv) => Step
  readonly unregister: Step
  readonly start: Step
  readonly stop: Step
  readonly isRunning: Step<boolean>
  /** The command that prints the end of the log. */
  readonly logs: (lines: number, follow: boolean) => Argv
  readonly advice?: string
}

const systemd: Effect.Effect<Supervisor, never, Host | Files> = Effect.gen(function* () {
  const { env, home } = yield* Host
  const files = yield* Files
  const path = join(env.XDG_CONFIG_HOME || join(home, ".config"), "systemd/user", unit)
  const systemctl = (...args: ReadonlyArray<string>) =>
    runTool(["systemctl", "--user", ...args], "Where systemd has no user session, run chaotic serve yourself.")
  return {
    path,
    register: (argv) =>
      Effect.all([files.writePrivate(path, unitText(argv)), systemctl("daemon-reload"), systemctl("enable", unit)]),
    unregister: Effect.all([
      Effect.ignore(systemctl("disable", unit)),
      files.remove(path),
      Effect.ignore(systemctl("daemon-reload"))
    ]),
    start: systemctl("start", unit),
    stop: systemctl("stop", unit),
    isRunning: Effect.map(tryTool(["systemctl", "--user", "is-active", unit]), ({ code }) => code === 0),
    logs: (lines, follow) => [
      "journalctl",
      ...["--user", "-u", unit, "-n", `${lines}`, "-o", "cat", "--no-pager"],
      ...(follow ? ["-f"] : [])
    ],
    advice: "To keep it running while you are logged out: loginctl enable-linger"
  }
})

const label = "com.chaotic.server"

const plistString = (text: string) => `<string>${text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`)}</string>`

const plistText = (argv: Argv, log: string) => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${plistString(label)}
  <key>ProgramArguments</key><array>${argv.map(plistString).join("")}</array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>StandardOutPath</key>${plistString(log)}
  <key>StandardErrorPath</key>${plistString(log)}
</dict>
</plist>
`

const launchd: typeof systemd = Effect.gen(function* () {
  const files = yield* Files
  const path = join((yield* Host).home, "Library/LaunchAgents", `${label}.plist`)
  const log = join(yield* chaoticHome, "logs/server.log")
  const domain = `gui/${process.getuid?.()}`
  const print = tryTool(["launchctl", "print", `${domain}/${label}`])
  // `bootout` fails for an agent that is not loaded, and can return before one that is has gone.
  const stop = Effect.zipRight(
    tryTool(["launchctl", "bootout", `${domain}/${label}`]),
    Effect.repeat(print, {
      until: ({ code }) => code !== 0,
      schedule: Schedule.upTo(Schedule.spaced(100), "30 seconds")
    })
  )
  return {
    path,
    register: Effect.fnUntraced(function* (argv: Argv) {
      if (!(yield* files.stat(log))) yield* files.writePrivate(log, "")
      yield* files.writePrivate(path, plistText(argv, log))
    }),
    unregister: files.remove(path),
    start: Effect.zipRight(stop, runTool(["launchctl", "bootstrap", domain, path])),
    stop,
    isRunning: Effect.map(print, ({ output }) => /^[ \t]*pid = \d+/m.test(output)),
    logs: (lines, follow) => ["tail", "-n", `${lines}`, ...(follow ? ["-F"] : []), log]
  }
})

/** What keeps a user's services running on this system. The names are the original's, so only one can be installed. */
export const findSupervisor = Effect.gen(function* () {
  const { platform } = yield* Host
  if (platform === "linux") return yield* systemd
  if (platform === "darwin") return yield* launchd
  const hint = "Run chaotic serve under this system's own service manager."
  return yield* new Refused({ code: "unsupported", message: "chaotic system needs systemd or launchd.", hint })
})
