import { commands } from "../tree.js"
import { approve, attest, complete, forceClear, reject } from "./answer.js"
import { create, remove, restore, show, update } from "./define.js"
import { history, list, pending, status } from "./standing.js"

export const ritual = commands({
  summary: "Set and meet the steps that work must pass",
  children: {
    list,
    show,
    pending,
    status,
    attest,
    verify: async () => (await import("./checks.js")).verify,
    runs: async () => (await import("./checks.js")).runs,
    trust: async () => (await import("./checks.js")).trust,
    approve,
    complete,
    reject,
    "force-clear": forceClear,
    history,
    create,
    update,
    delete: remove,
    restore,
    group: async () => (await import("./group.js")).group
  }
})
