import type { InputOf, OperationName, OutputOf } from "../../schemas/chaotic/contract.js"
import type { Problem, TrackerError } from "../../schemas/chaotic/errors.js"
import type { Session } from "../../schemas/chaotic/session.js"
import { operationsPath } from "../../schemas/chaotic/wire.js"
import { savedToken, saveToken } from "./token.js"

type Told = Problem & { readonly tag: TrackerError["_tag"] }

/** A call that failed, in the server's own words. */
export class Failure extends Error {
  constructor(readonly problem: Told) {
    super(problem.message)
  }
}

export const problemOf = (error: unknown): Told =>
  error instanceof Failure ? error.problem : { tag: "Unavailable", code: "internal", message: String(error) }

const unreachable: Told = {
  tag: "Unavailable",
  code: "unreachable",
  message: "The server is not answering.",
  hint: "Check that it is still running, then try again."
}

/** The team and project that a call means when it names none. */
export type Where = Pick<Session, "team" | "project">

/** Runs one operation of the contract as the person who is logged in. */
export const call = async <N extends OperationName>(
  name: N,
  input: InputOf<N>,
  { signal, ...where }: Where & { readonly signal?: AbortSignal } = {}
): Promise<OutputOf<N>> => {
  const token = savedToken()
  const { ok, body } = await fetch(`/api${operationsPath}/${name}`, {
    method: "POST",
    headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
    body: JSON.stringify({ input, session: { ...where, interactive: true } }),
    signal
  })
    .then(async (response) => ({ ok: response.ok, body: await response.json() }))
    .catch(() => ({ ok: false, body: unreachable }))
  if (ok) return body
  if (body.code === "unauthenticated" && token === savedToken()) saveToken(null)
  throw new Failure(body.tag ? body : { ...unreachable, message: "The server could not do that." })
}
