import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { block, dim } from "../../../schemas/view.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { command } from "../../kernel/Command.js"
import { Flag } from "../../kernel/Param.js"
import { done, when } from "../shared.js"
import { noteWaitForWork, patience, timedOut, timeoutFlag } from "../waiting.js"
import { checkWhose, identifier, leaseFlag, wantedFlags } from "./params.js"
import { did } from "./views.js"

export const next = command({
  summary: "Claim the best ready issue in one step, and print it",
  example: "chaotic issue next --wait --label backend --json",
  params: {
    wait: Flag.boolean("--wait", "With nothing ready, wait until something is; --timeout implies it"),
    timeout: timeoutFlag,
    lease_seconds: leaseFlag,
    resume: Flag.boolean("--resume", "Return your own unfinished claim first"),
    ...wantedFlags
  },
  run: ({ wait, timeout, ...wanted }) =>
    Effect.gen(function* () {
      yield* checkWhose(wanted)
      if (!wait && timeout === undefined) return { issue: yield* call("work.next", wanted), hasWaited: false }
      const { waitForNext } = yield* Effect.promise(() => import("../../../services/chaotic/next.js"))
      const deadline = (yield* Clock.currentTimeMillis) + (timeout ?? Infinity) * 1000
      return { issue: yield* waitForNext(wanted, { ...patience, deadline, onWait: noteWaitForWork }), hasWaited: true }
    }),
  json: ({ issue }) => issue,
  text: ({ issue, hasWaited }) =>
    issue
      ? [
          done(
            issue.resumed ? "Resumed" : "Claimed",
            `${issue.identifier} until ${when(issue.lease_expires_at)}: ${issue.title}`
          ),
          issue.description ? block(issue.description, 2) : null
        ]
      : !hasWaited && ["Nothing is ready.", dim("Wait for work with: chaotic issue next --wait")],
  remark: ({ issue, hasWaited }) => !issue && hasWaited && "Timed out with nothing to claim.",
  exitCode: ({ issue, hasWaited }) => (!issue && hasWaited ? timedOut : 0)
})

export const release = command({
  summary: "Give a claim back, so that someone else can take the issue",
  example: 'chaotic issue release APP-12 --comment "Needs the staging password"',
  params: { issue: identifier, comment: Flag.longText("--comment", "Say why, for whoever takes it next") },
  run: (input) => call("work.release", input),
  text: did("Released")
})
