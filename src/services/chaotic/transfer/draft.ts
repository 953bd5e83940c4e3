import * as Predicate from "effect/Predicate"
import type { Status } from "../../../schemas/chaotic/enums.js"
import type * as Transfer from "../../../schemas/chaotic/transfer.js"

/** An issue as its source words it. A field that the file does not have is undefined, and an empty one is "". */
export interface Draft extends Pick<Transfer.SourceIssue, "row" | "id" | "origin" | "links"> {
  readonly title: string
  readonly description?: string
  readonly status?: string
  /** What the rest of the record says of a status that we do not know. */
  readonly likelyStatus?: Status
  /** Closed without being done: for another reason, or by being put away unfinished. */
  readonly isDropped?: boolean
  readonly isArchived?: boolean
  /** Until the last of these it is deferred, even if its status is open. */
  readonly deferredUntil?: ReadonlyArray<string>
  /** Blocked by something open that is not imported, so that no link can hold it back. */
  readonly waitsOnSkipped?: boolean
  readonly priority?: string
  readonly type?: string
  readonly estimate?: string
  readonly assignee?: string
  readonly creator?: string
  readonly created?: string
  readonly updated?: string
  readonly completed?: string
  readonly due?: string
  readonly labels?: ReadonlyArray<string>
  readonly comments?: ReadonlyArray<{ readonly author: string; readonly created: string; readonly content: string }>
  /** The fields that we have no place for, under their own names. */
  readonly extras: ReadonlyArray<readonly [string, unknown]>
}

export const textIn = (value: unknown): string =>
  typeof value === "string" ? value : value === undefined || value === null ? "" : JSON.stringify(value)

export const listIn = (value: unknown): ReadonlyArray<unknown> =>
  Array.isArray(value) ? value : textIn(value) === "" ? [] : [value]

export const recordsIn = (value: unknown) => listIn(value).filter(Predicate.isRecord)

/** Where sub-issues have dotted ids, `a.2` is a child of `a`. */
export const parentInId = (id: string) => /^(.+)\.\d+$/.exec(id)?.[1] ?? ""
