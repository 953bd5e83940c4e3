import { useState } from "preact/hooks"
import { call } from "../tracker/call.js"
import { saveToken } from "../tracker/token.js"
import { type Entries, Form } from "../ui/Form.js"
import { Input } from "../ui/fields.js"
import { Refusal } from "../ui/states.js"
import { Doorway } from "./Doorway.js"

interface Props {
  /** The token of the invitation that the visitor came by. */
  readonly invitation?: string
  readonly linkFailure?: unknown
}

export const Login = ({ invitation, linkFailure }: Props) => {
  const [isNew, setNew] = useState(invitation !== undefined)
  const submit = async ({ text }: Entries) => {
    const login = { email: text("email").trim(), password: text("password") }
    if (isNew) await call("accounts.signUp", { ...login, name: text("name"), invitation })
    saveToken((await call("accounts.logIn", login)).access_token)
  }
  return (
    <Doorway title={isNew ? "Create your account" : "Log in"}>
      {linkFailure !== undefined && <Refusal error={linkFailure} />}
      {invitation && <p>You have been invited to a team. Use the address that the invitation was made for.</p>}
      <Form key={isNew} action={isNew ? "Create account" : "Log in"} submit={submit}>
        {isNew && <Input label="Name" name="name" autocomplete="name" required autofocus />}
        <Input
          label="E-mail address"
          name="email"
          inputMode="email"
          autocomplete="username"
          required
          autofocus={!isNew}
        />
        <Input
          label="Password"
          name="password"
          type="password"
          autocomplete={isNew ? "new-password" : "current-password"}
          required
        />
      </Form>
      <button type="button" class="plain" onClick={() => setNew(!isNew)}>
        {isNew ? "I already have an account" : "Create an account"}
      </button>
      {!invitation && (
        <p class="quiet centred">
          No password? <code>chaotic ui</code> logs you in.
        </p>
      )}
    </Doorway>
  )
}
