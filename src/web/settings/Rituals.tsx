import { ShieldCheck } from "lucide-preact"
import { approvalModes, triggers } from "../../schemas/chaotic/enums.js"
import type { Ritual } from "../../schemas/chaotic/rituals.js"
import { modeNames, triggerNames } from "../gates/words.js"
import { useRead, useWrite } from "../tracker/queries.js"
import { ConfirmButton, DialogButton } from "../ui/Dialog.js"
import { EditForm } from "../ui/EditForm.js"
import { type Entries, Form } from "../ui/Form.js"
import { Input, Select, TextArea } from "../ui/fields.js"
import { Empty } from "../ui/states.js"
import { Roster } from "./Roster.js"

const optionsOf = (names: Readonly<Record<string, string>>) => Object.entries(names).map(([id, name]) => ({ id, name }))

const Fields = ({ ritual }: { readonly ritual?: Ritual }) => (
  <>
    <Input label="Name" name="name" defaultValue={ritual?.name} placeholder="code-review" required autofocus />
    <TextArea label="What must be done" name="prompt" defaultValue={ritual?.prompt} required />
    <Select label="When" name="trigger" options={optionsOf(triggerNames)} value={ritual?.trigger} />
    <Select label="Who" name="mode" options={optionsOf(modeNames)} value={ritual?.approval_mode} />
    <TextArea
      label="A command that must pass (optional)"
      name="run"
      class="mono"
      rows={1}
      defaultValue={ritual?.run ?? ""}
    />
    <Input label="Needs a note" name="note_required" type="checkbox" defaultChecked={ritual?.note_required ?? true} />
  </>
)

const read = ({ text, optional, choice, checked }: Entries) => ({
  name: text("name").trim(),
  prompt: text("prompt"),
  trigger: choice("trigger", triggers),
  approval_mode: choice("mode", approvalModes),
  run: optional("run"),
  note_required: checked("note_required")
})

export const Rituals = () => {
  const write = useWrite()
  return (
    <Roster
      title="Rituals"
      from={useRead("rituals.list", {})}
      empty={
        <Empty icon={ShieldCheck} title="No rituals yet">
          A ritual is a step that cannot be skipped, such as your review before an agent closes an issue.
        </Empty>
      }
      actions={
        <DialogButton button="New ritual" title="New ritual">
          {(close) => (
            <Form
              action="Create ritual"
              submit={(entries) => write("rituals.create", read(entries)).then(close)}
              cancel={close}
            >
              <Fields />
            </Form>
          )}
        </DialogButton>
      }
    >
      {(ritual) => (
        <>
          <div class="stack tight">
            <strong>{ritual.name}</strong>
            <p class="typed">{ritual.prompt}</p>
            {ritual.run && <pre>{ritual.run}</pre>}
            <div class="row">
              <span class="tag">{triggerNames[ritual.trigger]}</span>
              <span class="tag">{modeNames[ritual.approval_mode]}</span>
              {ritual.group_name && <span class="tag">In the group {ritual.group_name}</span>}
              {ritual.conditions && <code>{JSON.stringify(ritual.conditions)}</code>}
            </div>
          </div>
          <div class="row">
            <ConfirmButton verb="Delete" what={ritual.name} run={() => write("rituals.delete", { ritual: ritual.id })}>
              Work no longer waits for it. Its history is kept.
            </ConfirmButton>
            <DialogButton button="Edit" label={`Edit ${ritual.name}`} title={`Edit ${ritual.name}`}>
              {(close) => (
                <EditForm
                  of={ritual}
                  read={read}
                  save={(edit) => write("rituals.update", { ritual: ritual.id, ...edit })}
                  done={close}
                >
                  {(original) => <Fields ritual={original} />}
                </EditForm>
              )}
            </DialogButton>
          </div>
        </>
      )}
    </Roster>
  )
}
