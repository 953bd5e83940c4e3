import type { TrackerError } from "../../schemas/chaotic/errors.js"
import type { KernelError } from "../../schemas/usage.js"
import type { ProfileFlag } from "../../services/chaotic/settings/profiles.js"
import type { Tracker } from "../../services/chaotic/Tracker.js"
import { type Group, group, type KernelServices } from "../kernel/Command.js"

type Failures = TrackerError | KernelError
type Services = Tracker | ProfileFlag | KernelServices

export type ChaoticGroup = Group<Failures, Services>

/** A group of `chaotic` commands. */
export const commands = group<Failures, Services>
