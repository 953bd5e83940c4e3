import { signedUp } from "./chaotic.js"

/** A running server of the original. Without one, the tests that need it are skipped. */
export const origin = process.env.WORKGATE_TEST_ORIGINAL_SERVER

/** A workspace with an account, a team and a project of its own on that server. */
export const freshProject = async () => {
  const key = `K${Math.random().toString(36).slice(2, 9).toUpperCase()}`
  return { ...(await signedUp(origin, key)), key }
}
