import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { issueTypeAliases, issueTypes, priorities, statuses } from "../../../schemas/chaotic/enums.js"
import { UsageError } from "../../../schemas/usage.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { projectFlag } from "../shared.js"

export const identifier = Arg.text("identifier", "The issue, such as APP-12")

export const statusFlag = (names: string, help: string) => Flag.choice(names, help, statuses)
export const priorityFlag = (names: string, help: string) => Flag.choice(names, help, priorities)
export const typeFlag = (names: string, help: string) => Flag.choice(names, help, issueTypes, issueTypeAliases)

/** The fields that `create` and `update` share, under their names in the contract. */
export const issueFields = {
  description: Flag.longText("--description", "The details, in Markdown"),
  status: statusFlag("--status", "Its status"),
  priority: priorityFlag("--priority", "Its priority"),
  issue_type: typeFlag("--type", "Its type"),
  estimate: Flag.integer("--estimate, --points", "Its size in points", { min: 0, max: 100 }),
  assignee: Flag.text("--assignee", "Who has it: me, a name, an e-mail address, or unassigned"),
  parent: Flag.text("--parent", "The issue that it is part of"),
  sprint: Flag.text("--sprint", "Its sprint: current, next, a name or number, or none"),
  blocked_by: Flag.text("--blocked-by", "An issue that must be finished first; repeatable").repeated(),
  relates_to: Flag.text("--relates-to", "A related issue; repeatable").repeated()
}

const readAttestation = (word: string) => {
  const [, name = "", note = ""] = /^([^:]*):(.*)$/s.exec(word) ?? []
  return name.trim() && note.trim()
    ? Either.right([name.trim(), note.trim()] as const)
    : Either.left("a ritual's name, a colon and a note")
}

export const attestFlag = Flag.custom(
  "--attest",
  "Attest a ritual first; repeatable",
  "NAME:NOTE",
  readAttestation
).repeated()

/** What `--attest` gave, as the contract takes it. */
export const notesOf = (pairs: ReadonlyArray<readonly [string, string]>) =>
  pairs.length > 0 ? Object.fromEntries(pairs) : undefined

export const leaseFlag = Flag.duration("--lease", "How long the claim lasts (default: 2h)")

export const allProjectsFlag = Flag.boolean("--all-projects", "Look in every project of the team")

export const readyFlags = {
  mine: Flag.boolean("--mine", "Those assigned to you, instead of to nobody"),
  include_assigned: Flag.boolean("--include-assigned", "Those assigned to anyone, too"),
  project: projectFlag,
  all_projects: allProjectsFlag
}

export const checkWhose = (flags: { readonly mine: boolean; readonly include_assigned: boolean }) =>
  flags.mine && flags.include_assigned
    ? Effect.fail(new UsageError({ message: "Give --mine or --include-assigned, not both." }))
    : Effect.void

/** Which ready issues `issue next` and `work` may take. */
export const wantedFlags = {
  label: Flag.text("-l, --label", "Only issues with all of these labels").list(),
  issue_type: typeFlag("--type", "Only this type"),
  ...readyFlags
}
