import { useState } from "preact/hooks"
import type { Comment } from "../../schemas/chaotic/comments.js"
import type { Expected } from "../../schemas/chaotic/fields.js"
import { usePlace } from "../tracker/place.js"
import { ConfirmButton } from "./Dialog.js"
import { EditForm } from "./EditForm.js"
import { Form } from "./Form.js"
import { TextArea } from "./fields.js"
import { Markdown } from "./Markdown.js"
import { Panel } from "./Page.js"
import { Ago } from "./Time.js"
import { Who } from "./Who.js"

type Shown = Omit<Comment, "issue_id">

interface Actions {
  readonly add: (content: string) => Promise<unknown>
  readonly edit: (edit: { comment: string; content: string; expected: Expected }) => Promise<unknown>
  readonly remove: (comment: string) => Promise<unknown>
}

const OneComment = ({ comment, edit, remove }: Actions & { readonly comment: Shown }) => {
  const [isEditing, setEditing] = useState(false)
  const isMine = usePlace().me.id === comment.author_id
  return (
    <li class="comment">
      <div class="row">
        <Who name={comment.author_name} />
        <Ago time={comment.created_at} />
        {comment.updated_at !== comment.created_at && <span class="quiet">edited</span>}
        {isMine && !isEditing && (
          <div class="row end">
            <button type="button" class="plain" aria-label="Edit this comment" onClick={() => setEditing(true)}>
              Edit
            </button>
            <ConfirmButton verb="Delete" what="this comment" run={() => remove(comment.id)}>
              The history keeps what it first said.
            </ConfirmButton>
          </div>
        )}
      </div>
      {isEditing ? (
        <EditForm
          of={comment}
          read={({ text }) => ({ content: text("content") })}
          save={({ content = "", expected }) => edit({ comment: comment.id, content, expected })}
          done={() => setEditing(false)}
        >
          {({ content }) => <TextArea label="Comment" isBare name="content" defaultValue={content} autofocus />}
        </EditForm>
      ) : (
        <Markdown text={comment.content} />
      )}
    </li>
  )
}

export const Comments = ({ comments, ...actions }: Actions & { readonly comments: ReadonlyArray<Shown> }) => (
  <Panel title="Comments" count={comments.length}>
    <ul class="rows">
      {comments.map((comment) => (
        <OneComment key={comment.id} comment={comment} {...actions} />
      ))}
    </ul>
    <div class="padded">
      <Form action="Comment" submit={({ text }) => actions.add(text("content"))}>
        <TextArea label="Add a comment" isBare name="content" placeholder="Add a comment, in Markdown" required />
      </Form>
    </div>
  </Panel>
)
