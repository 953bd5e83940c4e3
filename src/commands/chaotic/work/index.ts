import { streamingCommand } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { wantedFlags } from "../issue/params.js"
import { runWorkers } from "./workers.js"

const { mine: _mine, include_assigned: _assigned, ...filters } = wantedFlags

export const workParams = {
  command: Arg.text("command", "What to run for each issue, after --").commandLine(),
  jobs: Flag.integer("-j, --jobs", "Work on this many issues at once", { min: 1, max: 64 }).default(1),
  worktree: Flag.boolean("--worktree", "Give each issue a git worktree and a branch of its own"),
  once: Flag.boolean("--once", "Take at most one issue for each job, without waiting, then exit"),
  drain: Flag.boolean("--drain", "Exit when nothing is ready and nothing is running"),
  close: Flag.boolean("--close", "Close an issue when the command exits 0, instead of moving it to in_review"),
  lease: Flag.duration("--lease", "How long a claim outlasts a worker that dies (default: 1m)"),
  ...filters
}

export const work = streamingCommand({
  summary: "Run a command for each ready issue, holding its claim meanwhile",
  example: "chaotic work --jobs 4 --worktree -- ./agent.sh",
  params: workParams,
  run: (values) => runWorkers(values)
})
