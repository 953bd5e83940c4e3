import * as Data from "effect/Data"
import type * as Effect from "effect/Effect"

/** The sandbox itself failed, so nothing is known about the command. It is never the command's own failure. */
export class SandboxError extends Data.TaggedError("SandboxError")<{
  readonly message: string
  readonly hint?: string
}> {}

export const engines = ["podman", "docker"] as const

/** An image's name, which cannot be taken for one of the engine's flags. */
export const imagePattern = /^[a-z0-9][a-z0-9._/:@-]*$/i

/** Where a container sees the job's folder. */
export const mountPoint = "/work"

export interface Container {
  readonly engine: (typeof engines)[number]
  readonly image: string
  /** The container's name starts with this. */
  readonly namePrefix: string
  /** The folder is a throwaway, so when root runs the job it may be handed to the container's unprivileged user. */
  readonly ownsFolder?: boolean
}

export interface Job {
  /** A program and its arguments, such as `["sh", "-c", "npm test"]`. */
  readonly command: readonly [string, ...ReadonlyArray<string>]
  /** The one folder that a container can see and change. */
  readonly folder: string
  /** Where the command starts, relative to the folder. */
  readonly subfolder?: string
  /**
   * Added to the command's environment, which on the host is only `PATH`, `LANG` and a fresh `HOME` and `TMPDIR`.
   * `TMPDIR` is always fresh. A container's values show in the host's process list.
   */
  readonly env?: Readonly<Record<string, string | undefined>>
  /** Without one, the command runs on the host, where it can reach the network and the user's files. */
  readonly container?: Container
  /** Counted from the command's start, so fetching an image is not held against it. */
  readonly timeLimitSeconds: number
  /** Of a longer log, the start and the end are kept. */
  readonly maxLogBytes: number
  /** Gets whole lines while the command runs, up to half of `maxLogBytes`. */
  readonly echo?: (lines: string) => Effect.Effect<void>
}

export interface Outcome {
  /** 124 at the time limit, and 128 + n for signal n. */
  readonly exitCode: number
  readonly timedOut: boolean
  /** Both streams, in the order that they were written. */
  readonly log: string
  readonly omittedBytes: number
}

/** How a backing tells the sandbox what is happening. */
export interface Observer {
  readonly started: () => void
  readonly output: (chunk: Uint8Array) => void
}
