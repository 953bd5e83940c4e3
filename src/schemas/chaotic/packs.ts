import type { ApprovalMode, Trigger } from "./enums.js"
import { notFound } from "./errors.js"
import { fold } from "./names.js"

const ritual = (name: string, trigger: Trigger, prompt: string, approval_mode: ApprovalMode = "auto") => ({
  name,
  prompt,
  trigger,
  approval_mode,
  note_required: true,
  is_active: true
})

const pack = (name: string, description: string, rituals: ReadonlyArray<ReturnType<typeof ritual>>) => ({
  name,
  description,
  body: { version: 1, sections: { rituals } }
})

const writeTests = ritual(
  "write-tests",
  "ticket_close",
  "Name the tests that cover this change and say that they pass. If it needs none, say why."
)

/** Templates to start from. */
export const packs = [
  pack("consulting", "For work in someone else's codebase: learn its ways first, and own up to every shortcut.", [
    ritual(
      "orientation",
      "ticket_claim",
      "Read the code around this issue before changing it. Name the files that you read and the conventions that you will follow."
    ),
    ritual(
      "silent-shortcut-audit",
      "ticket_close",
      "List whatever you stubbed, skipped, hard-coded or silenced to finish, each with the issue that tracks it. If there is nothing, say so."
    ),
    ritual(
      "reference-correctness",
      "ticket_close",
      "Check that each path, name, command and link in what you wrote exists and does what you say. Say how you checked."
    ),
    ritual(
      "pattern-drift-audit",
      "every_sprint",
      "Compare this sprint's code with the older code beside it. Where one job is now done in two ways, say which should stay."
    ),
    ritual(
      "api-surface-review",
      "every_sprint",
      "List what this sprint added to, changed in or removed from the public interface, and who has to be told."
    )
  ]),
  pack("human-led", "A person signs off on each sprint's results, the backlog and the docs.", [
    ritual(
      "sprint-review",
      "every_sprint",
      "Sum up what this sprint finished, what slipped and why, for a person to approve.",
      "review"
    ),
    ritual(
      "backlog-grooming",
      "every_sprint",
      "Go through the backlog: cancel what is stale, estimate what is next, and propose the coming sprint's issues.",
      "review"
    ),
    ritual(
      "docs-checkpoint",
      "every_sprint",
      "Say which docs this sprint made untrue, and where each was put right.",
      "review"
    )
  ]),
  pack("rigor", "A person approves each design before work starts; tests and an epic are due at each close.", [
    writeTests,
    ritual("link-to-epic", "ticket_close", "Name the epic that this issue belongs to, or say why it stands alone."),
    ritual(
      "design-review",
      "ticket_claim",
      "Describe your approach, the alternatives that you rejected and the risks. Work starts once a person approves.",
      "review"
    ),
    ritual(
      "architecture-documentation",
      "every_sprint",
      "Bring the architecture notes in line with this sprint's changes, and name the documents that you touched."
    )
  ]),
  pack("solo-agent", "One check for an agent that works alone: tests before each close.", [writeTests])
]

export const findPack = (name: string) => packs.find((candidate) => candidate.name === fold(name.trim()))

export const packNotFound = (kind: string, name: string) =>
  notFound(kind, name, `The starter packs are ${packs.map((candidate) => candidate.name).join(", ")}.`)
