import { useState } from "preact/hooks"
import { Link, useLocation } from "wouter-preact"
import type { IssueDetail } from "../../schemas/chaotic/issues.js"
import { issuePath, pagePatterns } from "../../schemas/chaotic/pages.js"
import { IssueRituals } from "../gates/IssueRituals.js"
import { useProjectOf } from "../tracker/place.js"
import { useRead, useWrite } from "../tracker/queries.js"
import { Activity } from "../ui/Activity.js"
import { Comments } from "../ui/Comments.js"
import { ConfirmButton } from "../ui/Dialog.js"
import { EditForm } from "../ui/EditForm.js"
import { Input, TextArea } from "../ui/fields.js"
import { Page, Panel } from "../ui/Page.js"
import { Prose } from "../ui/Prose.js"
import { Loaded } from "../ui/states.js"
import { Ago } from "../ui/Time.js"
import { label } from "../ui/words.js"
import { Blockers } from "./Blockers.js"
import { Links } from "./Links.js"
import { Properties } from "./Properties.js"

const Shown = ({ detail }: { readonly detail: IssueDetail }) => {
  const write = useWrite()
  const [, navigate] = useLocation()
  const [isEditing, setEditing] = useState(false)
  const { id: issue, identifier, parent_identifier: parent } = detail
  useProjectOf(detail.project_id)

  const above = (
    <>
      {parent && [
        <Link key={parent} href={issuePath(parent)}>
          {parent}
        </Link>,
        " / "
      ]}
      {identifier} · {label(detail.status)} · filed by {detail.creator_name} <Ago time={detail.created_at} />
    </>
  )
  const actions = !isEditing && (
    <>
      <ConfirmButton
        verb="Delete"
        what={identifier}
        run={() => write("issues.delete", { issue }).then(() => navigate(pagePatterns.issues))}
      >
        Its comments and links go with it. To keep them, cancel the issue instead.
      </ConfirmButton>
      <button type="button" onClick={() => setEditing(true)}>
        Edit
      </button>
    </>
  )
  return (
    <Page title={detail.title} above={above} actions={actions}>
      <div class="split">
        <div class="stack">
          {isEditing ? (
            <div class="panel padded">
              <EditForm
                of={detail}
                read={({ text, optional, number }) => ({
                  title: text("title"),
                  description: optional("description"),
                  estimate: number("estimate")
                })}
                save={(edit) => write("issues.update", { issue, ...edit })}
                done={() => setEditing(false)}
              >
                {({ title, description, estimate }) => (
                  <>
                    <Input label="Title" name="title" defaultValue={title} required autofocus />
                    <TextArea label="Description" name="description" defaultValue={description ?? ""} rows={10} />
                    <Input label="Estimate" name="estimate" type="number" defaultValue={String(estimate ?? "")} />
                  </>
                )}
              </EditForm>
            </div>
          ) : (
            <Prose text={detail.description} none="No description." />
          )}
          <IssueRituals issue={detail} />
          <Blockers issue={detail} />
          <Comments
            comments={detail.comments}
            add={(content) => write("comments.create", { issue, content })}
            edit={(edit) => write("comments.update", { issue, ...edit })}
            remove={(comment) => write("comments.delete", { issue, comment })}
          />
          <Panel title="History">
            <Activity of={{ issue }} />
          </Panel>
        </div>
        <div class="stack">
          <Properties issue={detail} />
          <Links issue={detail} />
        </div>
      </div>
    </Page>
  )
}

export const IssuePage = ({ identifier }: { readonly identifier: string }) => (
  <Loaded from={useRead("issues.show", { issue: identifier })}>{(detail) => <Shown detail={detail} />}</Loaded>
)
