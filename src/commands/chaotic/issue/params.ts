import { issueTypeAliases, issueTypes, priorities, statuses } from "../../../schemas/chaotic/enums.js"
import { Arg, Flag } from "../../kernel/Param.js"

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
  blocked_by: Flag.text("--blocked-by", "An issue that must be finished first; repeatable").repeated(),
  relates_to: Flag.text("--relates-to", "A related issue; repeatable").repeated()
}
