import { Check } from "lucide-preact"
import { useState } from "preact/hooks"
import type { Outcome, PendingRitual } from "../../schemas/chaotic/attestations.js"
import { Failure } from "../tracker/call.js"
import { useWrite } from "../tracker/queries.js"
import { DialogButton } from "../ui/Dialog.js"
import { Form } from "../ui/Form.js"
import { Input, TextArea } from "../ui/fields.js"
import { ActionButton } from "../ui/Notices.js"

interface Props {
  readonly ritual: Pick<PendingRitual, "id" | "name" | "approval_mode" | "note_required">
  /** With none, the ritual is that of the sprint. */
  readonly issue: string | undefined
  readonly isAttested: boolean
}

/** An approval stands even if the claim or close that waited for it is then refused, which must not go unsaid. */
const checkOutcome = ({ outcome: { refusal, hint } }: { readonly outcome: Outcome }) => {
  if (refusal) throw new Failure({ tag: "Conflict", code: "not_fired", message: `Recorded, but: ${refusal}`, hint })
}

/** A person's answer to a pending ritual: its next step in one click, or a rejection with the reason. */
export const Decision = ({ ritual, issue, isAttested }: Props) => {
  const write = useWrite()
  const [note, setNote] = useState("")
  const target = { ritual: ritual.id, issue }
  const what = `${ritual.name} on ${issue ?? "the sprint"}`
  const step = ritual.approval_mode === "gate" ? "complete" : isAttested ? "approve" : "attest"
  const verb = step === "attest" ? "Attest" : "Approve"
  return (
    <div class="row buttons decision">
      {step !== "approve" && (
        <Input
          label={`Note for ${what}`}
          isBare
          placeholder={ritual.note_required ? "Your note (required)" : "Your note (optional)"}
          value={note}
          onInput={({ currentTarget }) => setNote(currentTarget.value)}
        />
      )}
      {step !== "attest" && (
        <DialogButton button="Reject" label={`Reject ${what}`} title={`Reject ${what}`}>
          {(close) => (
            <Form
              action="Reject"
              isDangerous
              submit={({ text }) => write("attestations.reject", { ...target, note: text("note") }).then(close)}
              cancel={close}
            >
              <TextArea
                label="What must change? The agent is told."
                name="note"
                defaultValue={note}
                required
                autofocus
              />
            </Form>
          )}
        </DialogButton>
      )}
      <ActionButton
        class={step === "attest" ? undefined : "primary"}
        label={`${verb} ${what}`}
        run={() => write(`attestations.${step}`, { ...target, note }).then(checkOutcome)}
      >
        <Check size={16} /> {verb}
      </ActionButton>
    </div>
  )
}
