import { formatDuration } from "../../../schemas/duration.js"
import { block, bold, dim, fields, styled, type View } from "../../../schemas/view.js"
import type { Job } from "../../../services/sandbox/Job.js"
import type { Script } from "../../../services/shwarm/run/scripts.js"
import type { Subject } from "../../../services/shwarm/run/subject.js"
import type { Workspace } from "../../../services/shwarm/run/workspace.js"

/** Code with every character that cannot be seen spelled out, and a bar before each line so none passes for ours. */
const quoted = (code: string) =>
  block(
    code
      .replace(
        /(?![ \n\t])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu,
        (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`
      )
      .trimEnd()
      .replace(/^/gm, "| "),
    2
  )

const showScript = ({ name, sha256, start, unshownBytes }: Script): View => [
  bold(`Script ${name} (sha256 ${sha256}):`),
  start.includes("\0")
    ? dim("  (not text)")
    : [quoted(start), unshownBytes > 0 && dim(`  (and ${unshownBytes} more bytes)`)]
]

/** All that the user is agreeing to. */
export const showPlan = (subject: Subject, { entries }: Workspace, scripts: ReadonlyArray<Script>, job: Job): View => [
  bold(`About to test ${subject.name} by ${subject.by}${subject.hash ? ` (hash ${subject.hash})` : ""}:`),
  quoted(subject.text),
  bold("Links, all verified:"),
  fields(
    Object.fromEntries(
      entries.map(({ name, link }) => [
        name,
        "repo" in link
          ? `${link.repo}@${link.commit}${link.path ? `:${link.path}` : ""}`
          : `${link.url}#sha256=${link.sha256}`
      ])
    ),
    2
  ),
  bold("Command:"),
  quoted(subject.command),
  scripts.length > 0 ? scripts.map(showScript) : dim("It names no fetched script, so its own text is what is hashed."),
  fields({
    Folder: [job.folder, job.subfolder].filter(Boolean).join("/"),
    "Time limit": formatDuration(job.timeLimitSeconds),
    Container: job.container
      ? `${job.container.image}, in ${job.container.engine}, with no network`
      : styled("red", "none: the command can reach the network and your files, your saved key included")
  })
]
