import * as Effect from "effect/Effect"
import type { Standing } from "../../../schemas/chaotic/attestations.js"
import type { Comment } from "../../../schemas/chaotic/comments.js"
import type { Document } from "../../../schemas/chaotic/documents.js"
import { isClosed, shiftedPriority } from "../../../schemas/chaotic/enums.js"
import { Conflict, type TrackerError } from "../../../schemas/chaotic/errors.js"
import { alreadyClosed, duplicateComment, type Issue } from "../../../schemas/chaotic/issues.js"
import { type Adapters, type Api, after, path } from "./api.js"
import { listIssues, listReady } from "./issueList.js"
import { createIssue, editIssue } from "./issueWrites.js"
import * as lookups from "./lookups.js"
import { link, relationsOf } from "./relations.js"
import { sprint } from "./sprints.js"

const attestationsIn = ({ completed_rituals, pending_rituals }: Standing) =>
  [...completed_rituals, ...pending_rituals].flatMap(({ name: ritual_name, attestation }) => {
    if (attestation === null) return []
    const { attested_by_name, attested_at, approved_at, note } = attestation
    return [{ ritual_name, attested_by_name, attested_at, approved_at, note }]
  })

/** The original's refusal gives only the holder's id. A person and an agent are looked up by different routes. */
const namingHolder = Effect.fnUntraced(function* (api: Api, { code, message, details }: TrackerError) {
  const id = String(details?.assignee_id)
  const holder = (route: string) => api.get<{ readonly name: string }>(path`/${route}/${id}`)
  const { name } = yield* Effect.firstSuccessOf([holder("agents"), holder("users"), Effect.succeed({ name: id })])
  const hint = "Find other work with: chaotic issue ready"
  return yield* new Conflict({ code, message: message.replace(id, () => name), hint, details })
})

export const issues: Adapters<"issues"> = {
  list: listIssues,
  create: createIssue,
  ready: listReady,

  get: (api, { issue }) => lookups.issue(api, issue),

  show: Effect.fnUntraced(function* (api, input) {
    const issue = yield* lookups.issue(api, input.issue)
    const { id, parent_id, sprint_id } = issue
    const around = {
      comments: api.all<Comment>(path`/issues/${id}/comments`),
      sub_issues: api.all<Issue>(path`/issues/${id}/sub-issues`),
      documents: Effect.map(api.all<Document>(path`/issues/${id}/documents`), (all) =>
        all.map(({ id, title }) => ({ id, title }))
      ),
      relations: relationsOf(api, id),
      attestations: Effect.map(api.get<Standing>(path`/rituals/issue/${id}/pending`), attestationsIn),
      sprint_name: sprint_id ? Effect.map(sprint(api, sprint_id), ({ name }) => name) : Effect.succeed(null),
      parent_identifier: parent_id
        ? Effect.map(lookups.issue(api, parent_id), ({ identifier }) => identifier)
        : Effect.succeed(null)
    }
    return { ...issue, ...(yield* Effect.all(around, { concurrency: "unbounded" })) }
  }),

  children: (api, input) =>
    Effect.flatMap(lookups.issue(api, input.issue), ({ id }) => api.page(path`/issues/${id}/sub-issues`, input)),

  update: (api, { issue, ...edit }) =>
    Effect.flatMap(lookups.issue(api, issue), (before) => editIssue(api, before, edit)),

  claim: Effect.fnUntraced(function* (api, { issue, ...edit }) {
    const [before, me] = yield* Effect.all([lookups.issue(api, issue), api.me], { concurrency: 2 })
    const claimed = yield* editIssue(api, before, { ...edit, status: "in_progress", assignee: me.id }).pipe(
      Effect.catchIf(
        ({ code }) => code === "already_claimed",
        (refusal) => namingHolder(api, refusal)
      )
    )
    return { ...claimed, renewed: before.assignee_id === me.id && before.lease_expires_at !== null }
  }),

  move: Effect.fnUntraced(function* (api, { issue, ...edit }) {
    const before = yield* lookups.issue(api, issue)
    return isClosed(edit.status) && before.status === edit.status ? before : yield* editIssue(api, before, edit)
  }),

  shiftPriority: Effect.fnUntraced(function* (api, input) {
    const before = yield* lookups.issue(api, input.issue)
    const priority = shiftedPriority(before.priority, input.step)
    return priority === before.priority ? before : yield* editIssue(api, before, { priority })
  }),

  markDuplicate: Effect.fnUntraced(function* (api, input) {
    const issue = yield* lookups.issue(api, input.issue)
    const original = yield* lookups.issue(api, input.original)
    if (isClosed(issue.status)) return yield* alreadyClosed(issue)
    yield* link(api, issue.id, original.id, "duplicates")
    const comment = api.post(path`/issues/${issue.id}/comments`, { content: duplicateComment(original) })
    const cancel = Effect.zipRight(comment, editIssue(api, issue, { status: "canceled" }))
    return yield* cancel.pipe(after(`${issue.identifier} was linked to ${original.identifier}`))
  }),

  delete: Effect.fnUntraced(function* (api, input) {
    const { id, identifier } = yield* lookups.issue(api, input.issue)
    yield* api.delete(path`/issues/${id}`)
    return { deleted: true, id, identifier }
  }),

  revisions: (api, input) =>
    Effect.flatMap(lookups.issue(api, input.issue), ({ id }) =>
      api.page(path`/issues/${id}/description-revisions`, input)
    ),

  revision: (api, { issue, version }) =>
    Effect.flatMap(lookups.issue(api, issue), ({ id }) => api.get(path`/issues/${id}/description-revisions/${version}`))
}
