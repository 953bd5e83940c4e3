import * as Predicate from "effect/Predicate"
import type { Located } from "../../../../engine/transfer/lines.js"
import type { Remarks } from "../../../../engine/transfer/merge.js"
import type { LinkKind } from "../../../../schemas/chaotic/transfer.js"
import { type Draft, listIn, recordsIn, textIn } from "../draft.js"
import { type Vocabulary, wordOf } from "../vocabulary.js"

// `gh issue list --json` writes camel case and the REST API snake case, so fields are looked up by `wordOf`.

/** Fields with a place of their own, and GitHub's internal ids and API addresses. */
const placed =
  /^(number|title|body|state|closed|(created|updated|closed)at|author|user|assignees?|labels|comments|parent|blockedby|blocking|(issue)?type|(node)?id|\w*url|reactions|reactiongroups|authorassociation|\w+summary)$/

const nameIn = (value: unknown) =>
  textIn(Predicate.isRecord(value) ? (value.login ?? value.name ?? value.title) : value)

const nodesIn = (value: unknown) => recordsIn(Predicate.isRecord(value) && "nodes" in value ? value.nodes : value)

const repositoryIn = (url: unknown) => /(?<![^/])([^/]+\/[^/]+)\/issues\/\d+$/.exec(textIn(url))?.[1]

/** Before GitHub had links, people wrote them. */
const linkInProse =
  /^[ *_>-]{0,8}(parent(?: issue)?|blocked by|depends on)[ *_:]{0,6}(#\d+(?:(?:, ?| and )#\d+){0,1000})/gim

const toDraft = ({ row, value }: Located, vocabulary: Vocabulary): Draft => {
  const fields = new Map(Object.entries(value).map(([name, field]) => [wordOf(name), field]))
  const said = (name: string, read = textIn) => (fields.has(name) ? read(fields.get(name)) : undefined)
  const url = fields.get("htmlurl") ?? fields.get("url")
  const origin = repositoryIn(url)
  const reference = (node: Record<string, unknown>) => {
    const repository = repositoryIn(node.url)
    return `${origin && repository && repository !== origin ? repository : ""}#${textIn(node.number)}`
  }

  const linked = { parent: "parent", blockedby: "blocked_by", blocking: "blocks" } as const
  const links: Array<{ kind: LinkKind; target: string }> = Object.entries(linked).flatMap(([name, kind]) =>
    nodesIn(fields.get(name)).map((node) => ({ kind, target: reference(node) }))
  )
  let hasParent = links.some(({ kind }) => kind === "parent")
  for (const [, words = "", targets = ""] of said("body")?.matchAll(linkInProse) ?? []) {
    const kind = /^parent/i.test(words) ? "parent" : "blocked_by"
    for (const target of targets.match(/#\d+/g) ?? []) {
      if (kind !== "parent" || !hasParent) links.push({ kind, target })
      hasParent ||= kind === "parent"
    }
  }

  const labels = fields.has("labels") ? listIn(fields.get("labels")).map(nameIn) : undefined
  /** GitHub has no priority, and often no type, but in a label such as `priority: high` or `bug`. */
  const inLabels = (kind: "priority" | "type") =>
    labels &&
    (labels
      .map((label) => label.replace(/^(priority|prio|type|kind)\W+|(?<!\W)\W+priority$/i, ""))
      .find((word) => !/^\d+$/.test(word) && vocabulary.meaning(kind, word)) ??
      "")
  const [assignee = "", ...others] = listIn(fields.get("assignees") ?? fields.get("assignee")).map(nameIn)
  const isClosed = Boolean(fields.get("closed") ?? fields.get("closedat"))
  const comments = fields.get("comments")
  const readable = (name: string, field: unknown) =>
    wordOf(name) === "subissues"
      ? nodesIn(field).map(reference)
      : listIn(field).map((item) => (Predicate.isRecord(item) && nameIn(item)) || item)

  return {
    row,
    id: said("number", (number) => `#${textIn(number)}`),
    origin,
    title: said("title") ?? said("number", (number) => `Issue #${textIn(number)}`) ?? "",
    description: said("body"),
    status:
      said("state") ?? (fields.has("closed") || fields.has("closedat") ? (isClosed ? "closed" : "open") : undefined),
    isDropped: /not.planned|duplicate/i.test(said("statereason") ?? ""),
    priority: inLabels("priority"),
    type: nameIn(fields.get("issuetype") ?? fields.get("type")) || inLabels("type"),
    assignee: fields.has("assignees") || fields.has("assignee") ? assignee : undefined,
    creator: nameIn(fields.get("author") ?? fields.get("user")),
    created: said("createdat"),
    updated: said("updatedat"),
    completed: said("closedat"),
    labels,
    comments: recordsIn(comments).map(({ author, user, body, createdAt, created_at }) => ({
      author: nameIn(author ?? user),
      created: textIn(createdAt ?? created_at),
      content: textIn(body)
    })),
    links: ["body", ...Object.keys(linked)].some((name) => fields.has(name)) ? links : undefined,
    extras: [
      ["link", url],
      ["also assigned", others],
      ["comments that the export left out", Array.isArray(comments) ? undefined : comments],
      ...Object.entries(value)
        .filter(([name, field]) => !placed.test(wordOf(name)) && field !== false)
        .map(([name, field]) => [name, readable(name, field)] as const)
    ]
  }
}

export async function* githubDrafts(pieces: AsyncIterable<Array<Located>>, vocabulary: Vocabulary, remarks: Remarks) {
  for await (const records of pieces) {
    yield records.flatMap((record) => {
      const { row, value } = record
      if (!value.pull_request) return [toDraft(record, vocabulary)]
      remarks.skip({ row, id: `#${textIn(value.number)}` }, "not_work", "It is a pull request.")
      return []
    })
  }
}
