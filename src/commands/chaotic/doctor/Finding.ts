export interface Finding {
  readonly check: "config" | "store" | "server" | "clock" | "identity" | "project"
  readonly status: "ok" | "warning" | "failed"
  readonly message: string
  readonly fix?: string
}

export const ok = (check: Finding["check"], message: string): Finding => ({ check, status: "ok", message })

export const warning = (check: Finding["check"], message: string, fix: string): Finding => ({
  check,
  status: "warning",
  message,
  fix
})

export const failed = (check: Finding["check"], error: { message: string; hint?: string }): Finding => ({
  check,
  status: "failed",
  message: error.message,
  fix: error.hint
})

/** An HTTP date is in whole seconds, and the reply takes time to arrive. */
export const toleratedSkewMillis = 5000

export const setTheClock = "Turn on automatic time (NTP). Leases end by the tracker's clock."
