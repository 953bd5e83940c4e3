import { X } from "lucide-preact"
import { relationTypes } from "../../schemas/chaotic/enums.js"
import type { IssueDetail } from "../../schemas/chaotic/issues.js"
import { DocumentLink } from "../documents/DocumentLink.js"
import { useRead, useWrite } from "../tracker/queries.js"
import { DialogButton } from "../ui/Dialog.js"
import { type Entries, Form } from "../ui/Form.js"
import { Input, Select } from "../ui/fields.js"
import { ActionButton } from "../ui/Notices.js"
import { Panel } from "../ui/Page.js"
import { label } from "../ui/words.js"
import { IssueLink } from "./marks.js"

const AddLink = ({ issue }: { readonly issue: IssueDetail }) => {
  const write = useWrite()
  const link = ({ text, choice }: Entries) => {
    const relation_type = choice("type", relationTypes)
    return relation_type
      ? write("relations.create", { issue: issue.id, related: text("other"), relation_type })
      : write("relations.create", { issue: text("other"), related: issue.id, relation_type: "blocks" })
  }
  return (
    <DialogButton class="plain" button="Add" label="Add a link" title={`Link ${issue.identifier}`}>
      {(close) => (
        <Form action="Link" submit={(entries) => link(entries).then(close)} cancel={close}>
          <Select label="Kind" name="type" options={["blocked_by", ...relationTypes]} />
          <Input
            label="Other issue"
            name="other"
            placeholder={issue.identifier.replace(/-\d+$/, "-1")}
            required
            autofocus
          />
        </Form>
      )}
    </DialogButton>
  )
}

/** The issues and documents that an issue is tied to. */
export const Links = ({ issue }: { readonly issue: IssueDetail }) => {
  const write = useWrite()
  const documents = useRead("documents.linkedTo", { issue: issue.id }).data?.items ?? []
  const count = issue.relations.length + issue.sub_issues.length + documents.length
  return (
    <Panel title="Links" count={count} actions={<AddLink issue={issue} />}>
      {count === 0 && <p class="quiet padded">No blockers, sub-issues or documents.</p>}
      <ul class="rows links">
        {issue.relations.map(({ id, relation_type, direction, ...other }) => (
          <li key={id}>
            <div class="row">
              <span class="quiet">
                {relation_type === "duplicates" && direction === "incoming" ? "Duplicated by" : label(relation_type)}
              </span>
              <ActionButton
                class="plain end"
                label={`Unlink ${other.related_issue_identifier}`}
                run={() => write("relations.delete", { issue: issue.id, relation: id })}
              >
                <X size={14} />
              </ActionButton>
            </div>
            <IssueLink
              identifier={other.related_issue_identifier ?? other.related_issue_id}
              title={other.related_issue_title}
              status={other.related_issue_status}
            />
          </li>
        ))}
        {issue.sub_issues.map((child) => (
          <li key={child.id}>
            <p class="quiet">Sub-issue</p>
            <IssueLink {...child} />
          </li>
        ))}
        {documents.map((document) => (
          <li key={document.id}>
            <DocumentLink {...document} />
          </li>
        ))}
      </ul>
    </Panel>
  )
}
