import { resolve } from "node:path"
import * as Clock from "effect/Clock"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type { TrackerError } from "../../../schemas/chaotic/errors.js"
import { maxWaitMillis } from "../../../schemas/chaotic/events.js"
import type { Issue } from "../../../schemas/chaotic/issues.js"
import { dim, line, styled } from "../../../schemas/view.js"
import { layerSelected } from "../../../services/chaotic/connect.js"
import { isBarred, whenWorkAppears } from "../../../services/chaotic/next.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { Host } from "../../../services/Host.js"
import { note, Output } from "../../../services/Output.js"
import type { Values } from "../../kernel/Command.js"
import { noteRefusal, noteWaitForWork, patience } from "../waiting.js"
import { patiently } from "./hold.js"
import type { workParams } from "./index.js"
import { giveBack, type Outcome, type Plan, runJob } from "./job.js"
import { followClaim, requireTrustedChecks } from "./rituals.js"
import { makeSetbacks } from "./setbacks.js"
import { slotEnvironments } from "./slots.js"
import { worktrees } from "./worktrees.js"

const defaultLeaseSeconds = 60

const isFinished = ({ outcome }: Outcome) => ["done", "in_review", "canceled"].includes(outcome)

const report = ({ identifier, id, title, assignee_name }: Issue, result: Outcome) =>
  Effect.flatMap(Output, (output) =>
    output.isJson
      ? output.jsonLine({ identifier, id, agent: assignee_name, ...result })
      : output.print(
          line(
            styled(isFinished(result) ? "green" : "red", `${identifier} ${result.outcome}`),
            `: ${title}`,
            result.reason && dim(` (${result.reason})`)
          )
        )
  )

/** Runs the slots until they are told to stop or run out of work, and succeeds with the exit code. */
export const runWorkers = Effect.fnUntraced(function* (values: Values<typeof workParams>) {
  const { command: words, jobs, worktree, once, drain, close, lease = defaultLeaseSeconds, ...filters } = values
  const host = yield* Host
  // The child may run in another folder.
  const command = words.map((word, index) => (index === 0 && word.includes("/") ? resolve(host.cwd, word) : word))
  const plan: Plan = { command, close, lease_seconds: lease }
  const folderOf = worktree ? yield* worktrees : () => Effect.succeed(host.cwd)
  const isOneProject = filters.project !== undefined || !filters.all_projects
  const project = isOneProject ? yield* call("projects.get", { project: filters.project }) : undefined
  if (project) yield* requireTrustedChecks(project.id)
  const setbacks = makeSetbacks()
  const drained = yield* Deferred.make<void>()
  let idleSlots = 0
  let hasFailed = false
  let toldOfWait: string | undefined

  // An issue that a reviewer sends back to todo is still assigned to its slot.
  const wanted = Effect.map(Clock.currentTimeMillis, (now) => ({
    ...filters,
    include_mine: true,
    except: setbacks.resting(now),
    lease_seconds: lease
  }))

  const conclude = Effect.fnUntraced(function* (issue: Issue, result: Outcome) {
    setbacks.end(issue.id, isFinished(result), yield* Clock.currentTimeMillis)
    hasFailed ||= !isFinished(result)
    yield* report(issue, result)
  })

  const workOn = Effect.fnUntraced(
    function* (issue: Issue) {
      toldOfWait = undefined
      setbacks.start(issue.id)
      yield* note(dim(`${issue.identifier} started: ${issue.title}`))
      yield* conclude(issue, yield* runJob(issue, plan, folderOf(issue.identifier)))
    },
    (job, issue) => Effect.onError(job, () => giveBack(issue))
  )

  const workAfterRituals = (refusal: TrackerError) =>
    Effect.flatMap(followClaim(refusal, !once), ({ issue, isHeld }) =>
      isHeld
        ? workOn(issue)
        : conclude(issue, { outcome: "failed", exit_code: null, reason: "Its claim rituals were not met." })
    ).pipe(Effect.catchTag("NotFound", () => Effect.void))

  /** Succeeds with whether to go on. While any slot is busy, its issue may yet unblock others. */
  const idle = Effect.fnUntraced(function* (refusal: TrackerError | undefined) {
    const isLast = ++idleSlots === jobs
    if (once || (drain && isLast)) {
      if (refusal) yield* noteRefusal(refusal)
      else if (isLast) yield* note(dim("Nothing is ready."))
      hasFailed ||= refusal !== undefined
      return yield* Effect.as(Deferred.succeed(drained, undefined), false)
    }
    const reason = refusal?.code ?? "nothing ready"
    if (isLast && toldOfWait !== reason) {
      toldOfWait = reason
      yield* noteWaitForWork(refusal)
    }
    const goesOn = yield* Effect.raceFirst(
      Effect.as(whenWorkAppears(yield* wanted, maxWaitMillis, patience), true),
      Effect.as(Deferred.await(drained), false)
    )
    idleSlots--
    return goesOn
  })

  const turn = Effect.gen(function* () {
    const next = yield* Effect.either(patiently(call("work.next", yield* wanted)))
    if (next._tag === "Right") {
      if (next.right === null) return yield* idle(undefined)
      yield* workOn(next.right)
    } else {
      if (next.left.code !== "claim_rituals_pending") return yield* isBarred(next.left) ? idle(next.left) : next.left
      yield* workAfterRituals(next.left)
    }
    if (!once && !drain) yield* Effect.sleep(setbacks.pauseMillis())
    return !once
  })

  yield* Effect.forEach(
    yield* slotEnvironments(jobs, project?.id),
    (env) =>
      Effect.repeat(turn, { while: (goesOn) => goesOn }).pipe(
        Effect.provide(layerSelected({ alwaysAgent: true })),
        Effect.provideService(Host, { ...host, env })
      ),
    { concurrency: "unbounded", discard: true }
  )
  return hasFailed ? 1 : 0
})
