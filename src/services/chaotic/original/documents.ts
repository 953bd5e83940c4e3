import * as Effect from "effect/Effect"
import type { Document, DocumentComment } from "../../../schemas/chaotic/documents.js"
import { paged } from "../../../schemas/chaotic/fields.js"
import type { Issue } from "../../../schemas/chaotic/issues.js"
import { pickLabelByName } from "../../../schemas/chaotic/names.js"
import { type Adapters, type Api, after, path } from "./api.js"
import * as lookups from "./lookups.js"
import * as sprints from "./sprints.js"

/** The path of the named document, or of something under it. */
const under = (api: Api, { document }: { readonly document: string }, rest: string) =>
  Effect.map(lookups.document(api, document), ({ id }) => path`/documents/${id}` + rest)

/** The named project; else the current one, unless the whole team is asked for or there is none. */
const chosenProjectId = (api: Api, input: { readonly team?: string; readonly project?: string | null }, all = false) =>
  !input.project && (all || input.project === null || api.session.project === undefined)
    ? Effect.succeed(undefined)
    : lookups.projectId(api, input.project ?? undefined, input.team)

const findLink = Effect.fnUntraced(function* (api: Api, input: { readonly document: string; readonly issue: string }) {
  const [document, issue] = [yield* lookups.document(api, input.document), yield* lookups.issue(api, input.issue)]
  return { at: path`/documents/${document.id}/issues/${issue.id}`, document_id: document.id, issue_id: issue.id }
})

export const documents: Adapters<"documents"> = {
  list: Effect.fnUntraced(function* (api, input) {
    const project_id = yield* chosenProjectId(api, input, input.all_projects)
    const sprint_id = input.sprint && (yield* sprints.sprint(api, input.sprint, project_id)).id
    const query = { project_id, sprint_id, search: input.search }
    return yield* api.page<Document>(yield* lookups.teamPath(api, input.team, "/documents"), input, query)
  }),

  linkedTo: Effect.fnUntraced(function* (api, input) {
    const { id } = yield* lookups.issue(api, input.issue)
    return paged(yield* api.all<Document>(path`/issues/${id}/documents`), {})
  }),

  get: (api, { document }) => lookups.document(api, document),

  show: Effect.fnUntraced(function* (api, input) {
    const document = yield* lookups.document(api, input.document)
    const around = {
      comments: api.all<DocumentComment>(path`/documents/${document.id}/comments`),
      linked_issues: api.all<Issue>(path`/documents/${document.id}/issues`)
    }
    return { ...document, ...(yield* Effect.all(around, { concurrency: 2 })) }
  }),

  create: Effect.fnUntraced(function* (api, input) {
    const { title, content, icon } = input
    const project_id = yield* chosenProjectId(api, input, input.is_global)
    const body = { title, content, icon, project_id, sprint_id: yield* sprints.sprintId(api, project_id, input.sprint) }
    return yield* api.post<Document>(yield* lookups.teamPath(api, input.team, "/documents"), body)
  }),

  update: Effect.fnUntraced(function* (api, { document, project, sprint, add_labels, remove_labels, ...text }) {
    const before = yield* lookups.document(api, document)
    const at = path`/documents/${before.id}`
    const project_id = project && (yield* lookups.projectId(api, project, before.team_id))
    const sprint_id = yield* sprints.sprintId(api, project_id ?? before.project_id ?? undefined, sprint)
    const labels = add_labels?.length || remove_labels?.length ? yield* lookups.labels(api, before.team_id) : []
    const pathsOf = (refs: ReadonlyArray<string> = []) =>
      Effect.forEach(refs, (ref) => Effect.map(pickLabelByName(labels, ref), ({ id }) => at + path`/labels/${id}`))
    const relabel = Effect.all([
      ...(yield* pathsOf(add_labels)).map((label) => api.post(label)),
      ...(yield* pathsOf(remove_labels)).map((label) => api.delete(label))
    ])

    const changes = { ...text, project_id, sprint_id }
    yield* Object.values(changes).some((value) => value !== undefined)
      ? Effect.zipRight(api.patch(at, changes), after("The document was changed")(relabel))
      : relabel
    return yield* api.get<Document>(at)
  }),

  delete: Effect.fnUntraced(function* (api, input) {
    const { id } = yield* lookups.document(api, input.document)
    return yield* Effect.as(api.delete(path`/documents/${id}`), { deleted: true, id })
  }),

  revisions: (api, input) => Effect.flatMap(under(api, input, "/revisions"), (at) => api.page(at, input)),
  revision: (api, input) => Effect.flatMap(under(api, input, path`/revisions/${input.version}`), (at) => api.get(at)),

  link: Effect.fnUntraced(function* (api, input) {
    const { at, ...ids } = yield* findLink(api, input)
    return { ...(yield* api.post<{ message: string }>(at)), linked: true, ...ids }
  }),
  unlink: (api, input) =>
    Effect.flatMap(findLink(api, input), ({ at, ...ids }) => Effect.as(api.delete(at), { unlinked: true, ...ids })),

  comments: (api, input) => Effect.flatMap(under(api, input, "/comments"), (at) => api.page(at, input)),
  comment: (api, { content, ...input }) =>
    Effect.flatMap(under(api, input, "/comments"), (at) => api.post(at, { content })),
  editComment: (api, { content, ...input }) =>
    Effect.flatMap(under(api, input, path`/comments/${input.comment}`), (at) => api.patch(at, { content })),
  deleteComment: Effect.fnUntraced(function* (api, { document, comment }) {
    const { id } = yield* lookups.document(api, document)
    yield* api.delete(path`/documents/${id}/comments/${comment}`)
    return { deleted: true, id: comment, document_id: id }
  })
}
