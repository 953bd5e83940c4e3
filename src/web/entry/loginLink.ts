import { loginFragment } from "../../schemas/chaotic/pages.js"
import { call } from "../tracker/call.js"
import { saveToken } from "../tracker/token.js"

const hasCode = () => location.hash.startsWith(loginFragment)

/** Trades the code in the address, if there is one, for a token. Resolves to the failure when that is refused. */
export const followLoginLink = async (): Promise<unknown> => {
  // A link pasted over the same page changes only the fragment.
  addEventListener("hashchange", () => hasCode() && location.reload())
  if (!hasCode()) return undefined
  const code = location.hash.slice(loginFragment.length)
  history.replaceState(null, "", location.pathname + location.search)
  return call("loginLinks.redeem", { code }).then(
    ({ access_token }) => saveToken(access_token),
    (failure) => failure
  )
}
