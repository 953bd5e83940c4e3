/**
 * Shares one slow call among those who ask at about the same time. Each asker gets a call that began after they asked,
 * so it covers whatever they did before.
 */
export const shared = (call: () => Promise<void>) => {
  let latest: Promise<unknown> = Promise.resolve()
  let next: Promise<void> | undefined
  const begin = () => {
    next = undefined
    return call()
  }
  return () => {
    next ??= latest.then(begin, begin)
    latest = next
    return next
  }
}
