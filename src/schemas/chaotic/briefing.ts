import type { Page } from "./fields.js"
import type { Briefing } from "./insight.js"
import type { Ritual } from "./rituals.js"

// How a briefing is kept short. The engine and the adapter for the original's server share it.

export const briefingLimits = { claims: 3, comments: 2, ready: 5, rituals: 6 }

const bytesOfAllComments = 540

/** On one line, with an ellipsis where it was cut. */
const clip = (text: string, maxBytes: number) => {
  const flat = text
    .slice(0, maxBytes * 4)
    .replace(/\s+/g, " ")
    .trim()
  const { read } = new TextEncoder().encodeInto(flat, new Uint8Array(maxBytes))
  return read === flat.length && text.length <= maxBytes * 4 ? flat : `${flat.slice(0, read)}…`
}

const needsOf = ({ approval_mode, run }: Pick<Ritual, "approval_mode" | "run">) =>
  approval_mode !== "auto" ? approval_mode : run ? "check" : "note"

export const briefing = (facts: {
  readonly you: string
  readonly project: string
  readonly claims: Page<Briefing["claims"][number]>
  readonly ready: Page<Briefing["ready"][number]>
  readonly sprint: Briefing["sprint"] | undefined
  readonly rituals: ReadonlyArray<Pick<Ritual, "name" | "trigger" | "approval_mode" | "run">>
}): Briefing => {
  const { claims, ready, sprint, rituals } = facts
  const latest = claims.items.map(({ comments }) => comments.slice(-briefingLimits.comments))
  const bytesOfComment = Math.floor(bytesOfAllComments / Math.max(1, latest.flat().length))
  return {
    you: clip(facts.you, 40),
    project: facts.project,
    claims: claims.items.map(({ identifier, title, lease_expires_at }, index) => ({
      identifier,
      title: clip(title, 70),
      lease_expires_at,
      comments: (latest[index] ?? []).map(({ author_name, content }) => ({
        author_name: author_name && clip(author_name, 24),
        content: clip(content, bytesOfComment)
      }))
    })),
    more_claims: claims.more,
    ready: ready.items.map(({ identifier, priority, title }) => ({ identifier, priority, title: clip(title, 60) })),
    more_ready: ready.more,
    sprint: sprint
      ? { name: clip(sprint.name, 40), budget: sprint.budget, points_spent: sprint.points_spent, limbo: sprint.limbo }
      : null,
    rituals: rituals
      .slice(0, briefingLimits.rituals)
      .map((ritual) => ({ name: ritual.name, trigger: ritual.trigger, needs: needsOf(ritual) })),
    more_rituals: rituals.length > briefingLimits.rituals
  }
}
