export const statuses = ["backlog", "todo", "in_progress", "in_review", "done", "canceled"] as const
export type Status = (typeof statuses)[number]

export const isClosed = (status: string) => status === "done" || status === "canceled"

/** Ascending. */
export const priorities = ["no_priority", "low", "medium", "high", "urgent"] as const
export type Priority = (typeof priorities)[number]

/** One step up or down, staying put at either end. */
export const shiftedPriority = (priority: string, step: 1 | -1): Priority => {
  const index = (priorities as ReadonlyArray<string>).indexOf(priority) + step
  return priorities[index] ?? (step === 1 ? "urgent" : "no_priority")
}

export const issueTypes = ["task", "bug", "feature", "chore", "docs", "tech_debt", "refactor", "epic"] as const
export type IssueType = (typeof issueTypes)[number]

export const issueTypeAliases: Readonly<Record<string, IssueType>> = {
  feat: "feature",
  improvement: "feature",
  doc: "docs",
  debt: "tech_debt",
  techdebt: "tech_debt",
  "tech-debt": "tech_debt"
}

export const relationTypes = ["blocks", "relates_to", "duplicates"] as const
export type RelationType = (typeof relationTypes)[number]

export const sortKeys = ["created", "updated", "priority", "status", "title", "estimate", "random"] as const
export const sortOrders = ["asc", "desc"] as const

export const estimateScales = ["fibonacci", "linear", "powers_of_2", "tshirt"] as const
export const unestimatedHandlings = ["default_one_point", "block_until_estimated"] as const

export const roles = ["owner", "admin", "member"] as const
export type Role = (typeof roles)[number]

/** A team has one owner, who made it, so no other can be appointed. */
export const grantableRoles = ["member", "admin"] as const

export const sprintStatuses = ["planned", "active", "completed"] as const
export type SprintStatus = (typeof sprintStatuses)[number]

export const triggers = ["every_sprint", "ticket_close", "ticket_claim"] as const
export type Trigger = (typeof triggers)[number]

export const approvalModes = ["auto", "review", "gate"] as const
export type ApprovalMode = (typeof approvalModes)[number]

export const selectionModes = ["random_one", "round_robin", "percentage"] as const
export type SelectionMode = (typeof selectionModes)[number]
