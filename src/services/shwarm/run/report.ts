import { availableParallelism } from "node:os"
import { formatDuration } from "../../../schemas/duration.js"
import { maxBodyBytes, maxLogBytes, maxTextLength } from "../../../schemas/shwarm/requests.js"
import type { Job, Outcome } from "../../sandbox/Job.js"
import type { Subject } from "./subject.js"

const systemNames: Partial<Record<NodeJS.Platform, string>> = { darwin: "macos", win32: "windows" }

export const describeMachine = (platform: NodeJS.Platform) =>
  `${systemNames[platform] ?? platform}, ${process.arch}, ${availableParallelism()} cpus`

export interface FinishedRun {
  readonly subject: Subject
  readonly job: Pick<Job, "container" | "timeLimitSeconds">
  readonly outcome: Outcome
  readonly scriptHash: string
  readonly machine: string
  readonly as: string | undefined
  readonly text: string | undefined
}

/** Markdown that shows any text as it is. */
const fenced = (text: string) => {
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3))
  return `${fence}\n${text.replace(/\n$/, "")}\n${fence}`
}

const paragraphs = (...parts: ReadonlyArray<string | false | undefined>) => parts.filter(Boolean).join("\n\n")

/** What is posted for a run: a run report on a submission, or a reply to a claim. A log that does not fit is left out. */
export const reportOf = ({ subject, job, outcome, scriptHash, machine, as, text }: FinishedRun) => {
  const log = outcome.log || "(no output)"
  const notes = paragraphs(
    text,
    outcome.timedOut && `Stopped at the time limit of ${formatDuration(job.timeLimitSeconds)}.`,
    outcome.omittedBytes > 0 && `${outcome.omittedBytes} bytes in the middle of the log were left out.`,
    job.container && `Ran in the container image ${job.container.image}.`
  )
  const couldFit = Buffer.byteLength(log) <= maxLogBytes

  if (subject.hash === undefined) {
    const summary = paragraphs(
      notes,
      `Verified the pinned links, then ran this on ${machine}:`,
      fenced(subject.command),
      `Exit ${outcome.exitCode}.`
    )
    const whole = couldFit && paragraphs(summary, fenced(log))
    const inline = whole && whole.length <= maxTextLength && whole
    return {
      report: { as, kind: "post", reply_to: subject.post, text: inline || summary },
      log,
      holdsLog: Boolean(inline)
    }
  }
  const report = {
    as,
    kind: "check",
    slot: "run",
    on: subject.post,
    submission_hash: subject.hash,
    script_hash: scriptHash,
    exit: outcome.exitCode,
    env: machine,
    text: notes || undefined
  }
  // A control character takes six bytes in JSON, so a log within its own limit can still burst the request's.
  const holdsLog = couldFit && Buffer.byteLength(JSON.stringify({ ...report, log })) <= maxBodyBytes
  return { report: holdsLog ? { ...report, log } : report, log, holdsLog }
}
