import * as Effect from "effect/Effect"
import { isUnselected } from "../../../schemas/chaotic/errors.js"
import { dim, line, styled } from "../../../schemas/view.js"
import { noTracker } from "../../../services/chaotic/connect.js"
import { type Selection, selectTracker } from "../../../services/chaotic/settings/selection.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { Files } from "../../../services/Files.js"
import { Host } from "../../../services/Host.js"
import { command } from "../../kernel/Command.js"
import { type Finding, failed, ok, warning } from "./Finding.js"

const hasFailed = (findings: ReadonlyArray<Finding>) => findings.some(({ status }) => status === "failed")

const checkPrivacy = Effect.fnUntraced(function* (selection: Selection) {
  const path = selection.kind === "local" ? selection.store : selection.config.profile.path
  const mode = (yield* (yield* Files).stat(path))?.mode ?? 0
  const isShared = (mode & 0o077) !== 0 && (yield* Host).platform !== "win32"
  const fix = `Unless you mean to share it, run: chmod 600 '${path.replaceAll("'", "'\\''")}'`
  return isShared ? [warning("config", `Other users can read or change ${path}.`, fix)] : []
})

const checkIdentity = Effect.match(call("accounts.me", {}), {
  onSuccess: ({ name, is_agent }) => ok("identity", `You act as ${is_agent ? "the agent " : ""}${name}.`),
  onFailure: (error) => failed("identity", error)
})

const checkProject = Effect.match(call("projects.get", {}), {
  onSuccess: ({ name, key }) => ok("project", `${name} (${key}) is the current project.`),
  onFailure: (error) => ({ ...failed("project", error), ...(isUnselected(error) && { status: "warning" as const }) })
})

/** Each check relies on those before it, so the first failure is the last finding, and the one to fix. */
const examine = Effect.gen(function* () {
  const selection = yield* Effect.filterOrFail(selectTracker(), ({ kind }) => kind !== "none", noTracker)
  const findings = [
    ok("config", `The ${selection.kind === "local" ? "local store" : "server"} is in use because ${selection.reason}.`),
    ...(yield* checkPrivacy(selection)),
    ...(selection.kind === "local"
      ? yield* (yield* Effect.promise(() => import("./store.js"))).checkStore(selection.store)
      : yield* (yield* Effect.promise(() => import("./server.js"))).checkServer(selection.config.url))
  ]
  for (const check of [checkIdentity, checkProject]) if (!hasFailed(findings)) findings.push(yield* check)
  return findings
}).pipe(Effect.catchAll((error) => Effect.succeed([failed("config", error)])))

const styles = { ok: "green", warning: "yellow", failed: "red" } as const

export const doctor = command({
  summary: "Check the settings, the store or server, and the clock, and name each fix",
  example: "chaotic doctor",
  run: () => Effect.map(examine, (checks) => ({ ok: !hasFailed(checks), checks })),
  text: ({ checks }) =>
    checks.map(({ check, status, message, fix }) => [
      line(styled(styles[status], status.padEnd(9)), check.padEnd(10), message),
      fix ? dim(" ".repeat(19) + fix) : null
    ]),
  exitCode: ({ ok }) => (ok ? 0 : 1)
})
