import type { Document, DocumentDetail } from "../../../schemas/chaotic/documents.js"
import { block, bold, fields, line, table, type View } from "../../../schemas/view.js"
import { commentsView, issueTable, section } from "../issue/views.js"
import { done, when } from "../shared.js"

/** What to type to mean the document. */
export const handleOf = ({ id, identifier }: Pick<Document, "id" | "identifier">) => identifier ?? id

const titleOf = ({ icon, title }: Document) => (icon ? `${icon} ${title}` : title)
const labelsOf = ({ labels }: Document) => labels.map(({ name }) => name).join(", ")

export const did = (verb: string, document: Document) => done(verb, `${handleOf(document)}: ${document.title}`)

export const documentTable = (documents: ReadonlyArray<Document>) =>
  table(documents, {
    ID: handleOf,
    UPDATED: (document) => when(document.updated_at),
    "AUTHOR~": (document) => document.author_name,
    ...(documents.some(labelsOf) && { "LABELS~": labelsOf }),
    "TITLE~": titleOf
  })

export const documentDetail = (document: DocumentDetail, withComments: boolean): View => [
  line(bold(handleOf(document)), " ", titleOf(document)),
  fields({
    Scope: document.project_id === null && "the whole team",
    Labels: labelsOf(document),
    Created: `${when(document.created_at)} by ${document.author_name}`,
    Updated: when(document.updated_at)
  }),
  document.content ? ["", block(document.content, 2)] : null,
  section("Issues", document.linked_issues.length > 0, issueTable(document.linked_issues)),
  withComments && commentsView(document.comments)
]
