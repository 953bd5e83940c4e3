import { useState } from "preact/hooks"
import { Link, useLocation } from "wouter-preact"
import type { DocumentDetail } from "../../schemas/chaotic/documents.js"
import { documentPath, pagePatterns } from "../../schemas/chaotic/pages.js"
import { IssueLink } from "../issues/marks.js"
import { useProjectOf } from "../tracker/place.js"
import { useRead, useWrite } from "../tracker/queries.js"
import { Comments } from "../ui/Comments.js"
import { ConfirmButton } from "../ui/Dialog.js"
import { EditForm } from "../ui/EditForm.js"
import { Input, TextArea } from "../ui/fields.js"
import { Page, Panel } from "../ui/Page.js"
import { Prose } from "../ui/Prose.js"
import { useGrowingList } from "../ui/Rows.js"
import { Loaded } from "../ui/states.js"
import { Ago } from "../ui/Time.js"
import { useAddress } from "../ui/useAddress.js"
import { Who } from "../ui/Who.js"

const Revisions = ({ document, shown }: { readonly document: string; readonly shown: number | undefined }) => {
  const { from, showMore } = useGrowingList("documents.revisions", { document }, 15)
  return (
    <Panel title="Revisions">
      <Loaded from={from}>
        {({ items, more }) => (
          <>
            <ol class="rows">
              {items.map(({ version, author_name, created_at }, index) => (
                <li key={version} class="row">
                  <Link
                    href={documentPath(document) + (index === 0 ? "" : `?version=${version}`)}
                    aria-current={(shown === undefined ? index === 0 : shown === version) ? "page" : undefined}
                  >
                    Version {version}
                  </Link>
                  <Who name={author_name} />
                  <span class="end">
                    <Ago time={created_at} />
                  </span>
                </li>
              ))}
            </ol>
            {more && showMore}
          </>
        )}
      </Loaded>
    </Panel>
  )
}

const OldRevision = ({ document, version }: { readonly document: string; readonly version: number }) => (
  <Loaded from={useRead("documents.revision", { document, version })}>
    {({ title, content }) => (
      <>
        <p class="banner">
          <span>
            This is version {version}, titled “{title}”. <Link href={documentPath(document)}>See the latest</Link>
          </span>
        </p>
        <Prose text={content} none="This version is empty." />
      </>
    )}
  </Loaded>
)

const Shown = ({ detail }: { readonly detail: DocumentDetail }) => {
  const write = useWrite()
  const [, navigate] = useLocation()
  const [isEditing, setEditing] = useState(false)
  const version = Number(useAddress().get("version")) || undefined
  const document = detail.id
  useProjectOf(detail.project_id)

  const actions = version === undefined && !isEditing && (
    <>
      <ConfirmButton
        verb="Delete"
        what="this document"
        run={() => write("documents.delete", { document }).then(() => navigate(pagePatterns.documents))}
      >
        Its revisions and comments go with it.
      </ConfirmButton>
      <button type="button" onClick={() => setEditing(true)}>
        Edit
      </button>
    </>
  )
  return (
    <Page title={detail.title} above={`${detail.identifier} · by ${detail.author_name}`} actions={actions}>
      <div class="split">
        <div class="stack">
          {isEditing ? (
            <div class="panel padded">
              <EditForm
                of={detail}
                read={({ text, optional }) => ({ title: text("title"), content: optional("content") })}
                save={(edit) => write("documents.update", { document, ...edit })}
                done={() => setEditing(false)}
              >
                {({ title, content }) => (
                  <>
                    <Input label="Title" name="title" defaultValue={title} required />
                    <TextArea label="Content" name="content" defaultValue={content ?? ""} rows={16} autofocus />
                  </>
                )}
              </EditForm>
            </div>
          ) : version ? (
            <OldRevision document={document} version={version} />
          ) : (
            <Prose text={detail.content} none="This document is empty." />
          )}
          <Comments
            comments={detail.comments}
            add={(content) => write("documents.comment", { document, content })}
            edit={(edit) => write("documents.editComment", { document, ...edit })}
            remove={(comment) => write("documents.deleteComment", { document, comment })}
          />
        </div>
        <div class="stack">
          <Revisions document={document} shown={version} />
          {detail.linked_issues.length > 0 && (
            <Panel title="Linked issues">
              <ul class="rows">
                {detail.linked_issues.map((issue) => (
                  <li key={issue.id}>
                    <IssueLink {...issue} />
                  </li>
                ))}
              </ul>
            </Panel>
          )}
        </div>
      </div>
    </Page>
  )
}

export const DocumentPage = ({ id }: { readonly id: string }) => (
  <Loaded from={useRead("documents.show", { document: id })}>{(detail) => <Shown detail={detail} />}</Loaded>
)
