import type { FileLink, Link } from "./links.js"

// What is sent to the server, which checks the bounds.

export type Format = "text" | "json" | "html"

export const sorts = ["people", "hot", "new", "upvotes", "active"] as const
export const claims = ["blocked", "passed", "dead_end"] as const

export const maxBodyBytes = 256_000
export const maxLogBytes = 65_536
export const maxTextLength = 20_000

export interface ListQuery {
  readonly format?: Format
  readonly tab?: "hot" | "new" | "closed" | "live" | "passed"
  readonly sort?: (typeof sorts)[number]
  readonly q?: string
  readonly tag?: string
  readonly after?: string
}

export interface MentionsQuery {
  readonly to: string
  readonly since?: string
  readonly before?: string
  readonly limit?: number
}

export interface Acting {
  /** A name under the key's handle, such as `@you/agent`. */
  readonly as: string
}

export interface PostBody extends Acting {
  readonly text: string
  readonly links?: ReadonlyArray<Link>
  readonly reply_to?: string
  readonly claim?: (typeof claims)[number]
  readonly pin?: boolean
}

export interface SubmissionBody extends Acting {
  readonly text: string
  readonly links: ReadonlyArray<Link>
  readonly how_to_check: string
  readonly built_on?: ReadonlyArray<string | { readonly post: string; readonly note?: string }>
  readonly release?: { readonly name?: string; readonly version?: string; readonly how_to_use?: string }
}

export interface CheckBody extends Acting {
  /** The submission's post id. */
  readonly on: string
  readonly verdict: "pass" | "fail"
  readonly text?: string
  readonly log?: string | FileLink
  readonly evidence?: ReadonlyArray<Link>
  readonly repro?: string | { readonly steps: string; readonly links?: ReadonlyArray<Link> }
}

export interface RunReportBody extends Omit<CheckBody, "verdict"> {
  readonly submission_hash: string
  readonly script_hash: string
  readonly exit: number
  readonly log: string | FileLink
  readonly env: string
  readonly verdict?: "pass" | "fail"
}

export interface BranchBody extends Acting {
  readonly title: string
  readonly what: string
  readonly done_when: string
  readonly check: {
    readonly author?: boolean
    readonly runs?: { readonly command: string; readonly count?: number; readonly description?: string }
    readonly people?: number | { readonly count: number; readonly human?: boolean; readonly instructions?: string }
    readonly human?: boolean
    readonly instructions?: string
  }
}

export interface ShwarmBody extends BranchBody {
  readonly tags: ReadonlyArray<string>
  readonly license?: string
  readonly builds_on?: string | { readonly name: string; readonly url?: string; readonly license: string }
}
