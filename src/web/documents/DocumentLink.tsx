import { FileText } from "lucide-preact"
import { Link } from "wouter-preact"
import type { Document } from "../../schemas/chaotic/documents.js"
import { documentPath } from "../../schemas/chaotic/pages.js"

export const DocumentLink = ({ id, identifier, title }: Document) => (
  <Link class="issue-link" href={documentPath(id)}>
    <FileText size={16} class="mark" />
    <span class="identifier">{identifier}</span> <bdi>{title}</bdi>
  </Link>
)
