import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import { recordTooLarge, textOf } from "../../../../engine/transfer/lines.js"
import type { Remarks } from "../../../../engine/transfer/merge.js"
import { badFile } from "../../../../schemas/chaotic/transfer.js"
import { isOverTextLimit, maxImportRecordBytes, overTextLimit } from "../../../../schemas/limits.js"
import { parseYaml } from "../../../../schemas/yaml.js"
import { type Draft, listIn, parentInId, textIn } from "../draft.js"

/** Ids are used again once a task is archived, and a reference means the first of these that has the id. */
const taskFolders = ["tasks", "completed", "drafts", "archive/tasks", "archive/drafts"]

interface Task {
  readonly file: string
  readonly fields: Readonly<Record<string, unknown>>
  readonly body: string
}

const readTask = async (root: string, file: string): Promise<Task | undefined> => {
  let text = ""
  for await (const piece of textOf(join(root, file))) {
    text += piece
    if (text.length > maxImportRecordBytes) throw recordTooLarge(file)
  }
  const [, frontMatter, body = ""] = /^\s*---[ \t]*\n(.*?\n)---[ \t]*(?:\n|$)(.*)/s.exec(text) ?? []
  if (frontMatter === undefined) return undefined
  if (isOverTextLimit(frontMatter)) throw badFile(file, `its front matter ${overTextLimit}.`)
  // `assignee: @name` is not YAML, but Backlog.md reads it. The failsafe schema keeps an id such as 4.10 as text.
  const quoted = frontMatter.replace(/^(?:assignee|reporter):.*(?:\n\s*- .*){0,1000}/gm, (field) =>
    field.replace(/(?<=[ [,])@[^,\]\n"']{0,100}(?=[,\]]|$)/gm, (name) => JSON.stringify(name.trim()))
  )
  const fields = Either.getOrThrowWith(
    // The first line stands for the opening `---`, so that a fault is named by its line in the file.
    parseYaml(`\n${quoted}`, { schema: "failsafe", reviver: (_, value) => (value === "null" ? "" : value) }),
    (fault) => badFile(file, `its front matter ${fault}.`)
  )
  return Predicate.isRecord(fields) ? { file, fields, body } : undefined
}

const commentsStart = /(?:^## Comments\s*)?<!-- COMMENTS:BEGIN -->/m
const commentsEnd = /<!-- COMMENTS:END -->\n*/
/** Each starts where the last ended, since searching on after one that does not match takes quadratic time. */
const oneComment = /\s*^((?:\w+: .*\n){0,100})---\n([\s\S]*?)\n---$/gmy

/** The body without its comments, unless they are not all understood. */
const splitComments = (body: string) => {
  const start = commentsStart.exec(body)
  const rest = start ? body.slice(start.index + start[0].length) : ""
  const end = commentsEnd.exec(rest)
  const section = `\n${rest.slice(0, end?.index)}`
  if (!start || !end || section.replace(oneComment, "").trim() !== "") return { text: body, comments: [] }
  const comments = [...section.matchAll(oneComment)].map(([, head = "", content = ""]) => ({
    author: /^author: (.*)/m.exec(head)?.[1] ?? "",
    created: /^created: (.*)/m.exec(head)?.[1] ?? "",
    content
  }))
  return { text: body.slice(0, start.index) + rest.slice(end.index + end[0].length), comments }
}

const splitBody = (body: string) => {
  const { text, comments } = splitComments(body)
  const description = text.replace(/^<!-- [A-Z_:]+:(BEGIN|END) -->(\n|$)/gm, "").replace(/^\s*## Description\n/, "")
  return { description, comments }
}

/** A reference may have an older prefix, none, or other zeros: `task-04.1` and `4.1` both mean `BACK-4.1`. */
const numberIn = (id: string) =>
  (/^draft/i.test(id) ? "draft " : "") + id.replace(/^\D+/, "").replace(/(?<!\d)0+(?=\d)/g, "")

const placed = new Set(
  `id title status assignee reporter created_date updated_date completed_date due_date labels dependencies
  parent_task_id priority type`.split(/\s+/)
)

const toDraft = ({ file, fields, body }: Task, idOf: (reference: string) => string, origin: string): Draft => {
  const id = textIn(fields.id)
  const [assignee = "", ...others] = listIn(fields.assignee).map(textIn)
  const parent = textIn(fields.parent_task_id) || parentInId(id)
  return {
    row: file,
    id,
    origin,
    title: textIn(fields.title),
    ...splitBody(body),
    status: file.includes("drafts/") ? "Draft" : textIn(fields.status),
    likelyStatus: file.startsWith("completed/") ? "done" : undefined,
    isArchived: file.startsWith("archive/"),
    priority: textIn(fields.priority),
    type: textIn(fields.type),
    assignee,
    creator: textIn(fields.reporter),
    created: textIn(fields.created_date),
    updated: textIn(fields.updated_date),
    completed: textIn(fields.completed_date),
    due: textIn(fields.due_date),
    labels: listIn(fields.labels).map(textIn),
    links: [
      { kind: "parent", target: idOf(parent) },
      ...listIn(fields.dependencies).map((id) => ({ kind: "blocked_by" as const, target: idOf(textIn(id)) }))
    ],
    extras: [["also assigned", others], ...Object.entries(fields).filter(([name]) => !placed.has(name))]
  }
}

export const isBacklogFolder = (folder: string) => taskFolders.some((name) => existsSync(join(folder, name)))

export async function* backlogDrafts(root: string, remarks: Remarks) {
  const rank = (file: string) => taskFolders.findIndex((folder) => file.startsWith(`${folder}/`))
  const files = readdirSync(root, { recursive: true, encoding: "utf8" })
    .map((file) => file.replaceAll("\\", "/"))
    .filter((file) => /\.md$/i.test(file))
    .sort((a, b) => rank(a) - rank(b) || a.localeCompare(b, "en", { numeric: true }))
  const tasks: Array<Task> = []
  const ids = new Map<string, string>()
  for (const file of files) {
    const isTask = rank(file) >= 0 && !/\/readme\.md$/i.test(file)
    const task = isTask ? await readTask(root, file) : undefined
    if (task === undefined) {
      remarks.skip({ row: file }, "not_work", isTask ? "It has no front matter." : "It is not a task.")
      continue
    }
    tasks.push(task)
    const id = textIn(task.fields.id)
    if (!ids.has(numberIn(id))) ids.set(numberIn(id), id)
  }

  const idOf = (reference: string) => reference && (ids.get(numberIn(reference)) ?? reference)
  const seen = new Set<string>()
  for (const task of tasks) {
    // Tasks with one id are told apart by the day that they were made, which survives renaming and moving.
    const day = textIn(task.fields.created_date).slice(0, 10)
    const name = `${textIn(task.fields.id).toLowerCase()} ${day}`
    yield [toDraft(task, idOf, seen.has(name) ? task.file : day)]
    seen.add(name)
  }
}
