import type { Remarks } from "../../../engine/transfer/merge.js"
import { isClosed } from "../../../schemas/chaotic/enums.js"
import * as Transfer from "../../../schemas/chaotic/transfer.js"
import { type DateOrder, makeDates } from "./dates.js"
import { type Draft, listIn, textIn } from "./draft.js"
import { type Mapping, makeVocabulary, parkedStatuses, wordOf } from "./vocabulary.js"

/** The same text whichever system saved the file. PostgreSQL cannot hold a NUL. */
const portable = (text: string) =>
  /[\r\0]/.test(text) ? text.replace(/\r\n?/g, "\n").replaceAll("\0", "\uFFFD") : text

const clean = (text: string) => portable(text).trim()

/** An indent makes the first line code in Markdown, so it stays. */
const cleanMarkdown = (typed: string) => {
  const text = portable(typed).trimEnd()
  const start = text.length - text.trimStart().length
  const fromLineStart = text.slice(text.lastIndexOf("\n", start) + 1)
  return /^( {4}|\t)/.test(fromLineStart) ? fromLineStart : text.slice(start)
}

const extrasText = (extras: Draft["extras"]) => {
  const sections: Array<string> = []
  const items: Array<string> = []
  for (const [name, value] of extras) {
    const text = clean(listIn(value).map(textIn).filter(Boolean).join(", "))
    if (text === "" || text === "{}" || value === false || value === 0) continue
    const label = clean(name.charAt(0).toUpperCase() + name.slice(1).toLowerCase().replaceAll("_", " "))
    if (text.includes("\n") || text.length > 200) sections.push(`## ${label}\n\n${text}`)
    else items.push(`- ${label}: ${text}`)
  }
  if (items.length > 0) sections.push(`## Imported fields\n\n${items.join("\n")}`)
  return sections.join("\n\n") || undefined
}

export interface ReadingOptions {
  readonly mappings: ReadonlyArray<Mapping>
  readonly dates: DateOrder | undefined
}

/** Puts drafts into our words, and says at the end what it had to assume. */
export const makeTranslator = (options: ReadingOptions, remarks: Remarks, now: string) => {
  const vocabulary = makeVocabulary(options.mappings)
  const dates = makeDates(options.dates)
  // Something that is true of a thousand rows is said once.
  const assumptions = new Map<string, { readonly row: string; readonly code: string; count: number }>()
  const assume = ({ row }: Draft, code: string, message: string) => {
    const known = assumptions.get(message) ?? { row, code, count: 0 }
    assumptions.set(message, { ...known, count: known.count + 1 })
  }
  const unknownStatuses = new Map<string, string>()

  const statusNameOf = ({ row, status = "", deferredUntil = [], waitsOnSkipped }: Draft) => {
    const name = status.trim()
    const meaning = vocabulary.meaning("status", name)
    if (meaning !== "todo" && meaning !== "backlog") return name
    if (deferredUntil.some((date) => dates.read(row, "date of deferral", date) > now)) return "deferred"
    return waitsOnSkipped ? "blocked" : name
  }

  /** `parked` is for what has no status of ours, and must not be ready. */
  const statusOf = (draft: Draft, name: string, extras: Array<readonly [string, unknown]>) => {
    const known = name && vocabulary.meaning("status", name)
    if (known && vocabulary.mapped("status", name)) return known
    const isParked = !known && parkedStatuses.has(wordOf(name))
    const status = known || (isParked ? "parked" : draft.likelyStatus)
    if (draft.isArchived ? status !== "done" : draft.isDropped && status === "done") return "canceled"
    if (known) return known
    const toChange = `Choose another with --map "${name}=STATUS".`
    if (isParked) {
      const message = `The status "${name}" became backlog with a label. If it had no assignee, it is assigned to "On hold", which keeps it out of issue ready. ${toChange}`
      assume(draft, "parked_status", message)
    } else if (name === "") {
      assume(draft, "no_status", `There is no status, so a new issue is ${status ?? "todo"}.`)
    } else if (status) {
      extras.push(["Status", name])
      assume(
        draft,
        "unknown_status",
        `The status "${name}" became ${status}, going by the rest of the row. ${toChange}`
      )
    } else if (!unknownStatuses.has(name)) unknownStatuses.set(name, draft.row)
    return status
  }

  const translate = (draft: Draft): Transfer.SourceIssue | undefined => {
    const { row } = draft
    const id = clean(draft.id ?? "") || undefined
    const fullTitle = clean(draft.title)
    if (fullTitle === "") return remarks.skip({ row, id }, "no_title", "It has no title.")
    const extras = [...draft.extras]

    /** Keeps in the description a value that does not fit its field. */
    const setAside = (name: string, value: string, why: string) => {
      extras.push([name, value])
      assume(draft, `unknown_${name}`, `${why}, so it is kept in the description.`)
    }
    const choice = <K extends "priority" | "type">(kind: K, text: string | undefined) => {
      const name = text?.trim()
      const meaning = name ? vocabulary.meaning(kind, name) : undefined
      if (name && !meaning) setAside(kind, name, `The ${kind} "${name.slice(0, 100)}" is unknown (see --map)`)
      return meaning
    }
    const time = (field: string, text: string | undefined) =>
      text?.trim() ? dates.read(row, field, text.trim()) : undefined
    const person = (text: string | undefined) => clean(text ?? "").replace(/^@/, "") || undefined

    let title = fullTitle.replace(/[\n\t]+/g, " ")
    if (title.length > Transfer.maxTitleCharacters && [...title].length > Transfer.maxTitleCharacters) {
      setAside("title", fullTitle, `The title has over ${Transfer.maxTitleCharacters} characters`)
      title = `${[...title].slice(0, Transfer.maxTitleCharacters - 1).join("")}…`
    }
    const points = draft.estimate?.trim() ?? ""
    const digits = points.length <= 6 ? points.normalize("NFKC") : ""
    const fits = /^\d{1,3}([.,]0{1,2})?$/.test(digits) && Number.parseInt(digits, 10) <= Transfer.maxEstimate
    if (points && !fits)
      setAside("estimate", points, `The estimate is not a whole number up to ${Transfer.maxEstimate}`)
    const labels: Array<string> = []
    for (const label of draft.labels?.map(clean).filter(Boolean) ?? []) {
      if (label.length <= Transfer.maxLabelCharacters) labels.push(label)
      else setAside("label", label, `A label has over ${Transfer.maxLabelCharacters} characters`)
    }
    const statusName = statusNameOf(draft)
    const meant = statusOf(draft, statusName, extras)
    const status = meant === "parked" ? "backlog" : meant
    const priority = choice("priority", draft.priority) ?? "no_priority"
    const issue_type = choice("type", draft.type) ?? "task"
    const completed_at = time("completion date", draft.completed)
    if (status !== "done") extras.push([status && isClosed(status) ? "closed" : "completed", completed_at])
    const ifSaid = <A>(said: unknown, value: A) => (said === undefined ? undefined : value)

    return {
      row,
      id,
      origin: draft.origin || undefined,
      title,
      description: draft.description && cleanMarkdown(draft.description),
      extras: extrasText(extras),
      status,
      held: meant === "parked" ? statusName.toLowerCase() : undefined,
      priority: ifSaid(draft.priority, priority),
      issue_type: ifSaid(draft.type, issue_type),
      estimate: ifSaid(draft.estimate, fits ? Number.parseInt(digits, 10) : null),
      assignee: ifSaid(draft.assignee, person(draft.assignee) ?? null),
      creator: person(draft.creator),
      due_date: ifSaid(draft.due, time("due date", draft.due) ?? null),
      created_at: time("creation date", draft.created),
      updated_at: time("update date", draft.updated),
      completed_at,
      labels: ifSaid(draft.labels, labels),
      comments: draft.comments
        ?.map(({ author, created, content }) => ({
          author: person(author),
          created_at: time("comment's date", created),
          content: cleanMarkdown(content)
        }))
        .filter(({ content }) => content !== ""),
      links: draft.links?.map(({ kind, target }) => ({ kind, target: clean(target) })).filter(({ target }) => target)
    }
  }

  /** Throws if the file cannot be imported as it was read. Gives the options to use if it must be read again. */
  const finish = (): ReadingOptions | undefined => {
    if (unknownStatuses.size > 0) {
      const shown = [...unknownStatuses].slice(0, 20)
      const list = shown.map(([name, row]) => `"${name}" (${row})`).join(", ")
      const flags = shown.map(([name]) => `--map "${name}=STATUS"`).join(" ")
      const hint = `Add ${flags}, where STATUS is backlog, todo, in_progress, in_review, done or canceled.`
      throw Transfer.badFile(null, `These statuses are unknown: ${list}.`, hint)
    }
    for (const [message, { row, code, count }] of assumptions) {
      remarks.warn({ row }, code, count > 1 ? `${message} The same goes for ${count - 1} more.` : message)
    }
    for (const { kind, theirs } of vocabulary.unused) {
      remarks.warn({ row: null }, "unused_map", `--map names the ${kind} "${theirs}", which the file does not have.`)
    }
    const order = dates.orderForSecondPass()
    return order && { ...options, dates: order }
  }

  return { vocabulary, translate, finish }
}
