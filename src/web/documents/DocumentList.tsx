import { FileText, Plus } from "lucide-preact"
import { useLocation } from "wouter-preact"
import { documentPath } from "../../schemas/chaotic/pages.js"
import { usePlace } from "../tracker/place.js"
import { useWrite } from "../tracker/queries.js"
import { DialogButton } from "../ui/Dialog.js"
import { type Entries, Form } from "../ui/Form.js"
import { Input, TextArea } from "../ui/fields.js"
import { Page } from "../ui/Page.js"
import { Rows, useGrowingList } from "../ui/Rows.js"
import { Search } from "../ui/Search.js"
import { Empty } from "../ui/states.js"
import { Ago } from "../ui/Time.js"
import { useAddress } from "../ui/useAddress.js"
import { Who } from "../ui/Who.js"
import { DocumentLink } from "./DocumentLink.js"

const NewDocument = () => {
  const write = useWrite()
  const [, navigate] = useLocation()
  const create = async ({ text, optional, checked }: Entries) => {
    const input = { title: text("title"), content: optional("content"), is_global: checked("is_global") }
    navigate(documentPath((await write("documents.create", input)).id))
  }
  return (
    <DialogButton title="New document" button={[<Plus key="icon" size={16} />, "New document"]}>
      {(close) => (
        <Form action="Create document" submit={create} cancel={close}>
          <Input label="Title" name="title" required autofocus />
          <TextArea label="Content" name="content" rows={10} placeholder="In Markdown" />
          <Input label="For the whole team, not only this project" name="is_global" type="checkbox" />
        </Form>
      )}
    </DialogButton>
  )
}

export const DocumentList = () => {
  const { projects } = usePlace()
  const search = useAddress().get("q")?.trim() || undefined
  const documents = useGrowingList("documents.list", { all_projects: true, search }, 50)
  return (
    <Page title="Documents" actions={<NewDocument />}>
      <search class="filters">
        <Search label="Search titles" />
      </search>
      <div class="panel">
        <Rows
          {...documents}
          empty={
            <Empty icon={FileText} title={search ? "No document matches" : "No documents yet"}>
              {!search && "Plans, decisions and notes live here, with every revision kept."}
            </Empty>
          }
        >
          {(document) => (
            <>
              <DocumentLink {...document} />
              <div class="row">
                <span class="tag">{projects.find(({ id }) => id === document.project_id)?.key ?? "Team"}</span>
                <Who name={document.author_name} />
                <Ago time={document.updated_at} />
              </div>
            </>
          )}
        </Rows>
      </div>
    </Page>
  )
}
