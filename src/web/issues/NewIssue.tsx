import { useLocation } from "wouter-preact"
import { issueTypes, priorities, statuses } from "../../schemas/chaotic/enums.js"
import { issuePath } from "../../schemas/chaotic/pages.js"
import { usePeople, usePlace } from "../tracker/place.js"
import { useWrite } from "../tracker/queries.js"
import { Dialog } from "../ui/Dialog.js"
import { type Entries, Form } from "../ui/Form.js"
import { Input, Select, TextArea } from "../ui/fields.js"

export const NewIssue = ({ close }: { readonly close: () => void }) => {
  const write = useWrite()
  const [, navigate] = useLocation()
  const create = async ({ text, optional, number, choice }: Entries) => {
    const { identifier } = await write("issues.create", {
      title: text("title"),
      description: optional("description"),
      status: choice("status", statuses),
      priority: choice("priority", priorities),
      issue_type: choice("type", issueTypes),
      estimate: number("estimate"),
      assignee: optional("assignee"),
      parent: optional("parent")
    })
    close()
    navigate(issuePath(identifier))
  }
  return (
    <Dialog title={`New issue in ${usePlace().project.name}`} close={close}>
      <Form action="Create issue" submit={create} cancel={close}>
        <Input label="Title" name="title" required autofocus />
        <TextArea label="Description" name="description" rows={6} placeholder="In Markdown" />
        <div class="field-grid">
          <Select label="Status" name="status" options={statuses} />
          <Select label="Priority" name="priority" options={priorities} />
          <Select label="Type" name="type" options={issueTypes} />
          <Select label="Assignee" name="assignee" none="Nobody" options={usePeople()} />
          <Input label="Estimate" name="estimate" type="number" placeholder="Points" />
          <Input label="Parent" name="parent" placeholder={`${usePlace().project.key}-1`} />
        </div>
      </Form>
    </Dialog>
  )
}
