import { existsSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { jsonLinesOf, type Located } from "../../../../engine/transfer/lines.js"
import type { Remarks } from "../../../../engine/transfer/merge.js"
import { isClosed } from "../../../../schemas/chaotic/enums.js"
import { fold } from "../../../../schemas/chaotic/names.js"
import type { LinkKind } from "../../../../schemas/chaotic/transfer.js"
import { type Draft, listIn, parentInId, recordsIn, textIn } from "../draft.js"
import type { Vocabulary } from "../vocabulary.js"
import { inheritedBlockers, type Waiter } from "./beadsBlockers.js"

const notWork = new Set(["message", "molecule", "gate", "agent", "role", "rig", "event", "convoy", "merge-request"])

const reasonToSkip = ({ value }: Located) => {
  if ("_schema" in value) return ["header", "It is the file's header."] as const
  if (value.status === "tombstone") return ["deleted", "It marks a deleted issue."] as const
  const kind =
    (value._type !== undefined && value._type !== "issue" && textIn(value._type)) ||
    (notWork.has(textIn(value.issue_type)) && textIn(value.issue_type)) ||
    ((value.ephemeral || value.wisp) && "ephemeral") ||
    (value.is_template && "template")
  return kind ? (["not_work", `It is not a work item (${kind}).`] as const) : undefined
}

/** Fields with a place of their own, and those that beads works out from the others. */
const placed = new Set(
  `id title description status priority issue_type assignee created_by created_at updated_at closed_at due_at labels
  comments dependencies parent _type content_hash dependency_count dependent_count comment_count`.split(/\s+/)
)

const kinds: ReadonlyMap<string, LinkKind> = new Map([
  ["parent-child", "parent"],
  ["blocks", "blocked_by"],
  ["conditional-blocks", "blocked_by"],
  ["waits-for", "blocked_by"],
  ["duplicates", "duplicates"],
  ["related", "relates_to"],
  ["relates-to", "relates_to"]
])

const dependenciesOf = ({ value }: Located) =>
  recordsIn(value.dependencies).map((dependency) => {
    const type = textIn(dependency.type ?? dependency.dependency_type ?? "blocks").replaceAll("_", "-")
    return { type, kind: kinds.get(type), target: textIn(dependency.depends_on_id ?? dependency.id) }
  })

const keyOf = (id: unknown) => fold(textIn(id).trim())

/** What must be known of a record that is not closed before the others can be read. */
interface Open extends Waiter {
  readonly isSkipped: boolean
  readonly deferredUntil: string
}

const toDraft = ({ row, value }: Located, open: ReadonlyMap<string, Open>, inherited: Iterable<string> = []): Draft => {
  const id = textIn(value.id)
  const extras = Object.entries(value).filter(([name, value]) => !placed.has(name) && value !== ".")
  const links: Array<{ kind: LinkKind; target: string }> = []
  let parent = textIn(value.parent)
  for (const { type, kind, target } of dependenciesOf({ row, value })) {
    if (kind === "parent" && (parent || target) === target) parent = target
    else if (kind !== undefined && kind !== "parent") links.push({ kind, target })
    else {
      links.push({ kind: "relates_to", target })
      extras.push([kind ? "other parent" : type, target])
    }
  }
  for (const target of inherited) links.push({ kind: "blocked_by", target })
  parent ||= parentInId(id)
  links.push({ kind: "parent", target: parent })
  const comments = recordsIn(value.comments)
  if (comments.length === 0) extras.push(["comments that the export left out", value.comment_count])
  return {
    row,
    id,
    title: textIn(value.title),
    description: textIn(value.description),
    status: textIn(value.status) || "open",
    // In beads, a date of deferral also holds the direct sub-issues. A parent's status holds none.
    deferredUntil: [textIn(value.defer_until), open.get(keyOf(parent))?.deferredUntil ?? ""].filter(Boolean),
    waitsOnSkipped: links.some(({ kind, target }) => kind === "blocked_by" && open.get(keyOf(target))?.isSkipped),
    priority: textIn(value.priority),
    type: textIn(value.issue_type),
    assignee: textIn(value.assignee),
    creator: textIn(value.created_by),
    created: textIn(value.created_at),
    updated: textIn(value.updated_at),
    completed: textIn(value.closed_at),
    due: textIn(value.due_at),
    labels: listIn(value.labels).map(textIn),
    comments: comments.map(({ author, created_at, text }) => ({
      author: textIn(author),
      created: textIn(created_at),
      content: textIn(text)
    })),
    links,
    extras
  }
}

/** `bd backup` writes a file for each table, where `bd export` writes whole issues. */
const partsBeside = async (path: string) => {
  const parts = new Map<unknown, Record<string, Array<unknown>>>()
  for (const name of basename(path) === "issues.jsonl" ? ["labels", "dependencies", "comments"] : []) {
    const file = join(dirname(path), `${name}.jsonl`)
    for await (const records of existsSync(file) ? jsonLinesOf(file) : []) {
      for (const { value } of records) {
        const own = parts.get(value.issue_id) ?? {}
        own[name] ??= []
        own[name].push(value.label ?? value)
        parts.set(value.issue_id, own)
      }
    }
  }
  return parts
}

type Pieces = AsyncIterable<Array<Located>>

/** Of the records with one id, the last updated counts, as it does in the import. */
const openRecordsIn = async (pieces: Pieces, vocabulary: Vocabulary) => {
  const open = new Map<string, Open>()
  const updated = new Map<string, number>()
  for await (const records of pieces) {
    for (const record of records) {
      const { row, value } = record
      const [id, time] = [keyOf(value.id), Date.parse(textIn(value.updated_at)) || 0]
      if (id === "" || value.status === "tombstone" || time < (updated.get(id) ?? time)) continue
      updated.set(id, time)
      const status = vocabulary.meaning("status", textIn(value.status))
      if (status && isClosed(status)) {
        open.delete(id)
        continue
      }
      const dependencies = dependenciesOf(record)
      const named = (wanted: LinkKind) =>
        dependencies.flatMap(({ kind, target }) => (kind === wanted ? keyOf(target) : []))
      open.set(id, {
        row,
        parents: [keyOf(value.parent), ...named("parent")],
        blockers: named("blocked_by"),
        isSkipped: reasonToSkip(record) !== undefined,
        deferredUntil: textIn(value.defer_until)
      })
    }
  }
  return open
}

/** Reads the file twice, since an issue may come before those above it and their blockers. */
export async function* beadsDrafts(path: string, read: () => Pieces, vocabulary: Vocabulary, remarks: Remarks) {
  const parts = await partsBeside(path)
  async function* whole() {
    for await (const records of read()) {
      yield records.map(({ row, value }) => ({
        row,
        value: parts.has(value.id) ? { ...parts.get(value.id), ...value } : value
      }))
    }
  }
  const open = await openRecordsIn(whole(), vocabulary)
  const inherited = inheritedBlockers(open, remarks)
  for await (const records of whole()) {
    yield records.flatMap(({ row, value }) => {
      const reason = reasonToSkip({ row, value })
      if (reason) remarks.skip({ row, id: textIn(value.id) || undefined }, reason[0], reason[1])
      return reason ? [] : [toDraft({ row, value }, open, inherited.get(keyOf(value.id)))]
    })
  }
}
