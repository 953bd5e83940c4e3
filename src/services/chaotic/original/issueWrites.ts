import * as Effect from "effect/Effect"
import type { TrackerError } from "../../../schemas/chaotic/errors.js"
import type { Issue, operations } from "../../../schemas/chaotic/issues.js"
import { pickLabelByName } from "../../../schemas/chaotic/names.js"
import type { DecodedInput } from "../../../schemas/chaotic/operation.js"
import { selfRelation } from "../../../schemas/chaotic/relations.js"
import { type Api, after, path } from "./api.js"
import * as lookups from "./lookups.js"
import { link } from "./relations.js"
import { sprintId } from "./sprints.js"

type Edit = Omit<DecodedInput<typeof operations.update>, "issue">

/** Turns every name into an id before anything is written. */
const resolve = Effect.fnUntraced(function* (api: Api, projectId: string, edit: Edit) {
  const {
    assignee,
    parent,
    sprint,
    labels,
    add_labels = [],
    remove_labels = [],
    blocked_by = [],
    relates_to = [],
    comment,
    // No ritual has a command there.
    recheck: _recheck,
    ...same
  } = edit
  const needsLabels = (labels?.length ?? 0) + add_labels.length + remove_labels.length > 0
  const known = needsLabels ? yield* lookups.labels(api, yield* lookups.teamIdOfProject(api, projectId)) : []
  const labelIds = (refs: ReadonlyArray<string>) =>
    Effect.map(
      Effect.forEach(refs, (ref) => pickLabelByName(known, ref)),
      (found) => [...new Set(found.map(({ id }) => id))]
    )
  const issueIds = (refs: ReadonlyArray<string>) =>
    Effect.forEach(refs, (ref) => Effect.map(lookups.issue(api, ref), ({ id }) => id))
  return {
    body: {
      ...same,
      assignee_id: yield* lookups.assigneeId(api, projectId, assignee),
      parent_id: parent && (yield* lookups.issue(api, parent)).id,
      sprint_id: yield* sprintId(api, projectId, sprint),
      label_ids: labels && (yield* labelIds(labels))
    },
    addedLabels: yield* labelIds(add_labels),
    removedLabels: yield* labelIds(remove_labels),
    blockers: yield* issueIds(blocked_by),
    related: yield* issueIds(relates_to),
    comment
  }
})

type Resolved = Effect.Effect.Success<ReturnType<typeof resolve>>

const linkAll = (api: Api, id: string, { blockers, related }: Resolved) =>
  Effect.all([
    ...blockers.map((blocker) => link(api, blocker, id, "blocks")),
    ...related.map((other) => link(api, id, other, "relates_to"))
  ])

const loadGates = Effect.promise(() => import("./attestations.js"))

/** Puts a refusal by a budget or a ritual in our words, or leaves it if that takes a call that fails. */
const explained =
  (api: Api, projectId: string, issue?: Issue) =>
  <A>(write: Effect.Effect<A, TrackerError>) =>
    Effect.catchTag(write, "Conflict", (conflict) =>
      loadGates.pipe(
        Effect.flatMap(({ explain }) => explain(api, conflict, projectId, issue)),
        Effect.orElseSucceed(() => conflict),
        Effect.flatMap(Effect.fail)
      )
    )

export const createIssue = Effect.fnUntraced(function* (
  api: Api,
  { project, ...fields }: DecodedInput<typeof operations.create>
) {
  const projectId = yield* lookups.projectId(api, project)
  const resolved = yield* resolve(api, projectId, fields)
  const issue = yield* api
    .post<Issue>(path`/projects/${projectId}/issues`, resolved.body)
    .pipe(explained(api, projectId))
  const { id, identifier } = issue
  const relations = yield* linkAll(api, id, resolved).pipe(after(`${identifier} was created`, { id, identifier }))
  return { ...issue, ...(relations.length > 0 && { relations_created: relations }) }
})

/** After any attestations the PATCH goes first, since it is the call that rules most often refuse. */
export const editIssue = Effect.fnUntraced(function* (api: Api, before: Issue, { attest, attest_all, ...edit }: Edit) {
  const at = path`/issues/${before.id}`
  const resolved = yield* resolve(api, before.project_id, edit)
  if ([...resolved.blockers, ...resolved.related].includes(before.id)) return yield* selfRelation(before)
  if (attest || attest_all) yield* (yield* loadGates).attestAlong(api, before, attest, attest_all)
  const issue = yield* api.patch<Issue>(at, resolved.body).pipe(explained(api, before.project_id, before))
  const { addedLabels, removedLabels, comment } = resolved
  const labelled = yield* Effect.all([
    ...addedLabels.map((label_id) => api.post<Issue>(`${at}/labels`, { label_id })),
    ...removedLabels.map((id) => api.delete<Issue>(at + path`/labels/${id}`))
  ]).pipe(
    Effect.zipLeft(linkAll(api, before.id, resolved)),
    Effect.zipLeft(comment === undefined ? Effect.void : api.post(`${at}/comments`, { content: comment })),
    after(`The fields of ${before.identifier} were updated`)
  )
  return labelled.at(-1) ?? issue
})
