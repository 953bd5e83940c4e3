import { linkKinds, type Source } from "../../../../schemas/chaotic/transfer.js"
import type { Draft } from "../draft.js"
import { type Field, type Vocabulary, wordOf } from "../vocabulary.js"
import { type Layout, type TableRow, tableRowsOf } from "./csv.js"
import { jiraToMarkdown } from "./jiraMarkup.js"

// Linear's and Jira's exports, and any other table with a title column.

export const sourceOfTable = ({ header }: Layout): Source => {
  const has = (...names: ReadonlyArray<string>) => names.some((name) => header.map(wordOf).includes(name))
  if (has("issuekey", "issueid", "statuscategory")) return "jira"
  return has("team") && has("canceled", "cyclenumber", "parentissue") ? "linear" : "csv"
}

const manyValued: ReadonlySet<Field> = new Set(["labels", "comment", ...linkKinds])

const makeReader = ({ header }: Layout, vocabulary: Vocabulary, source: Source) => {
  const words = header.map(wordOf)
  const mapped = header.map((name) => vocabulary.mapped("column", name))
  // A column that was named for a field wins over one that only looks like it.
  const fields = header.map((name, column) => {
    const field = vocabulary.meaning("column", name)
    return field && (mapped[column] || manyValued.has(field) || !mapped.includes(field)) ? field : undefined
  })

  return ({ cells }: TableRow) => {
    const values = new Map<Field, Array<string>>(fields.flatMap((field) => (field ? [[field, []]] : [])))
    const extras = new Map<string, Array<string>>()
    cells.forEach((cell, column) => {
      // Linear and we put an apostrophe before what a spreadsheet would take for a formula.
      const text = source === "jira" ? cell : cell.replace(/^'(?=[-+=@\t\r＝＋－＠])/, "")
      if (text.trim() === "") return
      const field = fields[column]
      const taken = field && values.get(field)
      const name = header[column] || `Column ${column + 1}`
      if (field && taken && (manyValued.has(field) || taken.length === 0)) taken.push(text)
      else if (taken?.[0] !== text) extras.get(name)?.push(text) ?? extras.set(name, [text])
    })
    return {
      extras: [...extras],
      one: (field: Field) => values.get(field) && (values.get(field)?.[0] ?? ""),
      all: (field: Field) => values.get(field),
      named: (word: string) => cells[words.indexOf(word)]?.trim() ?? ""
    }
  }
}

type Cells = ReturnType<ReturnType<typeof makeReader>>

const plainDraft = (row: string, { one, all, extras }: Cells, source: Source): Draft => ({
  row,
  id: one("id"),
  title: one("title") ?? "",
  description: one("description"),
  status: one("status"),
  priority: one("priority"),
  type: one("type"),
  estimate: one("estimate"),
  assignee: one("assignee"),
  creator: one("creator"),
  created: one("created"),
  updated: one("updated"),
  completed: one("completed"),
  due: one("due"),
  labels: all("labels")?.flatMap((cell) => cell.split(source === "linear" ? ", " : /[,;]/)),
  comments: all("comment")?.map((cell) => {
    // Jira's is `date;account;text`.
    const [, created = "", author = "", content = cell] =
      /^(\d[^;\n]{5,40}:\d\d[^;\n]{0,8});([^;\n]*);(.*)$/s.exec(cell) ?? []
    return { created, author, content }
  }),
  links: linkKinds.some(all)
    ? linkKinds.flatMap((kind) => {
        const targets = all(kind)?.flatMap((cell) => cell.split(/[,;]/)) ?? []
        return targets.map((target) => ({ kind, target }))
      })
    : undefined,
  extras
})

const linearDraft = (draft: Draft, { named }: Cells): Draft => ({
  ...draft,
  likelyStatus: named("canceled")
    ? "canceled"
    : named("completed")
      ? "done"
      : named("started")
        ? "in_progress"
        : undefined,
  isArchived: named("archived") !== ""
})

/** A parent is given by its numeric id and a comment's author by their account, which other rows put names to. */
const jiraNames = async (pieces: AsyncIterable<Array<TableRow>>, read: (row: TableRow) => Cells) => {
  const names = new Map<string, string>()
  for await (const rows of pieces) {
    for (const { one, named } of rows.map(read)) {
      names.set(named("issueid"), one("id") ?? "")
      for (const role of ["assignee", "reporter", "creator"]) names.set(named(`${role}id`), named(role))
    }
  }
  return (id: string) => (id && names.get(id)) || id
}

const jiraDraft = (draft: Draft, { named }: Cells, nameOf: (id: string) => string, vocabulary: Vocabulary): Draft => {
  const links = draft.links?.map(({ kind, target }) => ({ kind, target: nameOf(target.trim()) }))
  const parents = links?.filter(({ kind }) => kind === "parent") ?? []
  const parent = parents.find(({ target }) => !/^\d+$/.test(target)) ?? parents[0]
  return {
    ...draft,
    description: draft.description && jiraToMarkdown(draft.description, nameOf),
    likelyStatus: vocabulary.meaning("status", named("statuscategory")),
    isDropped: /^(won.?t|duplicate|declined|rejected|cannot|incomplete|invalid|obsolete|cancel)/i.test(
      named("resolution")
    ),
    comments: draft.comments?.map(({ author, created, content }) => ({
      author: nameOf(author),
      created,
      content: jiraToMarkdown(content, nameOf)
    })),
    links: links?.filter((link) => link.kind !== "parent" || link === parent)
  }
}

export async function* tableDrafts(path: string, layout: Layout, source: Source, vocabulary: Vocabulary) {
  const read = makeReader(layout, vocabulary, source)
  const nameOf = source === "jira" ? await jiraNames(tableRowsOf(path, layout), read) : undefined
  for await (const rows of tableRowsOf(path, layout)) {
    yield rows.map((row) => {
      const cells = read(row)
      const draft = plainDraft(row.row, cells, source)
      if (nameOf) return jiraDraft(draft, cells, nameOf, vocabulary)
      return source === "linear" ? linearDraft(draft, cells) : draft
    })
  }
}
