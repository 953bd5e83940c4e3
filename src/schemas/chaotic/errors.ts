import * as Data from "effect/Data"
import { inMegabytes, maxRequestBytes } from "../limits.js"

export interface Problem {
  /** Stable and in snake case, for programs to branch on. */
  readonly code: string
  readonly message: string
  /** The next step, usually a command. */
  readonly hint?: string
  /** Facts about the failure, under their names on the wire. */
  readonly details?: Readonly<Record<string, unknown>>
}

/** A rule of the tracker forbids this, or the name is taken or ambiguous. */
export class Refused extends Data.TaggedError("Refused")<Problem> {}

/** The caller is not known. */
export class Unauthenticated extends Data.TaggedError("Unauthenticated")<Problem> {}

/** The caller is known, and may not. */
export class Forbidden extends Data.TaggedError("Forbidden")<Problem> {}

export class NotFound extends Data.TaggedError("NotFound")<Problem> {}

/** The present state stands in the way, as another's claim does. The same call may succeed later. */
export class Conflict extends Data.TaggedError("Conflict")<Problem> {}

/** The input does not fit the operation. `details.fields` lists each fault as `{loc, msg}`. */
export class Invalid extends Data.TaggedError("Invalid")<Problem> {}

/** No tracker, team or project is chosen, or the settings that choose them cannot be used. */
export class NotConfigured extends Data.TaggedError("NotConfigured")<Problem> {}

/** The store or server cannot answer. Trying again may help when `transient` is set. */
export class Unavailable extends Data.TaggedError("Unavailable")<Problem & { readonly transient?: boolean }> {}

export const trackerErrors = {
  Refused,
  Unauthenticated,
  Forbidden,
  NotFound,
  Conflict,
  Invalid,
  NotConfigured,
  Unavailable
}

export type TrackerError = InstanceType<(typeof trackerErrors)[keyof typeof trackerErrors]>

export const isTrackerError = (error: unknown): error is TrackerError =>
  Object.values(trackerErrors).some((kind) => error instanceof kind)

export const httpStatusOf: Readonly<Record<TrackerError["_tag"], number>> = {
  Refused: 400,
  NotConfigured: 400,
  Unauthenticated: 401,
  Forbidden: 403,
  NotFound: 404,
  Conflict: 409,
  Invalid: 422,
  Unavailable: 503
}

export const notFound = (kind: string, name: string, hint?: string) =>
  new NotFound({ code: "not_found", message: `No ${kind} matches "${name}".`, hint })

export interface FieldFault {
  readonly loc: ReadonlyArray<string | number>
  readonly msg: string
}

export const invalid = (fields: ReadonlyArray<FieldFault>) =>
  new Invalid({
    code: "invalid",
    message: fields.map(({ loc, msg }) => (loc.length > 0 ? `${loc.join(".")}: ${msg}` : msg)).join("\n"),
    details: { fields }
  })

export const noTeam = () =>
  new NotConfigured({
    code: "no_team",
    message: "No team is selected.",
    hint: "Choose one with: chaotic team use <team>"
  })

export const noProject = () =>
  new NotConfigured({
    code: "no_project",
    message: "No project is selected.",
    hint: "Choose one with chaotic project use <key> or CHAOTIC_PROJECT, or make one here with chaotic init."
  })

export const notLoggedIn = () =>
  new Unauthenticated({
    code: "unauthenticated",
    message: "Not authenticated.",
    hint: "Log in with chaotic auth login, or set CHAOTIC_API_KEY."
  })

export const isUnselected = ({ code }: TrackerError) => code === "no_team" || code === "no_project"

export const ofAnotherTeam = (name: string) =>
  new Refused({ code: "other_team", message: `${name} belongs to another team.` })

export const requestTooLarge = () =>
  new Invalid({
    code: "too_large",
    message: `The request is over the ${inMegabytes(maxRequestBytes)} limit.`,
    hint: "Send less at once."
  })

/** The next step when the answer was lost, and perhaps only that. */
export const mayHaveLanded = "If this was a change, check whether it was made before you repeat it."
