import * as Either from "effect/Either"
import * as Enums from "../../../schemas/chaotic/enums.js"
import { fold } from "../../../schemas/chaotic/names.js"

/** Ignores letter case, spaces and punctuation, so that `Due Date` is `due_date`. */
export const wordOf = (text: string) =>
  // Normalising can take quadratic time, and nothing this long is a word of ours.
  (text.length <= 500 && fold(text.normalize("NFKC")).replace(/[^\p{L}\p{N}]/gu, "")) || text.trim()

/** Each of our words, with the others' words for it. */
const glossary = <Ours extends string>(synonyms: Readonly<Record<Ours, string>>): ReadonlyMap<string, Ours> =>
  new Map(
    (Object.entries(synonyms) as Array<[Ours, string]>).flatMap(([ours, theirs]) =>
      [ours, ...theirs.split(",")].filter(Boolean).map((word) => [wordOf(word), ours] as const)
    )
  )

const columns = {
  id: "issue key, key, identifier",
  title: "summary",
  description: "body",
  status: "state",
  priority: "",
  type: "issue type, work type",
  estimate: "story points, custom field story points, custom field story point estimate",
  assignee: "",
  creator: "reporter, author, created by",
  labels: "label, tags",
  created: "created at, created date",
  updated: "updated at, updated date",
  completed: "completed at, resolved, closed at",
  due: "due date",
  parent: "parent key, parent issue, parent id, custom field epic link",
  blocked_by: "inward issue link blocks, inward issue link blocked, inward issue link blocker",
  blocks: "blocking, outward issue link blocks, outward issue link blocked, outward issue link blocker",
  relates_to: "related to, inward issue link relates, outward issue link relates",
  duplicates: "duplicate of, outward issue link duplicate",
  comment: "comments"
}
export type Field = keyof typeof columns

const glossaries = {
  column: glossary(columns),
  status: glossary<Enums.Status>({
    backlog: "",
    todo: "open, new, reopened, selected for development",
    in_progress: "doing, started, hooked",
    in_review: "review, code review",
    done: "closed, resolved, completed",
    canceled: "cancelled, won't do, won't fix, not planned, duplicate, rejected, declined"
  }),
  priority: glossary<Enums.Priority>({
    urgent: "highest, blocker, critical, 0, p0",
    high: "major, 1, p1",
    medium: "normal, 2, p2",
    low: "lowest, minor, trivial, 3, p3, 4, p4",
    no_priority: "none"
  }),
  type: glossary<Enums.IssueType>({
    task: "sub-task",
    bug: "defect",
    feature: "feat, new feature, story, improvement, enhancement",
    chore: "",
    docs: "doc, documentation",
    tech_debt: "debt, technical debt",
    refactor: "",
    epic: ""
  })
}

export type Kind = keyof typeof glossaries
type Meaning<K extends Kind> = (typeof glossaries)[K] extends ReadonlyMap<string, infer Ours> ? Ours : never

/** Statuses that keep an issue from being ready where it comes from. We have none such. */
export const parkedStatuses = new Set(["blocked", "deferred", "pinned", "draft", "triage", "onhold"])

const ourWords: Readonly<Record<Kind, ReadonlyArray<string>>> = {
  column: Object.keys(columns),
  status: Enums.statuses,
  priority: Enums.priorities,
  type: Enums.issueTypes
}

/** One `--map THEIRS=OURS`. No word of ours is of two kinds, so it says which kind is meant. */
export interface Mapping {
  readonly kind: Kind
  readonly theirs: string
  readonly ours: string
}

export const readMapping = (text: string): Either.Either<Mapping, string> => {
  const at = text.lastIndexOf("=")
  for (const [kind, words] of at > 0 ? Object.entries(ourWords) : []) {
    const ours = words.find((word) => wordOf(word) === wordOf(text.slice(at + 1)))
    if (ours) return Either.right({ kind: kind as Kind, theirs: text.slice(0, at), ours })
  }
  const choices = Object.entries(ourWords).map(([kind, words]) => `a ${kind} (${words.join(", ")})`)
  return Either.left(`THEIRS=OURS, where OURS is ${choices.join(" or ")}`)
}

export const makeVocabulary = (mappings: ReadonlyArray<Mapping>) => {
  const unused = new Set(mappings)
  const words = new Map<string, string>()
  const word = (text: string) => words.get(text) ?? (words.set(text, wordOf(text)).get(text) as string)
  const mapped = <K extends Kind>(kind: K, text: string) => {
    const mapping = mappings.findLast((mapping) => mapping.kind === kind && word(mapping.theirs) === word(text))
    if (mapping) unused.delete(mapping)
    return mapping?.ours as Meaning<K> | undefined
  }
  return {
    mapped,
    meaning: <K extends Kind>(kind: K, text: string) =>
      mapped(kind, text) ?? (glossaries[kind].get(word(text)) as Meaning<K> | undefined),
    unused: unused as ReadonlySet<Mapping>
  }
}

export type Vocabulary = ReturnType<typeof makeVocabulary>
