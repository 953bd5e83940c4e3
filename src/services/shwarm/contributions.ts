import * as Effect from "effect/Effect"
import type { FileLinkDraft, LinkDraft } from "../../schemas/shwarm/links.js"
import type { CheckBody, PostBody, SubmissionBody } from "../../schemas/shwarm/requests.js"
import { requireReviewApi, requireStatusApi } from "./generations.js"
import { pin, pinAny, pinFile } from "./Links.js"
import { Shwarm } from "./Shwarm.js"

// Writes as commands and MCP tools make them: the server's generation is checked first, then links are hashed.

type Drafts = ReadonlyArray<LinkDraft>

export const post = Effect.fnUntraced(function* (
  path: string,
  body: Omit<PostBody, "links"> & { readonly links?: Drafts }
) {
  if (body.claim || body.pin) yield* requireStatusApi(path, "claims or pinning by key")
  return yield* (yield* Shwarm).post(path, { ...body, pin: body.pin || undefined, links: yield* pinAny(body.links) })
})

export const submit = Effect.fnUntraced(function* (
  path: string,
  body: Omit<SubmissionBody, "links"> & { readonly links: Drafts }
) {
  yield* requireReviewApi(path, "submissions")
  return yield* (yield* Shwarm).submit(path, { ...body, links: yield* pin(body.links) })
})

export interface Proof {
  readonly log?: string | FileLinkDraft
  readonly evidence?: Drafts
  readonly repro?: string | { readonly steps: string; readonly links?: Drafts }
}

/** A check's log, evidence and repro, with every link hashed. */
export const pinProof = Effect.fnUntraced(function* ({ log, evidence, repro }: Proof) {
  return {
    log: typeof log === "object" ? yield* pinFile(log) : log,
    evidence: yield* pinAny(evidence),
    repro: typeof repro === "object" ? { steps: repro.steps, links: yield* pinAny(repro.links) } : repro
  } satisfies Partial<CheckBody>
})
