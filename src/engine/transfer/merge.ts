import { createHash } from "node:crypto"
import type { Remark } from "../../schemas/chaotic/transfer.js"
import type { Cell } from "./bulk.js"

const digest = (text: string) => createHash("sha256").update(text).digest("hex")

/** Stands for a value in a baseline, and is short however long the value is. */
export const fingerprint = (value: Cell | undefined): Cell =>
  typeof value === "string" && value.length > 36 ? digest(value).slice(0, 16) : value === "" ? null : (value ?? null)

/** A UUID that is the same whenever its parts are. */
export const derivedId = (...parts: ReadonlyArray<string>) => {
  const hex = digest(parts.join("\n"))
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`
}

/** What to do with a field, given the file's value, ours, and the file's at the last import if there was one. */
export const decide = (theirs: Cell, ours: Cell, base: Cell | undefined) => {
  if (theirs === ours || theirs === base) return "leave"
  return ours === base ? "take" : "conflict"
}

/** Gathers what an import has to say. */
export const makeRemarks = () => {
  const skipped: Array<Remark> = []
  const warnings: Array<Remark> = []
  type Subject = Pick<Remark, "row" | "id">
  const adder = (list: Array<Remark>) => (subject: Subject, code: string, message: string) =>
    void list.push({ row: subject.row, id: subject.id, code, message })
  const skip = adder(skipped)
  const warn = adder(warnings)
  return {
    skipped,
    warnings,
    skip,
    warn,
    deletedHere: (subject: Subject) => skip(subject, "deleted_here", "It was imported before, and then deleted here."),
    conflict: (subject: Subject, fields: ReadonlyArray<string>) =>
      warn(subject, "edited_here", `Kept the version here, which differs from the file's, of: ${fields.join(", ")}.`)
  }
}

export type Remarks = ReturnType<typeof makeRemarks>
