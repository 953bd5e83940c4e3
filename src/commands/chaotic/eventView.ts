import type { Event } from "../../schemas/chaotic/events.js"

/** What happened, in a few words and on one line. */
export const whatHappened = ({ activity_type, field_name, old_value, new_value, sprint_name }: Event) => {
  const verb = activity_type.replaceAll("_", " ")
  const brief = (text: string | null) => (text === null ? "none" : text.length > 200 ? `${text.slice(0, 200)}…` : text)
  if (activity_type.endsWith("_changed")) return `${verb}: ${brief(old_value)} -> ${brief(new_value)}`.toLowerCase()
  if (activity_type === "updated" || activity_type === "sprint_updated") return `updated ${field_name}`
  if (activity_type.startsWith("ritual_") && field_name) {
    return `${verb.slice("ritual ".length)} ${field_name}${new_value === null ? "" : `: ${brief(new_value)}`}`
  }
  const isId = field_name?.endsWith("_id") || activity_type === "lease_expired"
  const detail = isId ? sprint_name : (new_value ?? old_value)
  return detail === null ? verb : `${verb}: ${brief(detail)}`
}

export const subjectOf = (event: Event) => event.issue_identifier ?? event.document_title ?? event.sprint_name
