import { existsSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { jsonLinesOf, type Located } from "../../../../engine/transfer/lines.js"
import type { Remarks } from "../../../../engine/transfer/merge.js"
import type { LinkKind } from "../../../../schemas/chaotic/transfer.js"
import { type Draft, listIn, parentInId, recordsIn, textIn } from "../draft.js"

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

const toDraft = ({ row, value }: Located): Draft => {
  const id = textIn(value.id)
  const extras = Object.entries(value).filter(([name, value]) => !placed.has(name) && value !== ".")
  const links: Array<{ kind: LinkKind; target: string }> = []
  let parent = textIn(value.parent)
  for (const dependency of recordsIn(value.dependencies)) {
    const type = textIn(dependency.type ?? dependency.dependency_type ?? "blocks").replaceAll("_", "-")
    const target = textIn(dependency.depends_on_id ?? dependency.id)
    const kind = kinds.get(type)
    if (kind === "parent" && (parent || target) === target) parent = target
    else if (kind !== undefined && kind !== "parent") links.push({ kind, target })
    else {
      links.push({ kind: "relates_to", target })
      extras.push([kind ? "other parent" : type, target])
    }
  }
  links.push({ kind: "parent", target: parent || parentInId(id) })
  const comments = recordsIn(value.comments)
  if (comments.length === 0) extras.push(["comments that the export left out", value.comment_count])
  return {
    row,
    id,
    title: textIn(value.title),
    description: textIn(value.description),
    status: textIn(value.status) || "open",
    deferredUntil: textIn(value.defer_until),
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

export async function* beadsDrafts(path: string, pieces: AsyncIterable<Array<Located>>, remarks: Remarks) {
  const parts = await partsBeside(path)
  for await (const records of pieces) {
    yield records.flatMap(({ row, value }) => {
      const reason = reasonToSkip({ row, value })
      if (reason) remarks.skip({ row, id: textIn(value.id) || undefined }, reason[0], reason[1])
      const own = parts.get(value.id)
      return reason ? [] : [toDraft({ row, value: own ? { ...own, ...value } : value })]
    })
  }
}
