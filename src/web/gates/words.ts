import type { ApprovalMode, Trigger } from "../../schemas/chaotic/enums.js"

export const triggerNames: Readonly<Record<Trigger | (string & {}), string>> = {
  ticket_close: "Before an issue is closed",
  ticket_claim: "Before an issue is started",
  every_sprint: "When a sprint ends"
}

export const modeNames: Readonly<Record<ApprovalMode | (string & {}), string>> = {
  auto: "The agent attests",
  review: "The agent attests, a person approves",
  gate: "Only a person completes it"
}
