import * as Schema from "effect/Schema"
import { RemovedFromIssue } from "./comments.js"
import { type RelationType, relationTypes } from "./enums.js"
import { Refused } from "./errors.js"
import { NullableString, oneOf, optional, pageOf, paging, Ref } from "./fields.js"
import { byId, picker } from "./names.js"
import { read, write } from "./operation.js"

/** A link as seen from `issue_id`. An incoming `blocks` reads `blocked_by`. */
export const Relation = Schema.suspend(() =>
  Schema.Struct({
    id: Schema.String,
    issue_id: Schema.String,
    related_issue_id: Schema.String,
    relation_type: oneOf<RelationType | "blocked_by">(),
    created_at: Schema.String,
    related_issue_identifier: NullableString,
    related_issue_title: NullableString,
    related_issue_status: NullableString,
    direction: NullableString
  })
)
export type Relation = typeof Relation.Type

export const operations = {
  list: read(
    () => ({ issue: Ref, ...paging() }),
    () => pageOf(Relation)
  ),
  /** By default, `issue` blocks `related`. */
  create: write(
    () => ({ issue: Ref, related: Ref, relation_type: optional(Schema.Literal(...relationTypes)) }),
    () => Relation
  ),
  /** `relation` is the link's id, or the identifier of the issue at its other end. */
  delete: write(
    () => ({ issue: Ref, relation: Ref }),
    () => RemovedFromIssue
  )
}

const pick = picker<Relation & { readonly name: string }>(
  "link",
  [
    byId,
    (link, ref) => link.related_issue_identifier === ref.toUpperCase() && link.relation_type.startsWith("block"),
    (link, ref) => link.related_issue_identifier === ref.toUpperCase()
  ],
  "See: chaotic issue relations <issue>"
)

export const pickRelation = (relations: ReadonlyArray<Relation>, ref: string) =>
  pick(
    relations.map((link) => ({ ...link, name: `${link.relation_type} ${link.related_issue_identifier}` })),
    ref
  )

export const selfRelation = ({ identifier }: { readonly identifier: string }) =>
  new Refused({ code: "self_relation", message: `${identifier} cannot be linked to itself.` })
