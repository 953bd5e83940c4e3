import { KeyRound } from "lucide-preact"
import { useRead, useWrite } from "../tracker/queries.js"
import { ConfirmButton } from "../ui/Dialog.js"
import type { Entries } from "../ui/Form.js"
import { Input, Select } from "../ui/fields.js"
import { Empty } from "../ui/states.js"
import { Ago, day } from "../ui/Time.js"
import { MintButton } from "./MintButton.js"
import { Roster } from "./Roster.js"

const lifetimes = [7, 30, 90, 365].map((days) => ({ id: String(days), name: `In ${days} days` }))

export const Keys = () => {
  const write = useWrite()
  const mint = async ({ text, number }: Entries) => {
    const days = number("days")
    const expires_at = days === null ? null : new Date(Date.now() + days * 86_400_000).toISOString()
    return (await write("accounts.createKey", { name: text("name"), expires_at })).key
  }
  return (
    <Roster
      title="Your API keys, and your agents'"
      from={useRead("accounts.keys", {})}
      empty={<Empty icon={KeyRound} title="No keys yet" />}
      actions={
        <MintButton title="New key" secret="The key" mint={mint}>
          <p>This key acts as you, so it can lift gates. Give an agent a key of its own instead, under Agents.</p>
          <Input label="Name" name="name" required autofocus />
          <Select label="Expires" name="days" none="Never" options={lifetimes} />
        </MintButton>
      }
    >
      {({ id, name, key_prefix, is_active, last_used_at, expires_at }) => (
        <>
          <div>
            <bdi class="strong">{name}</bdi> <code>{key_prefix}…</code>
            <p class="quiet">
              {last_used_at ? ["Used ", <Ago key={id} time={last_used_at} />] : "Never used"}
              {expires_at && ` · valid until ${day(expires_at)}`}
            </p>
          </div>
          {is_active ? (
            <ConfirmButton verb="Revoke" what={name} run={() => write("accounts.revokeKey", { key: id })}>
              Whatever uses this key stops working at once.
            </ConfirmButton>
          ) : (
            <span class="tag">Revoked</span>
          )}
        </>
      )}
    </Roster>
  )
}
