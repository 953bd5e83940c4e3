import { useEffect, useState } from "preact/hooks"
import { Input } from "./fields.js"
import { useAddress } from "./useAddress.js"

const typingPauseMillis = 200

/** A search box whose text is the address's `q`. */
export const Search = ({ label }: { readonly label: string }) => {
  const address = useAddress()
  const inAddress = address.get("q") ?? ""
  const [typed, setTyped] = useState<string>()
  useEffect(() => {
    if (typed === undefined) return
    const timer = setTimeout(() => {
      address.set("q", typed)
      setTyped(undefined)
    }, typingPauseMillis)
    return () => clearTimeout(timer)
  }, [typed])
  return (
    <Input
      label={label}
      isBare
      type="search"
      placeholder={label}
      aria-keyshortcuts="/"
      autofocus={history.state === "search"}
      value={typed ?? inAddress}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
    />
  )
}
