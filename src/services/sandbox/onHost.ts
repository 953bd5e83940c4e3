import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { Host } from "../Host.js"
import { Subprocess } from "../Subprocess.js"
import { scratchFolder } from "./folders.js"
import type { Job, Observer } from "./Job.js"

/**
 * Ends the children that left the process group, as `setsid` and `timeout` make them do. On Linux they can be told by
 * the job's own TMPDIR in their environment. Succeeds with whether there were any.
 */
const endStrays = (tmp: string) =>
  Effect.gen(function* () {
    const ids = (yield* Effect.try(() => readdirSync("/proc"))).filter((name) => /^\d+$/.test(name))
    const ended = yield* Effect.forEach(ids, (id) =>
      Effect.try(
        () =>
          `\0${readFileSync(`/proc/${id}/environ`, "utf8")}`.includes(`\0TMPDIR=${tmp}\0`) &&
          process.kill(Number(id), "SIGKILL")
      ).pipe(Effect.orElseSucceed(() => false))
    )
    return ended.includes(true)
  }).pipe(Effect.orElseSucceed(() => false))

export const onHost = Effect.fnUntraced(function* (job: Job, observer: Observer) {
  const { env } = yield* Host
  const subprocess = yield* Subprocess
  const [home, tmp] = [yield* scratchFolder("workgate-home-"), yield* scratchFolder("workgate-tmp-")]
  // A stray may fork while it is being looked for.
  yield* Effect.addFinalizer(() => Effect.repeat(endStrays(tmp), { while: (foundAny) => foundAny, times: 50 }))
  observer.started()
  return yield* subprocess.run({
    command: "sh",
    // Two pipes would lose the order between the streams.
    args: ["-c", 'exec "$@" 2>&1', "sh", ...job.command],
    cwd: join(job.folder, job.subfolder ?? ""),
    env: { PATH: env.PATH, HOME: home, LANG: "C.UTF-8", ...job.env, TMPDIR: tmp },
    onOutput: observer.output,
    // Only this process keeps the time limit.
    diesWithUs: true
  })
}, Effect.scoped)
