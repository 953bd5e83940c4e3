import * as Either from "effect/Either"
import { engines, imagePattern } from "../../../services/sandbox/Job.js"
import type { Values } from "../../kernel/Command.js"
import { Flag } from "../../kernel/Param.js"
import { asFlag, nodeArg, textArg, textFlag } from "../params.js"

const matching = (pattern: RegExp, expected: string) => (word: string) =>
  pattern.test(word) ? Either.right(word) : Either.left(expected)

export const params = {
  node: nodeArg.optional(),
  text: textArg("A remark to post with the result", false),
  as: asFlag,
  image: Flag.custom(
    "--container",
    "Run in a container of this image",
    "IMAGE",
    matching(imagePattern, "an image's name")
  ),
  engine: Flag.choice("--engine", "The container engine (default: podman)", engines),
  noContainer: Flag.boolean("--no-container", "Run on this machine, within reach of your files and your key"),
  timeout: Flag.integer("--timeout", "The time limit in minutes (default: 30)", { min: 1, max: 1440 }),
  machine: Flag.custom(
    "--machine",
    "Describe this machine",
    "TEXT",
    matching(/^.{1,200}$/, "one line of at most 200 characters")
  ),
  claim: Flag.text("--claim", "Test this claim's links, and reply to it (status API)"),
  command: textFlag("--command", "The command to test the claim with"),
  dryRun: Flag.boolean("--dry-run", "Run it, but post nothing"),
  keep: Flag.boolean("--keep", "Keep the folder that it ran in"),
  report: Flag.text("--report", "Post this saved report.json, and run nothing"),
  logUrl: Flag.text("--log-url", "The public address of a log that is too large to post")
}

export type RunValues = Values<typeof params>
