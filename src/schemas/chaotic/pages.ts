// The addresses of the web app, as the command line, the server and the page itself all read them.

export const issuePath = (identifier: string) => `/issue/${encodeURIComponent(identifier)}`
export const documentPath = (id: string) => `/document/${encodeURIComponent(id)}`
export const invitationPath = (token: string) => `/invite/${encodeURIComponent(token)}`

/** An invitation's token, from the token or its link. */
export const invitationTokenOf = (typed: string) => typed.trim().replace(/^.*\/invite\/|\/$/g, "")

export const pagePatterns = {
  home: "/",
  board: "/board",
  issues: "/issues",
  issue: "/issue/:identifier",
  documents: "/documents",
  document: "/document/:id",
  settings: "/settings/:section?",
  invitation: "/invite/:token",
  cliAuth: "/cli-auth"
} as const

/** A login code travels in the fragment, which a browser sends to no server and so to no log. */
export const loginFragment = "#login="

export const withLoginCode = (url: string, code: string | undefined) => (code ? url + loginFragment + code : url)

/** Where `/cli-auth` may send a new key: only to a listener on the browser's own machine. */
export const cliCallbackOf = (query: URLSearchParams) => {
  const callback = query.get("callback") ?? ""
  const url = URL.canParse(callback) ? new URL(callback) : undefined
  return url?.protocol === "http:" && ["localhost", "127.0.0.1"].includes(url.hostname) ? url : undefined
}
