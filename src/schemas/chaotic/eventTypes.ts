const sameName = [
  "status_changed",
  "priority_changed",
  "assigned",
  "unassigned",
  "labeled",
  "unlabeled",
  "moved_to_sprint",
  "removed_from_sprint",
  "intent_opened",
  "intent_cleared",
  "intent_canceled",
  "lease_expired",
  "sprint_started",
  "sprint_updated",
  "sprint_closed",
  "sprint_completed"
]

/** The activity types that each word of `--type` stands for. */
const activityTypes: Readonly<Record<string, ReadonlyArray<string>>> = {
  commented: ["commented", "doc_commented"],
  created: ["created", "doc_created"],
  updated: ["updated", "doc_updated"],
  deleted: ["deleted", "doc_deleted", "project_deleted", "ritual_deleted"],
  attested: ["ritual_attested"],
  approved: ["ritual_approved"],
  rejected: ["ritual_rejected"],
  ran: ["ritual_ran"],
  email_failed: ["email_delivery_failed"],
  ...Object.fromEntries(sameName.map((type) => [type, [type]]))
}

export const typeWords = ["any", ...Object.keys(activityTypes)]

export const isNamedBy = (words: ReadonlyArray<string>, activityType: string) =>
  words.some((word) => activityTypes[word]?.includes(activityType))

export const isAnyType = (words: ReadonlyArray<string>) => words.length === 0 || words.includes("any")
